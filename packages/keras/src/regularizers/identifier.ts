import { lookUp } from '../names.ts';
import { Regularizer } from './regularizer.ts';
import * as regularizers from './regularizers.ts';

/** A regularizer, or the name of one, such as 'l2'. */
export type RegularizerIdentifier = Regularizer | string;

export function toRegularizer(identifier: RegularizerIdentifier | undefined, op: string): Regularizer | undefined {
  if (identifier === undefined || identifier instanceof Regularizer) return identifier;
  return new (lookUp<new () => Regularizer>(regularizers, identifier, 'regularizer', op))();
}
