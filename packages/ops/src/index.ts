import './methods.ts';
import './array/variable-methods.ts';

export type { RowUpdates, VariableRowMethods } from './array/variable-methods.ts';
export type { TensorMethods } from './methods.ts';
export * from './namespaces.ts';
export * from './top-level.ts';
/** @internal For gradient rules. */
export * as primitives from './base/primitives.ts';
/** @internal For gradient rules. */
export * as closures from './control/closures.ts';
/** @internal For the file formats. */
export { DTYPE_NUMBERS, decodeTensorProto, encodeTensorProto } from './io/tensor-proto.ts';
/** @internal For file formats. */
export * as tensorProto from './io/tensor-proto.ts';
