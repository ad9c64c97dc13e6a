import './methods.ts';
import './array/variable-methods.ts';

export type { RowUpdates, VariableRowMethods } from './array/variable-methods.ts';
export type { TensorMethods } from './methods.ts';
export * from './namespaces.ts';
export * from './top-level.ts';
