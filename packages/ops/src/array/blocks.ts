// Ops that move blocks of space into the batch or the channels, and back.
import {
  UNKNOWN_DIM,
  allAxes,
  attr,
  checkOptions,
  defineOp,
  input,
  invalidArgument,
  sizeOf,
  unknownDims,
  type Shape,
  type Tensor,
  type TensorLike,
  type TensorType,
} from '@tensorloom/core';
import * as prim from '../base/primitives.ts';
import { knownNumbers, numbersOf, shaped, withRank, withRankAtLeast } from '../base/shapes.ts';
import { marginTotals, marginsOf, withMargin } from './margins.ts';

const times = (dim: number, factor: number): number => (dim === UNKNOWN_DIM ? dim : dim * factor);

function over(dim: number, divisor: number, what: string): number {
  if (dim === UNKNOWN_DIM) return dim;
  if (dim % divisor === 0) return dim / divisor;
  throw invalidArgument(`${what} must be a multiple of ${divisor}, got ${dim}.`);
}

function batchedType(x: Tensor, blockShape: Tensor, margins: Tensor, toBatch: boolean): TensorType {
  const [count] = withRank(blockShape, 1, 'block_shape');
  const totals = marginTotals(margins, count, toBatch ? 'paddings' : 'crops');
  const dims = withRankAtLeast(x, Math.max(count, 0) + 1, 'input');
  const block = knownNumbers(blockShape);
  if (block?.some((side) => side < 1))
    throw invalidArgument(`'block_shape' must be positive, got [${block.join(',')}].`);
  if (dims === null || block === undefined || totals === undefined) return shaped(x, dims && unknownDims(dims.length));
  const spatial = block.map((side, i) =>
    toBatch
      ? over(withMargin(dims[i + 1], totals[i], 1), side, `axis ${i + 1} with its padding`)
      : withMargin(times(dims[i + 1], side), totals[i], -1),
  );
  const batch = toBatch ? times(dims[0], sizeOf(block)) : over(dims[0], sizeOf(block), 'the batch');
  return shaped(x, [batch, ...spatial, ...dims.slice(block.length + 1)]);
}

/** Margins for every axis of `x`, from those of its spatial axes. */
function spatialMargins(x: Tensor, margins: Tensor): number[][] {
  return marginsOf(margins).map((amounts) => x.shape.map((_, axis) => amounts[axis - 1] ?? 0));
}

export const SpaceToBatchND = defineOp('SpaceToBatchND', {
  inputs: { input: input.tensor('T'), block_shape: input.value('Tblock_shape'), paddings: input.value('Tpaddings') },
  infer: ({ input: x, block_shape, paddings }) => batchedType(x, block_shape, paddings, true),
  expand({ input: x, block_shape, paddings }) {
    const block = numbersOf(block_shape);
    const shape = batchedType(x, block_shape, paddings, true).shape as Shape;
    const [before, after] = spatialMargins(x, paddings);
    const cut = [
      x.shape[0],
      ...block.flatMap((side, i) => [shape[i + 1], side]),
      sizeOf(shape.slice(block.length + 1)),
    ];
    const order = [...block.map((_, i) => 2 * i + 2), 0, ...block.map((_, i) => 2 * i + 1), cut.length - 1];
    return prim.reshape(prim.transpose(prim.reshape(prim.pad(x, before, after), cut), order), shape);
  },
});

/** Pads the spatial axes, and moves each position within a block of `blockShape` to a batch entry of its own. */
export function spaceToBatch(x: TensorLike, blockShape: TensorLike, paddings: TensorLike): Tensor {
  return SpaceToBatchND({ input: x, block_shape: blockShape, paddings });
}

export const BatchToSpaceND = defineOp('BatchToSpaceND', {
  inputs: { input: input.tensor('T'), block_shape: input.value('Tblock_shape'), crops: input.value('Tcrops') },
  infer: ({ input: x, block_shape, crops }) => batchedType(x, block_shape, crops, false),
  expand({ input: x, block_shape, crops }) {
    const block = numbersOf(block_shape);
    const count = block.length;
    const shape = batchedType(x, block_shape, crops, false).shape as Shape;
    const cut = [...block, shape[0], ...x.shape.slice(1, count + 1), sizeOf(shape.slice(count + 1))];
    const order = [count, ...allAxes(count).flatMap((i) => [count + 1 + i, i]), cut.length - 1];
    const uncropped = x.shape.map((dim, axis) => dim * (block[axis - 1] ?? 1)).with(0, shape[0]);
    const whole = prim.reshape(prim.transpose(prim.reshape(x, cut), order), uncropped);
    return prim.slice(whole, spatialMargins(x, crops)[0], shape);
  },
});

/** The reverse of `spaceToBatch`. */
export function batchToSpace(x: TensorLike, blockShape: TensorLike, crops: TensorLike): Tensor {
  return BatchToSpaceND({ input: x, block_shape: blockShape, crops });
}

type DataFormat = 'NHWC' | 'NCHW';

const depthAttrs = { block_size: attr.int(2), data_format: attr.oneOf('NHWC', 'NCHW').or('NHWC') };

function depthShape(x: Tensor, side: number, format: DataFormat, toDepth: boolean): Shape {
  return withRank(x, 4, 'input').map((dim, axis) => {
    if (axis === 0) return dim;
    if (format[axis] === 'C') return toDepth ? times(dim, side ** 2) : over(dim, side ** 2, 'the depth');
    return toDepth ? over(dim, side, 'each side of the image') : times(dim, side);
  });
}

/** The axes on either side of the move, in which `y` and `x` run within a block. */
const DEPTH_LAYOUTS = { NHWC: ['NHyWxC', 'NHWyxC'], NCHW: ['NCHyWx', 'NyxCHW'] };

function moveBlocks(x: Tensor, side: number, format: DataFormat, toDepth: boolean): Tensor {
  const shape = depthShape(x, side, format, toDepth);
  const [spatial, deep] = toDepth ? [x.shape, shape] : [shape, x.shape];
  const extentOf = (letter: string): number =>
    format.includes(letter) ? (letter === 'C' ? spatial : deep)[format.indexOf(letter)] : side;
  const [from, to] = toDepth ? DEPTH_LAYOUTS[format] : DEPTH_LAYOUTS[format].toReversed();
  const order = Array.from(to, (letter) => from.indexOf(letter));
  return prim.reshape(prim.transpose(prim.reshape(x, Array.from(from, extentOf)), order), shape);
}

export const SpaceToDepth = defineOp('SpaceToDepth', {
  inputs: { input: input.tensor('T') },
  attrs: depthAttrs,
  infer: ({ input: x, block_size, data_format }) => shaped(x, depthShape(x, block_size, data_format, true)),
  expand: ({ input: x, block_size, data_format }) => moveBlocks(x, block_size, data_format, true),
});

export const DepthToSpace = defineOp('DepthToSpace', {
  inputs: { input: input.tensor('T') },
  attrs: depthAttrs,
  infer: ({ input: x, block_size, data_format }) => shaped(x, depthShape(x, block_size, data_format, false)),
  expand: ({ input: x, block_size, data_format }) => moveBlocks(x, block_size, data_format, false),
});

export interface DepthOptions {
  /** NHWC by default. */
  readonly dataFormat?: DataFormat;
}

/** Moves each square block of pixels into the channels of one pixel. */
export function spaceToDepth(x: TensorLike, blockSize: number, options?: DepthOptions): Tensor {
  const { dataFormat } = checkOptions('spaceToDepth', options, ['dataFormat']);
  return SpaceToDepth({ input: x, block_size: blockSize, data_format: dataFormat });
}

/** Spreads the channels of each pixel over a square block of pixels. */
export function depthToSpace(x: TensorLike, blockSize: number, options?: DepthOptions): Tensor {
  const { dataFormat } = checkOptions('depthToSpace', options, ['dataFormat']);
  return DepthToSpace({ input: x, block_size: blockSize, data_format: dataFormat });
}
