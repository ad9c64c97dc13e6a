import {
  FLOAT,
  REAL,
  attr,
  defineOp,
  input,
  invalidArgument,
  mergeDims,
  mergeShapes,
  type AttrDef,
  type InputDef,
  type OpFunction,
  type Shape,
  type Tensor,
  type TensorType,
} from '@tensorloom/core';
import * as prim from '../base/primitives.ts';
import { knownNumbers, numbersOf, shaped } from '../base/shapes.ts';
import { batchShape, sizeFrom } from './images.ts';
import { computedIn, resample, resampleAdjoint } from './resampling.ts';
import { FILTERS, area, bicubic, bilinear, filtered, nearest, type Alignment, type Sampling } from './taps.ts';

const resizeInputs = { images: input.tensor('T', REAL), size: input.value('int32') };
const alignments = { align_corners: attr.bool().or(false), half_pixel_centers: attr.bool().or(false) };

type Aligned = Record<keyof Alignment, AttrDef<boolean, true>>;
type ResizeOp = OpFunction<typeof resizeInputs, Aligned, ['resized_images']>;
type ResizeGradOp = OpFunction<Record<'grads' | 'original_image', InputDef<false>>, Aligned, ['output']>;

function checkAlignment({ align_corners, half_pixel_centers }: Alignment): void {
  if (!(align_corners && half_pixel_centers)) return;
  throw invalidArgument("at most one of 'align_corners' and 'half_pixel_centers' may be true, got both.");
}

function resizedShape(images: Tensor, size: Tensor, name = 'images'): Shape {
  const [batch, , , channels] = batchShape(images, name);
  return [batch, ...sizeFrom(size, 'size'), channels];
}

function toFloat32(images: Tensor, size: Tensor, sampling: Sampling): Tensor {
  return prim.cast(resample(images, numbersOf(size), sampling), 'float32');
}

function originalType(grads: Tensor, original: Tensor): TensorType {
  const [given, [batch, height, width, channels]] = [
    batchShape(grads, 'grads'),
    batchShape(original, 'original_image'),
  ];
  return shaped(original, [
    mergeDims(given[0], batch, 'batch sizes'),
    height,
    width,
    mergeDims(given[3], channels, 'channels'),
  ]);
}

function toOriginal(grads: Tensor, original: Tensor, sampling: Sampling): Tensor {
  const wide = prim.cast(grads, computedIn(original.dtype));
  return prim.cast(resampleAdjoint(wide, original.shape.slice(1, 3), sampling), original.dtype);
}

function defineResize(name: string, method: (alignment: Alignment) => Sampling): ResizeOp {
  return defineOp(name, {
    inputs: resizeInputs,
    attrs: alignments,
    outputs: ['resized_images'],
    infer(args) {
      checkAlignment(args);
      return { dtype: 'float32', shape: resizedShape(args.images, args.size) };
    },
    expand: (args) => toFloat32(args.images, args.size, method(args)),
  });
}

const gradInputs = { grads: { ...input.tensor('float32'), dtypes: FLOAT }, original_image: input.tensor('T', FLOAT) };

function defineResizeGrad(name: string, method: (alignment: Alignment) => Sampling): ResizeGradOp {
  return defineOp(name, {
    inputs: gradInputs,
    attrs: alignments,
    infer(args) {
      checkAlignment(args);
      return originalType(args.grads, args.original_image);
    },
    expand: (args) => toOriginal(args.grads, args.original_image, method(args)),
  });
}

export const ResizeBilinear = defineResize('ResizeBilinear', bilinear);
export const ResizeBilinearGrad = defineResizeGrad('ResizeBilinearGrad', bilinear);
export const ResizeBicubic = defineResize('ResizeBicubic', bicubic);
export const ResizeBicubicGrad = defineResizeGrad('ResizeBicubicGrad', bicubic);

export const ResizeArea = defineOp('ResizeArea', {
  inputs: resizeInputs,
  attrs: { align_corners: alignments.align_corners },
  outputs: ['resized_images'],
  infer: ({ images, size }) => ({ dtype: 'float32', shape: resizedShape(images, size) }),
  expand: (args) => toFloat32(args.images, args.size, area(args)),
});

export const ResizeNearestNeighbor = defineOp('ResizeNearestNeighbor', {
  inputs: resizeInputs,
  attrs: alignments,
  outputs: ['resized_images'],
  infer(args) {
    checkAlignment(args);
    return shaped(args.images, resizedShape(args.images, args.size));
  },
  expand: (args) => resample(args.images, numbersOf(args.size), nearest(args)),
});

export const ResizeNearestNeighborGrad = defineOp('ResizeNearestNeighborGrad', {
  inputs: { grads: input.tensor('T', REAL), size: input.value('int32') },
  attrs: alignments,
  infer(args) {
    checkAlignment(args);
    return shaped(args.grads, resizedShape(args.grads, args.size, 'grads'));
  },
  expand: (args) => resampleAdjoint(args.grads, numbersOf(args.size), nearest(args)),
});

const placement = { scale: input.value('float32'), translation: input.value('float32') };
const filtering = {
  kernel_type: attr.oneOf(...(Object.keys(FILTERS) as (keyof typeof FILTERS)[])).or('lanczos3'),
  antialias: attr.bool().or(true),
};

function checkPlacement({ scale, translation }: Record<keyof typeof placement, Tensor>): void {
  mergeShapes(scale.staticShape, [2], "the shape of 'scale' and [2]");
  mergeShapes(translation.staticShape, [2], "the shape of 'translation' and [2]");
  const factors = knownNumbers(scale) ?? [];
  if (factors.every((factor) => factor > 0 && factor < Infinity)) return;
  throw invalidArgument(`'scale' must be positive and finite, got [${factors.join()}].`);
}

/** An eager plan is not kept for the values of float inputs, but it is for those of attrs. */
const scaleByAttrs = defineOp('_ScaleAndTranslate', {
  inputs: resizeInputs,
  attrs: { ...filtering, scales: attr.list(attr.float()), shifts: attr.list(attr.float()) },
  infer: ({ images, size }) => ({ dtype: 'float32', shape: resizedShape(images, size) }),
  expand: ({ images, size, kernel_type, scales, shifts, antialias }) =>
    toFloat32(images, size, filtered(FILTERS[kernel_type], scales, shifts, antialias)),
});

export const ScaleAndTranslate = defineOp('ScaleAndTranslate', {
  inputs: { ...resizeInputs, ...placement },
  attrs: filtering,
  outputs: ['resized_images'],
  infer(args) {
    checkPlacement(args);
    return { dtype: 'float32', shape: resizedShape(args.images, args.size) };
  },
  expand: ({ images, size, scale, translation, kernel_type, antialias }) =>
    scaleByAttrs({ images, size, kernel_type, antialias, scales: numbersOf(scale), shifts: numbersOf(translation) }),
});

export const ScaleAndTranslateGrad = defineOp('ScaleAndTranslateGrad', {
  inputs: { ...gradInputs, grads: gradInputs.original_image, ...placement },
  attrs: filtering,
  infer(args) {
    checkPlacement(args);
    return originalType(args.grads, args.original_image);
  },
  expand({ grads, original_image, scale, translation, kernel_type, antialias }) {
    const sampling = filtered(FILTERS[kernel_type], numbersOf(scale), numbersOf(translation), antialias);
    return toOriginal(grads, original_image, sampling);
  },
});
