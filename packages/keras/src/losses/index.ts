export * from './circle.ts';
export * from './crossentropy.ts';
export * from './ctc.ts';
export * from './hinge.ts';
export type { LossIdentifier } from './identifier.ts';
export { Loss, type LossOptions, type Reduction, type SampleFunction } from './loss.ts';
export * from './overlap.ts';
export * from './regression.ts';
