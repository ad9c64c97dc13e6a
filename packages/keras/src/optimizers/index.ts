export * from './adam.ts';
export type { OptimizerIdentifier } from './identifier.ts';
export * from './optimizer.ts';
export * from './sgd.ts';
