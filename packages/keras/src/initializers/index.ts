export * from './constant.ts';
export type { InitializerIdentifier } from './identifier.ts';
export { Initializer } from './initializer.ts';
export * from './matrix.ts';
export * from './random.ts';
export * from './variance-scaling.ts';
