// Ops that look at every window of an image whole: patch extraction and grey-scale morphology.
import {
  FLOAT,
  PLAIN,
  REAL,
  attr,
  checkOptions,
  defineOp,
  identityOfReduction,
  input,
  isFloat,
  mergeDims,
  mergeShapes,
  sizeOf,
  toTensor,
  type PlainDType,
  type Shape,
  type Tensor,
  type TensorLike,
} from '@tensorloom/core';
import { reverse, where } from '../array/index.ts';
import * as prim from '../base/primitives.ts';
import { shaped, withRank } from '../base/shapes.ts';
import { placeWindow, positiveInts, spatialEntries, type WindowGeometry } from '../base/windows.ts';
import { Spatial, type PerDimension } from './spatial.ts';

const sliding = { strides: positiveInts, rates: positiveInts, padding: attr.oneOf('SAME', 'VALID') };

interface SlidingAttrs {
  readonly strides: readonly number[];
  readonly rates: readonly number[];
  readonly padding: 'SAME' | 'VALID';
}

/** The windows of a channels-last image, as `[batch, rows, columns, taps, channels]`. */
class Windows {
  private readonly geometry: WindowGeometry;

  constructor(
    private readonly image: Shape,
    private readonly window: Shape,
    { strides, rates, padding }: SlidingAttrs,
  ) {
    this.geometry = placeWindow(image, window, { strides, dilations: rates, padding });
  }

  outputShape(channels: number): Shape {
    return [this.image[0], ...this.geometry.counts, channels];
  }

  take(x: Tensor, filler: Tensor): Tensor {
    return prim.gather(prim.reshape(this.pad(x, filler), this.pixelsShape()), this.pixels(), 1);
  }

  /** As `take`, with an image for each tap. They are views, which a loop reads in place. */
  shifts(x: Tensor, filler: Tensor): Tensor[] {
    const [padded, { strides, dilations }] = [this.pad(x, filler), this.geometry];
    return Array.from({ length: sizeOf(this.window) }, (_, tap) => {
      const [row, column] = [Math.floor(tap / this.window[1]), tap % this.window[1]];
      const start = [0, row * dilations[0], column * dilations[1], 0];
      return prim.slice(padded, start, this.outputShape(this.image[3]), [1, ...strides, 1]);
    });
  }

  /** The adjoint of `take`. */
  addUp(windows: Tensor): Tensor {
    const totals = prim.scatter(prim.zeros(this.pixelsShape(), windows.dtype), this.pixels(), windows, 'sum', {
      axis: 1,
    });
    const padded = prim.reshape(totals, [this.image[0], ...this.paddedExtents(), this.image[3]]);
    return prim.slice(padded, [0, ...this.geometry.padBefore, 0], this.image);
  }

  private pad(x: Tensor, filler: Tensor): Tensor {
    return prim.pad(x, [0, ...this.geometry.padBefore, 0], [0, ...this.geometry.padAfter, 0], { filler });
  }

  private paddedExtents(): number[] {
    return [0, 1].map((axis) => this.geometry.padBefore[axis] + this.image[axis + 1] + this.geometry.padAfter[axis]);
  }

  private pixelsShape(): Shape {
    return [this.image[0], sizeOf(this.paddedExtents()), this.image[3]];
  }

  /** Which pixel of the padded image each tap of each window reads. */
  private pixels(): Tensor {
    const { counts, strides, dilations } = this.geometry;
    const grid = [...counts, ...this.window];
    const [row, column] = [0, 1].map((axis) =>
      prim
        .iota(grid, axis)
        .multiply(strides[axis])
        .add(prim.iota(grid, axis + 2).multiply(dilations[axis])),
    );
    return prim.reshape(row.multiply(this.paddedExtents()[1]).add(column), [...counts, sizeOf(this.window)]);
  }
}

export const ExtractImagePatches = defineOp('ExtractImagePatches', {
  inputs: { images: input.tensor('T', PLAIN) },
  attrs: { ksizes: positiveInts, ...sliding },
  outputs: ['patches'],
  infer({ images, ksizes, ...attrs }) {
    const [image, window] = [withRank(images, 4, 'images'), spatialEntries(ksizes, 4, 'NHWC', 'ksizes')];
    return shaped(images, new Windows(image, window, attrs).outputShape(sizeOf([...window, image[3]])));
  },
  expand({ images, ksizes, ...attrs }) {
    const windows = new Windows(images.shape, ksizes.slice(1, 3), attrs);
    return prim.reshape(
      windows.take(images, prim.zero(images.dtype)),
      windows.outputShape(sizeOf(ksizes) * images.shape[3]),
    );
  },
});

function dilatedShape(x: Tensor, filter: Tensor, attrs: SlidingAttrs): Shape {
  const [image, taps] = [withRank(x, 4, 'input'), withRank(filter, 3, 'filter')];
  return new Windows(image, taps.slice(0, 2), attrs).outputShape(
    mergeDims(image[3], taps[2], 'the channels of the input and the filter'),
  );
}

/** Each tap plus its weight, with the dtype's least value where it falls on padding. */
function candidates(x: Tensor, filter: Tensor, attrs: SlidingAttrs): { windows: Windows; sums: Tensor } {
  const windows = new Windows(x.shape, filter.shape.slice(0, 2), attrs);
  const plane = [1, ...x.shape.slice(1, 3), 1];
  const inside = new Windows(plane, filter.shape.slice(0, 2), attrs).take(
    prim.full(plane, true, 'bool'),
    prim.zero('bool'),
  );
  const sums = windows
    .take(x, prim.zero(x.dtype))
    .add(prim.reshape(filter, [sizeOf(filter.shape.slice(0, 2)), x.shape[3]]));
  return { windows, sums: where(inside, sums, toTensor(identityOfReduction('max', x.dtype as PlainDType), x.dtype)) };
}

/** The gradient of each window, at its first greatest tap. */
function routed(x: Tensor, filter: Tensor, gradient: Tensor, attrs: SlidingAttrs): { windows: Windows; taps: Tensor } {
  const { windows, sums } = candidates(x, filter, attrs);
  const winners = sums.argmax({ axis: 3, outputType: 'int32' }).expandDims(3);
  return { windows, taps: where(winners.equal(prim.iota(sums.shape, 3)), gradient.expandDims(3), 0) };
}

/** A loop has a step for each tap, so larger filters are gathered instead. */
const MAX_UNROLLED_TAPS = 49;

function dilate(x: Tensor, filter: Tensor, attrs: SlidingAttrs): Tensor {
  const [windows, taps] = [new Windows(x.shape, filter.shape.slice(0, 2), attrs), sizeOf(filter.shape.slice(0, 2))];
  const shape = windows.outputShape(x.shape[3]);
  if (!isFloat(x.dtype) || taps > MAX_UNROLLED_TAPS || sizeOf(shape) === 0) {
    return prim.reduce(candidates(x, filter, attrs).sums, 'max', [3]);
  }
  // Weights are repeated along a row of pixels, which makes that one run for the loop.
  const weights = prim.gather(prim.reshape(filter, [taps, 1, shape[3]]), prim.zeros([shape[2]], 'int32'), 1);
  return windows
    .shifts(x, toTensor(-Infinity, x.dtype))
    .map((shifted, tap) => shifted.add(prim.sliceAxis(weights, 0, tap, 1)))
    .reduce((greatest, each) => greatest.maximum(each));
}

export const Dilation2D = defineOp('Dilation2D', {
  inputs: { input: input.tensor('T', REAL), filter: input.tensor('T', REAL) },
  attrs: sliding,
  infer: ({ input: x, filter, ...attrs }) => shaped(x, dilatedShape(x, filter, attrs)),
  expand: ({ input: x, filter, ...attrs }) => dilate(x, filter, attrs),
});

const floats = input.tensor('T', FLOAT);
const backpropInputs = { input: floats, filter: floats, out_backprop: floats };

function checkBackprop(x: Tensor, filter: Tensor, gradient: Tensor, attrs: SlidingAttrs): void {
  mergeShapes(dilatedShape(x, filter, attrs), gradient.staticShape, "the shapes of the output and of 'out_backprop'");
}

export const Dilation2DBackpropInput = defineOp('Dilation2DBackpropInput', {
  inputs: backpropInputs,
  attrs: sliding,
  outputs: ['in_backprop'],
  infer({ input: x, filter, out_backprop, ...attrs }) {
    checkBackprop(x, filter, out_backprop, attrs);
    return x.type;
  },
  expand({ input: x, filter, out_backprop, ...attrs }) {
    const { windows, taps } = routed(x, filter, out_backprop, attrs);
    return windows.addUp(taps);
  },
});

export const Dilation2DBackpropFilter = defineOp('Dilation2DBackpropFilter', {
  inputs: backpropInputs,
  attrs: sliding,
  outputs: ['filter_backprop'],
  infer({ input: x, filter, out_backprop, ...attrs }) {
    checkBackprop(x, filter, out_backprop, attrs);
    return filter.type;
  },
  expand: ({ input: x, filter, out_backprop, ...attrs }) =>
    prim.reshape(prim.reduce(routed(x, filter, out_backprop, attrs).taps, 'sum', [0, 1, 2]), filter.shape),
});

export interface MorphologyOptions {
  readonly strides?: PerDimension;
  /** `'VALID'` by default. */
  readonly padding?: 'SAME' | 'VALID';
  readonly dilations?: PerDimension;
}

function slidingAttrs(name: string, options: MorphologyOptions | undefined): SlidingAttrs {
  const {
    strides = 1,
    padding = 'VALID',
    dilations = 1,
  } = checkOptions(name, options, ['strides', 'padding', 'dilations']);
  const spatial = new Spatial(name, 2);
  return { strides: spatial.list(strides, 'strides'), rates: spatial.list(dilations, 'dilations'), padding };
}

/** The greatest sum of pixel and weight in each window, with `[height, width, channels]` filters. */
export function dilation2d(x: TensorLike, filters: TensorLike, options?: MorphologyOptions): Tensor {
  return Dilation2D({ input: x, filter: filters, ...slidingAttrs('dilation2d', options) });
}

/** The least difference of pixel and reflected weight in each window: the dual of `dilation2d`. */
export function erosion2d(x: TensorLike, filters: TensorLike, options?: MorphologyOptions): Tensor {
  const image = toTensor(x);
  const filter = reverse(toTensor(filters, image.dtype), [0, 1]);
  return Dilation2D({ input: image.negative(), filter, ...slidingAttrs('erosion2d', options) }).negative();
}
