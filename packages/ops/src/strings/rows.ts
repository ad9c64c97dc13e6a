// The string ops take vectors and give rows. These carry them over tensors of any rank, ragged or not.
import { invalidArgument, toTensor, type Tensor, type TensorLike } from '@tensorloom/core';
import { range } from '../array/creation.ts';
import { reshape, shape } from '../array/shape.ts';
import { RaggedTensor } from '../ragged/ragged-tensor.ts';

export type StringsLike = TensorLike | RaggedTensor;

/** The result of giving each string a row: a plain vector for a scalar, and otherwise ragged. */
export type Expanded<Input> = Input extends string | Uint8Array
  ? Tensor
  : Input extends Tensor
    ? Tensor | RaggedTensor
    : RaggedTensor;

function expand(x: Tensor | RaggedTensor, rowsOf: (vector: Tensor) => RaggedTensor[]): (Tensor | RaggedTensor)[] {
  if (x instanceof RaggedTensor) return expand(x.flatValues, rowsOf).map((rows) => x.withFlatValues(rows));
  if (x.rank === 1) return rowsOf(x);
  let results = rowsOf(reshape(x, [-1]));
  if (x.rank === 0) return results.map(({ values }) => values);
  const dims = shape(x, { outType: 'int64' });
  for (let axis = x.rank - 1; axis > 0; axis--) {
    const nrows = dims.get(`:${axis}`).reduceProd();
    results = results.map((rows) => RaggedTensor.fromUniformRowLength(rows, dims.gather(axis), { nrows }));
  }
  return results;
}

/** Applies a function from a vector of strings to some ragged matrices, and restores the input's dimensions. */
export function expandEach<Input extends StringsLike>(
  x: Input,
  rowsOf: (vector: Tensor) => RaggedTensor[],
): Expanded<Input>[] {
  return expand(x instanceof RaggedTensor ? x : toTensor(x, 'string'), rowsOf) as Expanded<Input>[];
}

interface RowFunctions {
  ragged(values: Tensor, splits: Tensor): Tensor | RaggedTensor;
  /** For rows of one length. `outer` is the shape that they are arranged in. */
  dense(values: Tensor, splits: Tensor, outer: Tensor): Tensor;
}

/** Replaces the rows along the last dimension by what a function makes of their values and splits. */
export function mapInnermostRows(name: string, x: Tensor | RaggedTensor, map: RowFunctions): Tensor | RaggedTensor {
  if (x instanceof RaggedTensor) {
    const { values, rowSplits } = x;
    if (values instanceof RaggedTensor || values.rank > 1) return x.withValues(mapInnermostRows(name, values, map));
    return map.ragged(values, rowSplits);
  }
  if (x.rank === 0) throw invalidArgument('the input must have rank 1 or more, got a scalar.', name);
  const dims = shape(x, { outType: 'int64' });
  const outer = dims.get(':-1');
  return map.dense(reshape(x, [-1]), range(outer.reduceProd().add(1)).multiply(dims.get(-1)), outer);
}
