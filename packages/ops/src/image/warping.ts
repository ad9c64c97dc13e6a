// Ops that sample images at positions computed from data, and so cannot use tables.
import {
  REAL,
  attr,
  checkOptions,
  compatibleDims,
  constant,
  defineOp,
  formatShape,
  input,
  invalidArgument,
  mergeDims,
  sizeOf,
  toTensor,
  type InputDef,
  type Shape,
  type Tensor,
  type TensorLike,
  type TensorType,
} from '@tensorloom/core';
import { vectorOf, type Dim } from '../array/dimensions.ts';
import * as prim from '../base/primitives.ts';
import { numbersOf, shaped, withRank } from '../base/shapes.ts';
import { sparseProduct } from '../base/sparse-product.ts';
import { batchShape, sizeFrom } from './images.ts';
import { computedIn } from './resampling.ts';

/** TensorFlow takes only float32. */
const coordinates: InputDef<false> = { ...input.tensor('float32'), dtypes: ['float32', 'float64'] };

/** The pixels at whole-numbered rows and columns, which broadcast to `[count, height, width, 1]`. */
type Reader = (row: Tensor, column: Tensor) => Tensor;

function inRange(position: Tensor, extent: number): Tensor {
  return position.greaterEqual(0).logicalAnd(position.lessEqual(extent - 1));
}

/** The number of each pixel among all those of the images, of which `which` names some. Outside, it is the edge's. */
function locatorOf(images: Tensor, which: Tensor): Reader {
  const [batch, height, width] = images.shape;
  const dtype = batch * height * width < 2 ** 31 ? 'int32' : 'int64';
  const index = (position: Tensor, extent: number): Tensor =>
    prim
      .cast(position, dtype)
      .maximum(0)
      .minimum(extent - 1);
  const first = prim.cast(prim.reshape(which, [which.size, 1, 1, 1]), dtype).multiply(height);
  return (row, column) => first.add(index(row, height)).multiply(width).add(index(column, width));
}

function pixelsOf(images: Tensor): Tensor {
  return prim.reshape(images, [sizeOf(images.shape.slice(0, 3)), images.shape[3]]);
}

function readerOf(images: Tensor, which: Tensor): Reader {
  const locate = locatorOf(images, which);
  return (row, column) => {
    const indices = locate(row, column);
    return prim.gather(pixelsOf(images), prim.reshape(indices, indices.shape.slice(0, 3)));
  };
}

/** From this many channels, it costs less to list the four weights of each pixel than to gather four images. */
const MIN_WEIGHTED_CHANNELS = 16;

/** Bilinear interpolation as a product with a sparse matrix. */
function weighBilinear(images: Tensor, which: Tensor, y: Tensor, x: Tensor): Tensor {
  const [[row, down], [column, across]] = [y, x].map((at, axis) => {
    const steps = constant(axis === 0 ? [0, 0, 1, 1] : [0, 1, 0, 1], { dtype: at.dtype });
    const fraction = at.subtract(at.floor());
    return [at.floor().add(steps), prim.apply('select', steps.equal(1), fraction, prim.apply('subtract', 1, fraction))];
  });
  const corners = locatorOf(images, which)(row, column);
  const grid = corners.shape.slice(0, 3);
  const height = sizeOf(grid);
  const owners = prim.broadcast(prim.iota([height, 4], 0, corners.dtype as 'int32'), [height, 4]);
  const [rows, columns, weights] = [owners, corners, down.multiply(across)].map((each) =>
    prim.reshape(each, [each.size]),
  );
  return prim.reshape(sparseProduct({ rows, columns, weights, height }, pixelsOf(images)), [...grid, images.shape[3]]);
}

function readNearest(read: Reader, y: Tensor, x: Tensor): Tensor {
  return read(y.add(0.5).floor(), x.add(0.5).floor());
}

function readBilinear(read: Reader, y: Tensor, x: Tensor): Tensor {
  const blend = (at: Tensor, valueAt: (whole: Tensor) => Tensor): Tensor => {
    const before = at.floor();
    const [near, far] = [valueAt(before), valueAt(before.add(1))];
    return far
      .subtract(near)
      .multiply(prim.cast(at.subtract(before), near.dtype))
      .add(near);
  };
  return blend(y, (row) => blend(x, (column) => read(row, column)));
}

/** Column `index` of a matrix, as `[rows, 1, 1, 1]`. */
function coefficient(matrix: Tensor, index: number): Tensor {
  return prim.reshape(prim.sliceAxis(matrix, 1, index, 1), [matrix.shape[0], 1, 1, 1]);
}

function rowsOf(matrix: Tensor, width: number, name: string): number {
  const shape = withRank(matrix, 2, name);
  if (compatibleDims(shape[1], width)) return shape[0];
  throw invalidArgument(`'${name}' must have ${width} columns, got shape ${formatShape(shape)}.`);
}

export const CropAndResize = defineOp('CropAndResize', {
  inputs: {
    image: input.tensor('T', REAL),
    boxes: coordinates,
    box_ind: input.tensor('int32'),
    crop_size: input.value('int32'),
  },
  attrs: { method: attr.oneOf('bilinear', 'nearest').or('bilinear'), extrapolation_value: attr.float().or(0) },
  outputs: ['crops'],
  infer({ image, boxes, box_ind, crop_size }) {
    const count = mergeDims(
      rowsOf(boxes, 4, 'boxes'),
      withRank(box_ind, 1, 'box_ind')[0],
      'the counts of boxes and of their indices',
    );
    return shaped(boxes, [count, ...sizeFrom(crop_size, 'crop_size'), batchShape(image, 'image')[3]]);
  },
  expand({ image, boxes, box_ind, crop_size, method, extrapolation_value }) {
    const [batch, height, width, channels] = image.shape;
    prim.check(inRange(box_ind, batch), `each box index must be in [0, ${batch}), got one outside.`);
    const [y, x] = numbersOf(crop_size).map((count, axis) => {
      const steps = Array.from({ length: count }, (_, step) => (count > 1 ? step / (count - 1) : 0.5));
      const fractions = constant(steps, { dtype: boxes.dtype, shape: [1, 1, 1, 1].with(axis + 1, count) });
      const [start, end] = [coefficient(boxes, axis), coefficient(boxes, axis + 2)];
      return end
        .subtract(start)
        .multiply(fractions)
        .add(start)
        .multiply(image.shape[axis + 1] - 1);
    });
    const readPixels = readerOf(image, box_ind);
    const read: Reader = (row, column) => prim.cast(readPixels(row, column), boxes.dtype);
    const crops =
      method === 'bilinear' && channels >= MIN_WEIGHTED_CHANNELS
        ? weighBilinear(image, box_ind, y, x)
        : (method === 'nearest' ? readNearest : readBilinear)(read, y, x);
    return prim.apply('select', inRange(y, height).logicalAnd(inRange(x, width)), crops, extrapolation_value);
  },
});

export interface CropAndResizeOptions {
  readonly method?: 'bilinear' | 'nearest';
  /** What lies outside the image. 0 by default. */
  readonly extrapolationValue?: number;
}

/** Cuts `[y1, x1, y2, x2]` boxes, in fractions of the image, from the images that `boxIndices` name, and resizes each. */
export function cropAndResize(
  images: TensorLike,
  boxes: TensorLike,
  boxIndices: TensorLike,
  size: TensorLike | readonly Dim[],
  options?: CropAndResizeOptions,
): Tensor {
  const { method, extrapolationValue } = checkOptions('cropAndResize', options, ['method', 'extrapolationValue']);
  return CropAndResize({
    image: images,
    boxes,
    box_ind: boxIndices,
    crop_size: vectorOf(size),
    method,
    extrapolation_value: extrapolationValue,
  });
}

/** Brings a position that is outside the image into it. */
const FOLDS = {
  CONSTANT: (at: Tensor): Tensor => at,
  NEAREST: (at: Tensor, extent: number): Tensor => at.clipByValue(0, extent - 1),
  REFLECT(at: Tensor, extent: number): Tensor {
    const turned = at.floormod(2 * extent);
    const mirrored = prim.apply('subtract', 2 * extent - 1, turned);
    return FOLDS.NEAREST(prim.apply('select', inRange(at, extent), at, turned.minimum(mirrored)), extent);
  },
  /** As TensorFlow does, this counts turns of `extent - 1` and takes off `extent` for each. */
  WRAP(at: Tensor, extent: number): Tensor {
    const period = Math.max(extent - 1, 1);
    const turns = prim.apply('select', at.less(0), at.divide(period).ceil().subtract(1), at.divide(period).floor());
    return FOLDS.NEAREST(prim.apply('select', inRange(at, extent), at, at.subtract(turns.multiply(extent))), extent);
  },
};

const projectionInputs = {
  images: input.tensor('dtype', REAL),
  transforms: coordinates,
  output_shape: input.value('int32'),
};
const projectionAttrs = {
  interpolation: attr.oneOf('NEAREST', 'BILINEAR'),
  fill_mode: attr.oneOf('CONSTANT', 'NEAREST', 'REFLECT', 'WRAP').or('CONSTANT'),
};

interface Projection extends Readonly<Record<keyof typeof projectionInputs, Tensor>> {
  readonly interpolation: 'NEAREST' | 'BILINEAR';
  readonly fill_mode: keyof typeof FOLDS;
}

function projectedType({ images, transforms, output_shape }: Projection): TensorType {
  const [batch, , , channels] = batchShape(images, 'images');
  const count = rowsOf(transforms, 8, 'transforms');
  if (count !== 1 && !compatibleDims(count, batch)) {
    throw invalidArgument(`there must be one transform, or one for each of ${batch} images, got ${count}.`);
  }
  return shaped(images, [batch, ...sizeFrom(output_shape, 'output_shape'), channels]);
}

function project(
  { images, transforms, output_shape, interpolation, fill_mode }: Projection,
  fillValue: Tensor,
): Tensor {
  const [batch, height, width, channels] = images.shape;
  const grid: Shape = [1, ...numbersOf(output_shape), 1];
  if (sizeOf(images.shape) === 0) return prim.zeros([batch, grid[1], grid[2], channels], images.dtype);
  const [down, across] = [1, 2].map((axis) => prim.cast(prim.iota(grid, axis), transforms.dtype));
  const linear = (first: number): Tensor =>
    coefficient(transforms, first)
      .multiply(across)
      .add(coefficient(transforms, first + 1).multiply(down));
  const depth = linear(6).add(1);
  const [x, y] = [width, height].map((extent, axis) =>
    FOLDS[fill_mode](
      linear(3 * axis)
        .add(coefficient(transforms, 3 * axis + 2))
        .divide(depth),
      extent,
    ),
  );
  const dtype = interpolation === 'NEAREST' ? images.dtype : computedIn(images.dtype);
  const fill = prim.cast(fillValue, dtype);
  const readPixels = readerOf(images, prim.iota([batch]));
  const read: Reader = (row, column) => {
    const pixels = prim.cast(readPixels(row, column), dtype);
    return fill_mode === 'CONSTANT'
      ? prim.apply('select', inRange(row, height).logicalAnd(inRange(column, width)), pixels, fill)
      : pixels;
  };
  const sampled = (interpolation === 'NEAREST' ? readNearest : readBilinear)(read, y, x);
  return prim.cast(prim.apply('select', depth.equal(0), fill, sampled), images.dtype);
}

export const ImageProjectiveTransformV2 = defineOp('ImageProjectiveTransformV2', {
  inputs: projectionInputs,
  attrs: projectionAttrs,
  outputs: ['transformed_images'],
  infer: projectedType,
  expand: (args) => project(args, toTensor(0)),
});

export const ImageProjectiveTransformV3 = defineOp('ImageProjectiveTransformV3', {
  inputs: { ...projectionInputs, fill_value: input.tensor('float32') },
  attrs: projectionAttrs,
  outputs: ['transformed_images'],
  infer(args) {
    withRank(args.fill_value, 0, 'fill_value');
    return projectedType(args);
  },
  expand: (args) => project(args, args.fill_value),
});
