import { each } from './each.ts';
import { NO_GRADIENT, fixed, floats, ints, separated, uniform } from './inputs.ts';

const [image, resized] = [
  [2, 3, 4, 2],
  [2, 5, 2, 2],
];
const size = ints([5, 2]);
const alignments = [{}, { align_corners: true }, { half_pixel_centers: true }];
// These ops give float32 whatever they take. They are linear, so a long step is exact and drowns the rounding.
const linear = { $: { step: 64 } };
const placement = { scale: [1.6, 0.5], translation: [0.3, -0.2] };
const colours = () => separated([2, 2, 3]).multiply(0.2).add(0.5);
const projections = ['CONSTANT', 'NEAREST', 'REFLECT', 'WRAP'].map((fill_mode) => ({
  images: uniform(image),
  transforms: floats([[0.91, 0.23, -0.37, -0.17, 1.13, 0.29, 0.011, 0.023]]),
  output_shape: ints([3, 3]),
  interpolation: 'BILINEAR',
  fill_mode,
  $: { step: 1e-6 },
}));
const crops = { image: uniform(image), box_ind: ints([1, 0]), crop_size: ints([2, 3]) };
const boxes = () =>
  floats([
    [0.11, 0.23, 0.87, 0.79],
    [0.93, -0.21, 0.19, 0.57],
  ]);

export default {
  ...each(
    'ResizeBilinear ResizeBicubic ResizeNearestNeighbor',
    alignments.map((attrs) => ({ images: uniform(image), size, ...attrs, ...linear })),
  ),
  ...each(
    'ResizeBilinearGrad ResizeBicubicGrad',
    alignments.map((attrs) => ({ grads: uniform(resized), original_image: uniform(image), ...attrs })),
  ),
  ResizeNearestNeighborGrad: [{ grads: uniform(image), size }],
  ResizeArea: [{ images: uniform(image), size, ...linear }],
  ScaleAndTranslate: [{ images: uniform(image), size, ...placement, ...linear }],
  ScaleAndTranslateGrad: [{ grads: uniform(resized), original_image: uniform(image), ...placement }],
  CropAndResize: [
    { ...crops, boxes: boxes() },
    { ...crops, image: uniform([2, 3, 3, 16]), boxes: boxes() },
    { ...crops, boxes: fixed(boxes()), method: 'nearest' },
  ],
  ImageProjectiveTransformV2: projections,
  ImageProjectiveTransformV3: projections.map((args) => ({ ...args, fill_value: 0.5 })),
  ...each('RGBToHSV HSVToRGB', [{ images: colours() }]),
  AdjustHue: [{ images: colours(), delta: 0.21 }],
  AdjustSaturation: [0.6, 30].map((scale) => ({ images: colours(), scale })),
  AdjustContrastv2: [{ images: uniform(image), contrast_factor: 1.5 }],
  ...each(
    'NonMaxSuppressionV2 NonMaxSuppressionV3 NonMaxSuppressionV4 NonMaxSuppressionV5 CombinedNonMaxSuppression',
    NO_GRADIENT,
  ),
};
