export * from './crossentropy.ts';
export * from './hinge.ts';
export type { LossIdentifier } from './identifier.ts';
export * from './loss.ts';
export * from './regression.ts';
