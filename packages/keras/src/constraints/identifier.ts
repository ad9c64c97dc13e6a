import { lookUp } from '../names.ts';
import { Constraint } from './constraint.ts';
import * as constraints from './constraints.ts';

/** A constraint, or the name of one, such as 'non_neg'. */
export type ConstraintIdentifier = Constraint | string;

export function toConstraint(identifier: ConstraintIdentifier | undefined, op: string): Constraint | undefined {
  if (identifier === undefined || identifier instanceof Constraint) return identifier;
  return new (lookUp<new () => Constraint>(constraints, identifier, 'constraint', op))();
}
