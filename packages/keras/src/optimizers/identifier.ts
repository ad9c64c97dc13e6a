import { lookUp } from '../names.ts';
import { Adam } from './adam.ts';
import { Optimizer } from './optimizer.ts';
import { SGD } from './sgd.ts';

/** An optimizer, or the name of one. */
export type OptimizerIdentifier = Optimizer | string;

const OPTIMIZERS: Record<string, new () => Optimizer> = { Adam, SGD };

export function toOptimizer(identifier: OptimizerIdentifier, op: string): Optimizer {
  return identifier instanceof Optimizer ? identifier : new (lookUp(OPTIMIZERS, identifier, 'optimizer', op))();
}
