// Public convolution and pooling functions take 1 to 3 spatial dimensions. The ops take 2 or 3, so 1 is lifted to 2.
import { formatShape, invalidArgument, toTensor, type Tensor, type TensorLike } from '@tensorloom/core';
import { expandDims, squeeze } from '../array/shape.ts';
import { formatOrder, isChannelsFirst } from '../base/windows.ts';

export type SpatialRank = 1 | 2 | 3;
export type DataFormat = 'NWC' | 'NCW' | 'NHWC' | 'NCHW' | 'NDHWC' | 'NCDHW';

/** One number for every spatial dimension, one for each of them, or one for each dimension of the input. */
export type PerDimension = number | readonly number[];

/** `'SAME'`, `'VALID'`, or `[before, after]` for each dimension of the input. */
export type PaddingOption = 'SAME' | 'VALID' | readonly (readonly [number, number])[];

const FORMATS = { 1: ['NWC', 'NCW'], 2: ['NHWC', 'NCHW'], 3: ['NDHWC', 'NCDHW'] } as const;

export class Spatial {
  /** What the op is told. It is typed as the planar ops take it, and the volumetric ones are given their own. */
  readonly format: 'NHWC';
  private readonly liftedAxis: number;

  constructor(
    private readonly caller: string,
    readonly rank: SpatialRank,
    given: DataFormat = FORMATS[rank][0],
  ) {
    if (!(FORMATS[rank] as readonly string[]).includes(given)) {
      throw invalidArgument(`dataFormat must be ${FORMATS[rank].join(' or ')}, got '${given}'.`, caller);
    }
    this.format = FORMATS[rank === 3 ? 3 : 2][isChannelsFirst(given) ? 1 : 0] as 'NHWC';
    this.liftedAxis = isChannelsFirst(given) ? 2 : 1;
  }

  /** For a function that takes any of the three ranks. */
  static rankOf(caller: string, x: Tensor): SpatialRank {
    const rank = (x.staticShape?.length ?? 0) - 2;
    if (rank === 1 || rank === 2 || rank === 3) return rank;
    throw invalidArgument(`the input must have rank 3, 4 or 5, got shape ${formatShape(x.staticShape)}.`, caller);
  }

  image(x: TensorLike): Tensor {
    const tensor = toTensor(x);
    if (tensor.staticShape !== null && tensor.rank !== this.rank + 2) {
      const rule = `the input must have a batch, ${this.rank} spatial dimensions and channels`;
      throw invalidArgument(`${rule}, got shape ${formatShape(tensor.shape)}.`, this.caller);
    }
    return this.rank === 1 ? expandDims(tensor, this.liftedAxis) : tensor;
  }

  filter(filters: TensorLike, like: Tensor): Tensor {
    const tensor = toTensor(filters, like.dtype);
    return this.rank === 1 ? expandDims(tensor, 0) : tensor;
  }

  result(y: Tensor): Tensor {
    return this.rank === 1 ? squeeze(y, { axis: this.liftedAxis }) : y;
  }

  /** A list with an entry for each dimension of the input, as the op takes it. */
  lift<Item>(items: readonly Item[], filler: Item): readonly Item[] {
    return this.rank === 1 ? items.toSpliced(this.liftedAxis, 0, filler) : items;
  }

  list(value: PerDimension, name: string): readonly number[] {
    const list = [value].flat();
    if (list.length === this.rank + 2) return this.lift(list, 1);
    if (list.length !== 1 && list.length !== this.rank) {
      throw invalidArgument(
        `${name} must be a number, or ${this.rank} or ${this.rank + 2} of them, got [${list.join()}].`,
        this.caller,
      );
    }
    const spatial = Array.from({ length: this.rank }, (_, axis) => list[axis % list.length]);
    return this.lift(formatOrder([1, ...spatial, 1], this.format), 1);
  }

  padding(padding: PaddingOption): { padding: 'SAME'; explicit_paddings?: number[] } {
    if (typeof padding === 'string') return { padding: padding as 'SAME' };
    return { padding: 'EXPLICIT' as 'SAME', explicit_paddings: this.lift(padding, [0, 0]).flat() };
  }
}
