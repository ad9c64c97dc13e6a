import type * as tfjs from '@tensorflow/tfjs-core';
import { backend_util } from '@tensorflow/tfjs-core';
import { constant, type Tensor } from '@tensorloom/core';
import { rawOps as ops } from '@tensorloom/ops';
import { primitives } from '@tensorloom/ops/internal';
import { deferred, immediate, leading, type KernelTable } from '../runtime/kernel.ts';
import { asFloat, asNumber, cast, ints } from './operands.ts';

const sampling = ({ alignCorners, halfPixelCenters }: tfjs.ResizeBilinearAttrs) => ({
  align_corners: alignCorners,
  half_pixel_centers: halfPixelCenters,
});

const suppression = ({ maxOutputSize, iouThreshold, scoreThreshold }: tfjs.NonMaxSuppressionV3Attrs) => ({
  max_output_size: maxOutputSize,
  iou_threshold: iouThreshold,
  score_threshold: scoreThreshold,
});

function transform(image: Tensor, transforms: Tensor, attrs: tfjs.TransformAttrs): Tensor {
  return ops.ImageProjectiveTransformV3({
    images: image,
    transforms,
    output_shape: ints(attrs.outputShape ?? image.shape.slice(1, 3)),
    fill_value: attrs.fillValue,
    interpolation: attrs.interpolation.toUpperCase() as Uppercase<typeof attrs.interpolation>,
    fill_mode: attrs.fillMode.toUpperCase() as Uppercase<typeof attrs.fillMode>,
  });
}

const OPAQUE = 255;

function rotate(image: Tensor, { radians, center, fillValue }: tfjs.RotateWithOffsetAttrs): Tensor {
  const [, height, width, channels] = image.shape;
  const [x, y] = backend_util.getImageCenter(center, height, width);
  const [sin, cos] = [Math.sin(radians), Math.cos(radians)];
  const matrix = constant([[cos, -sin, x - x * cos + y * sin, sin, cos, y - x * sin - y * cos, 0, 0]]);
  const turn = (source: Tensor, fill: number): Tensor =>
    transform(source, matrix, { interpolation: 'nearest', fillMode: 'constant', fillValue: fill });
  if (typeof fillValue === 'number') return turn(image, fillValue);
  const fills = [...fillValue, OPAQUE].slice(0, channels);
  return primitives.concat(
    fills.map((fill, channel) => turn(primitives.sliceAxis(image, 3, channel, 1), fill)),
    3,
  );
}

export const IMAGES: KernelTable = {
  // Pictures differ in size, and a network's input does not. Resizing at once lets all share the network's plan.
  ResizeBilinear: immediate(({ images }, attrs: tfjs.ResizeBilinearAttrs) =>
    ops.ResizeBilinear({ images: asNumber(images), size: ints(attrs.size), ...sampling(attrs) }),
  ),
  ResizeNearestNeighbor: leading(({ images }, attrs: tfjs.ResizeNearestNeighborAttrs) =>
    cast(
      ops.ResizeNearestNeighbor({ images: asNumber(images), size: ints(attrs.size), ...sampling(attrs) }),
      images.dtype,
    ),
  ),
  ResizeBilinearGrad: deferred(({ images, dy }, attrs: tfjs.ResizeBilinearGradAttrs) =>
    ops.ResizeBilinearGrad({ grads: dy, original_image: asFloat(images), ...sampling(attrs) }),
  ),
  ResizeNearestNeighborGrad: deferred(({ images, dy }, attrs: tfjs.ResizeNearestNeighborGradAttrs) =>
    ops.ResizeNearestNeighborGrad({ grads: dy, size: ints(images.shape.slice(1, 3)), ...sampling(attrs) }),
  ),
  CropAndResize: immediate(({ image, boxes, boxInd }, attrs: tfjs.CropAndResizeAttrs) =>
    ops.CropAndResize({
      image,
      boxes,
      box_ind: boxInd,
      crop_size: ints(attrs.cropSize),
      method: attrs.method,
      extrapolation_value: attrs.extrapolationValue,
    }),
  ),
  FlipLeftRight: deferred(({ image }) => ops.ReverseV2({ tensor: image, axis: ints(2) })),
  Transform: immediate(({ image, transforms }, attrs: tfjs.TransformAttrs) => transform(image, transforms, attrs)),
  RotateWithOffset: immediate(({ image }, attrs: tfjs.RotateWithOffsetAttrs) => rotate(image, attrs)),

  NonMaxSuppressionV3: immediate(({ boxes, scores }, attrs: tfjs.NonMaxSuppressionV3Attrs) =>
    ops.NonMaxSuppressionV3({ boxes, scores, ...suppression(attrs) }),
  ),
  NonMaxSuppressionV4: immediate(({ boxes, scores }, attrs: tfjs.NonMaxSuppressionV4Attrs) =>
    ops.NonMaxSuppressionV4({ boxes, scores, ...suppression(attrs), pad_to_max_output_size: attrs.padToMaxOutputSize }),
  ),
  NonMaxSuppressionV5: immediate(({ boxes, scores }, attrs: tfjs.NonMaxSuppressionV5Attrs) =>
    ops.NonMaxSuppressionV5({ boxes, scores, ...suppression(attrs), soft_nms_sigma: attrs.softNmsSigma }).slice(0, 2),
  ),
};
