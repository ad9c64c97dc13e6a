import * as tf from 'tensorloom';

/** Picks the small or the large value, for the size that is being timed. */
export type BySize = <Value>(small: Value, large: Value) => Value;

/** One call of a public function, written for Tensorloom and for TensorFlow. Both get the very same inputs. */
export interface OpCase<Name extends string = string> {
  readonly name: string;
  inputs(by: BySize): Record<Name, tf.Tensor>;
  ours(inputs: Record<Name, tf.Tensor>, by: BySize): unknown;
  /** A Python expression over `tf`, `by` and the names of the inputs. */
  readonly peer: string;
  /** Python statements that run once beforehand, untimed, and may define names for `peer`. */
  readonly prelude?: string;
}

export function opCase<Name extends string>(
  name: string,
  inputs: OpCase<Name>['inputs'],
  ours: OpCase<Name>['ours'],
  peer: string,
): OpCase {
  return { name, inputs, ours, peer } as OpCase;
}

export const floats = (shape: tf.Shape): tf.Tensor => tf.random.normal(shape);
export const positives = (shape: tf.Shape): tf.Tensor => tf.random.uniform(shape, { minval: 0.1, maxval: 4 });
export const ints = (shape: tf.Shape, limit: number): tf.Tensor =>
  tf.random.uniform(shape, { maxval: limit, dtype: 'int32' });
