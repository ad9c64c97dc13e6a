import { lookUp } from '../names.ts';
import * as constant from './constant.ts';
import { Initializer } from './initializer.ts';
import * as matrix from './matrix.ts';
import * as random from './random.ts';
import * as varianceScaling from './variance-scaling.ts';

/** An initializer, or the name of one, such as 'glorot_uniform'. */
export type InitializerIdentifier = Initializer | string;

const INITIALIZERS: Record<string, new () => Initializer> = {
  ...constant,
  ...matrix,
  ...random,
  ...varianceScaling,
  normal: random.RandomNormal,
  uniform: random.RandomUniform,
};

export function toInitializer(identifier: InitializerIdentifier, op: string): Initializer {
  return identifier instanceof Initializer ? identifier : new (lookUp(INITIALIZERS, identifier, 'initializer', op))();
}
