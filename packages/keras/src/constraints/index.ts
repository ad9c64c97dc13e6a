export type { ConstraintIdentifier } from './identifier.ts';
export * from './constraint.ts';
export * from './constraints.ts';
