import { lookUp, snakeCase } from '../names.ts';
import * as activations from './activations.ts';

export type ActivationFunction = activations.ActivationFunction;

/** A function, or the name of one in `keras.activations`. */
export type ActivationIdentifier = ActivationFunction | string;

export function toActivation(identifier: ActivationIdentifier | undefined, op: string): ActivationFunction {
  if (typeof identifier === 'function') return identifier;
  return lookUp<ActivationFunction>(activations, identifier ?? 'linear', 'activation', op);
}

export function activationName(activation: ActivationFunction): string {
  const known = Object.entries(activations).find(([, candidate]) => candidate === activation);
  return known === undefined ? activation.name : snakeCase(known[0]);
}
