import { bytesPerElement, type PlainDType } from '../tensor/dtype.ts';
import { sizeOf, type Shape } from '../tensor/shape.ts';

/** A type that a backend can store: a plain dtype and a concrete shape. */
export interface ValueType {
  readonly dtype: PlainDType;
  readonly shape: Shape;
}

export type TypeRule<Attrs> = (inputs: readonly ValueType[], attrs: Attrs) => ValueType[];

export function byteLengthOf({ dtype, shape }: ValueType): number {
  return sizeOf(shape) * bytesPerElement(dtype);
}

/** Kernels trust their operands' shapes, so each rule states what its kernel relies on. */
export function requires(condition: boolean): asserts condition {
  if (!condition) throw new Error('A precondition does not hold.');
}
