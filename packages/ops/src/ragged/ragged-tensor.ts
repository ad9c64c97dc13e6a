import { inspect } from 'node:util';
import {
  UNKNOWN_DIM,
  attributeTo,
  checkOptions,
  formatShape,
  invalidArgument,
  mapTensors,
  toTensor,
  type CompositeTensor,
  type DType,
  type Element,
  type Nested,
  type Shape,
  type Tensor,
  type TensorLike,
} from '@tensorloom/core';
import { booleanMask, concat, pad, range, sequenceMask, shape, size, slice, stack } from '../array/index.ts';
import { asLongs } from '../base/longs.ts';
import * as prim from '../base/primitives.ts';
import { cumsum } from '../math/scans.ts';
import { SparseTensor } from '../sparse/sparse-tensor.ts';
import { RaggedTensorToSparse, RaggedTensorToTensor, _CheckedSplits, _RowIds, _RowSplits } from './ops.ts';

export type RaggedValues = TensorLike | RaggedTensor;

export interface RowCountOptions {
  /** The number of rows. By default, as few as hold the values. */
  readonly nrows?: TensorLike;
}

/** With handles of their own, so that disposing of a result never disposes of what it was made from. */
const asValues = (values: RaggedValues): Tensor | RaggedTensor =>
  mapTensors(values instanceof RaggedTensor ? values : toTensor(values), (tensor) => tensor.operand().retain());

/** The extent of the first dimension, as int64. */
export function lengthOf(values: Tensor | RaggedTensor): Tensor {
  if (values instanceof RaggedTensor) return values.nrows();
  if (values.staticShape?.length === 0)
    throw invalidArgument('the values must have rank 1 or more, got a scalar.', 'RaggedTensor');
  return shape(values, { outType: 'int64' }).gather(0);
}

/** A tensor whose rows differ in length. Row `i` is `values` from `rowSplits[i]` up to `rowSplits[i + 1]`. */
export class RaggedTensor implements CompositeTensor {
  private constructor(
    /** All the rows, one after another. It is ragged itself if there is a further ragged dimension. */
    readonly values: Tensor | RaggedTensor,
    /** int64, with one more entry than there are rows. */
    readonly rowSplits: Tensor,
    /** The length of every row, if they are known to be alike, and otherwise -1. */
    private readonly rowLength: number = UNKNOWN_DIM,
  ) {}

  static fromRowSplits(values: RaggedValues, rowSplits: TensorLike): RaggedTensor {
    try {
      const inner = asValues(values);
      return new RaggedTensor(inner, _CheckedSplits({ splits: asLongs(rowSplits), count: lengthOf(inner) }));
    } catch (error) {
      throw attributeTo('RaggedTensor', error);
    }
  }

  /** With a list of row splits for each ragged dimension, outermost first. */
  static fromNestedRowSplits(flatValues: TensorLike, nestedRowSplits: readonly TensorLike[]): RaggedTensor | Tensor {
    return nestedRowSplits.reduceRight<RaggedTensor | Tensor>(
      (inner, splits) => RaggedTensor.fromRowSplits(inner, splits),
      toTensor(flatValues),
    );
  }

  static fromRowLengths(values: RaggedValues, rowLengths: TensorLike): RaggedTensor {
    return RaggedTensor.fromRowSplits(values, pad(cumsum(asLongs(rowLengths)), [[1, 0]]));
  }

  /** With the row of each value, in ascending order. */
  static fromValueRowids(values: RaggedValues, valueRowids: TensorLike, options?: RowCountOptions): RaggedTensor {
    const ids = asLongs(valueRowids);
    const { nrows = ids.reduceMax().maximum(-1).add(1) } = checkOptions('fromValueRowids', options, ['nrows']);
    return RaggedTensor.fromRowSplits(values, _RowSplits({ row_ids: ids, rows: asLongs(nrows) }));
  }

  static fromUniformRowLength(values: RaggedValues, rowLength: TensorLike, options?: RowCountOptions): RaggedTensor {
    const [inner, length] = [asValues(values), asLongs(rowLength)];
    const { nrows = lengthOf(inner).floordiv(length.maximum(1)) } = checkOptions('fromUniformRowLength', options, [
      'nrows',
    ]);
    const { rowSplits } = RaggedTensor.fromRowSplits(inner, range(asLongs(nrows).add(1)).multiply(length));
    return new RaggedTensor(inner, rowSplits, length.knownValues()?.[0] ?? UNKNOWN_DIM);
  }

  /** The rows of a dense tensor, each cut to its length, or stripped of the `padding` at its end. */
  static fromTensor(
    x: TensorLike,
    options?: { readonly lengths?: TensorLike; readonly padding?: TensorLike },
  ): RaggedTensor {
    const { lengths, padding } = checkOptions('fromTensor', options, ['lengths', 'padding']);
    const tensor = toTensor(x);
    if (tensor.rank < 2 || (lengths !== undefined && padding !== undefined)) {
      throw invalidArgument(
        `the input must have rank 2 or more, with lengths or padding but not both, got ${formatShape(tensor.shape)}.`,
        'fromTensor',
      );
    }
    const dims = shape(tensor, { outType: 'int64' });
    const width = dims.gather(1);
    const unpadded = (filler: TensorLike): Tensor => {
      const isData = tensor.notEqual(filler).reduceAny({ axis: [...tensor.shape.keys()].slice(2) });
      return isData.cast('int64').multiply(range(width).add(1)).reduceMax({ axis: 1 });
    };
    const given =
      lengths === undefined
        ? padding === undefined
          ? width.broadcastTo(slice(dims, [0], [1]))
          : unpadded(padding)
        : asLongs(lengths);
    const kept = given.clipByValue(0, width);
    return RaggedTensor.fromRowLengths(booleanMask(tensor, sequenceMask(kept, { maxlen: width })), kept);
  }

  /** The entries of each row of a sparse matrix, which must be in row-major order. */
  static fromSparse({ indices, values, denseShape }: SparseTensor): RaggedTensor {
    if (denseShape.size !== 2)
      throw invalidArgument(`the sparse tensor must have rank 2, got ${denseShape.size}.`, 'fromSparse');
    return RaggedTensor.fromValueRowids(values, indices.gather(0, { axis: 1 }), { nrows: denseShape.gather(0) });
  }

  get dtype(): DType {
    return this.values.dtype;
  }

  /** -1 for each ragged dimension, and for what a trace does not know. */
  get shape(): Shape {
    const [splits] = this.rowSplits.shape;
    return [splits === UNKNOWN_DIM ? splits : splits - 1, this.rowLength, ...this.values.shape.slice(1)];
  }

  get raggedRank(): number {
    return this.nestedRowSplits.length;
  }

  /** The innermost values. */
  get flatValues(): Tensor {
    return this.values instanceof RaggedTensor ? this.values.flatValues : this.values;
  }

  get nestedRowSplits(): Tensor[] {
    return [this.rowSplits, ...(this.values instanceof RaggedTensor ? this.values.nestedRowSplits : [])];
  }

  nrows(): Tensor {
    return size(this.rowSplits, { outType: 'int64' }).subtract(1);
  }

  rowLengths(): Tensor {
    return this.rowSplits.get('1:').subtract(this.rowSplits.get(':-1'));
  }

  /** The row of each value. */
  valueRowids(): Tensor {
    return _RowIds({ splits: this.rowSplits, count: lengthOf(this.values) });
  }

  /** The shape of the least dense tensor that holds it. */
  boundingShape(): Tensor {
    const inner =
      this.values instanceof RaggedTensor ? this.values.boundingShape() : shape(this.values, { outType: 'int64' });
    return concat([stack([this.nrows(), this.rowLengths().reduceMax().maximum(0)]), inner.get('1:')], 0);
  }

  /** The same rows over other values, of which there must be as many. */
  withValues(values: RaggedValues): RaggedTensor {
    const checked = RaggedTensor.fromRowSplits(values, this.rowSplits);
    return new RaggedTensor(checked.values, checked.rowSplits, this.rowLength);
  }

  withFlatValues(values: RaggedValues): RaggedTensor {
    return this.withValues(this.values instanceof RaggedTensor ? this.values.withFlatValues(values) : values);
  }

  /** The dense form, padded with `defaultValue`. `shape` crops or pads it further, and may hold -1. */
  toTensor(options?: { readonly defaultValue?: TensorLike; readonly shape?: TensorLike }): Tensor {
    const { defaultValue = prim.zero(this.dtype), shape: dims = -1 } = checkOptions('toTensor', options, [
      'defaultValue',
      'shape',
    ]);
    return RaggedTensorToTensor({
      shape: dims,
      values: this.flatValues,
      default_value: defaultValue,
      row_partition_tensors: this.nestedRowSplits,
      row_partition_types: this.nestedRowSplits.map(() => 'ROW_SPLITS'),
    });
  }

  toSparse(): SparseTensor {
    return new SparseTensor(
      ...RaggedTensorToSparse({ rt_nested_splits: this.nestedRowSplits, rt_dense_values: this.flatValues }),
    );
  }

  /** The rows as nested arrays. */
  toList<Value extends Element = number>(): Nested<Value>[] {
    const items = (this.values instanceof RaggedTensor ? this.values.toList() : this.values.array()) as Nested<Value>[];
    const splits = Array.from(this.rowSplits.data('int64'), Number);
    return splits.slice(1).map((end, row) => items.slice(splits[row], end));
  }

  components(): unknown {
    return [this.values, this.rowSplits];
  }

  outline(): unknown {
    return this.rowLength;
  }

  withComponents([values, rowSplits]: [Tensor | RaggedTensor, Tensor]): RaggedTensor {
    return new RaggedTensor(values, rowSplits, this.rowLength);
  }

  toString(): string {
    const heading = `RaggedTensor ${this.dtype}${formatShape(this.shape)}`;
    if ([this.flatValues, ...this.nestedRowSplits].some(({ kind }) => kind !== 'eager')) return `${heading} (traced)`;
    return `${heading} ${inspect(this.toList(), { depth: null, maxArrayLength: 10 })}`;
  }

  [inspect.custom](): string {
    return this.toString();
  }
}
