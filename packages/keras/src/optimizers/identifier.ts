import { lookUp } from '../names.ts';
import * as adam from './adam.ts';
import * as adaptive from './adaptive.ts';
import { Optimizer } from './optimizer.ts';
import * as sgd from './sgd.ts';

/** An optimizer, or the name of one. */
export type OptimizerIdentifier = Optimizer | string;

const OPTIMIZERS: Record<string, new () => Optimizer> = { ...adam, ...adaptive, ...sgd };

export function toOptimizer(identifier: OptimizerIdentifier, op: string): Optimizer {
  return identifier instanceof Optimizer ? identifier : new (lookUp(OPTIMIZERS, identifier, 'optimizer', op))();
}
