import './methods.ts';

export type { TensorMethods } from './methods.ts';
export * from './namespaces.ts';
export * from './top-level.ts';
/** @internal For gradient rules. */
export * as primitives from './base/primitives.ts';
