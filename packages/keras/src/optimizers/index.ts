export * from './adam.ts';
export * from './adaptive.ts';
export type { OptimizerIdentifier } from './identifier.ts';
export * from './loss-scale.ts';
export * from './optimizer.ts';
export * as schedules from './schedules.ts';
export * from './sgd.ts';
