import {
  FLOAT,
  checkOptions,
  constant,
  defineOp,
  input,
  toTensor,
  type InputDef,
  type OpFunction,
  type Tensor,
  type TensorLike,
} from '@tensorloom/core';
import { concat } from '../array/joining.ts';
import { inFullPrecision } from '../base/elementwise.ts';
import * as prim from '../base/primitives.ts';
import { withRank, withRankAtLeast } from '../base/shapes.ts';
import { inUnitRange } from './dtypes.ts';
import { requireAtLeast } from './extents.ts';
import { checkChannels } from './images.ts';

type Channels = readonly Tensor[];

/** In an expansion: maps the three channels of each pixel to three others. */
function mapChannels(images: Tensor, transform: (channels: Channels) => Channels): Tensor {
  return inFullPrecision([images], (wide) => {
    const pixels = prim.reshape(wide, [wide.size / 3, 3]);
    const results = transform([0, 1, 2].map((channel) => prim.sliceAxis(pixels, 1, channel, 1)));
    return prim.reshape(prim.concat(results, 1), images.shape);
  });
}

/** 0 where the divisor is not positive, with a gradient that is finite there too. */
function share(part: Tensor, total: Tensor): Tensor {
  const positive = total.greater(0);
  return prim.apply('select', positive, part.divide(prim.apply('select', positive, total, 1)), 0);
}

function extremes([red, green, blue]: Channels): { value: Tensor; range: Tensor } {
  const value = red.maximum(green).maximum(blue);
  return { value, range: value.subtract(red.minimum(green).minimum(blue)) };
}

/** The hue in turns from red, which may be a little negative. */
function hueOf([red, green, blue]: Channels, value: Tensor, range: Tensor): Tensor {
  const byGreatest = (ifRed: Tensor, ifGreen: Tensor, ifBlue: Tensor): Tensor =>
    prim.apply('select', red.equal(value), ifRed, prim.apply('select', green.equal(value), ifGreen, ifBlue));
  const sixths = byGreatest(
    green.subtract(blue),
    blue.subtract(red).add(range.multiply(2)),
    red.subtract(green).add(range.multiply(4)),
  );
  return share(sixths, range.multiply(6));
}

function withinTurn(hue: Tensor): Tensor {
  return hue.subtract(hue.floor());
}

function fromHue(hue: Tensor, value: Tensor, range: Tensor): Channels {
  const from = (sixth: number): Tensor => hue.multiply(6).subtract(sixth).abs();
  const fades = [prim.apply('subtract', 2, from(3)), from(2).subtract(1), from(4).subtract(1)];
  return fades.map((fade) => value.subtract(range.multiply(fade.maximum(0).minimum(1))));
}

const colourInputs = { images: input.tensor('T', FLOAT) };

function defineConversion(
  name: string,
  transform: (channels: Channels) => Channels,
): OpFunction<{ images: InputDef<false> }, Record<never, never>, ['output']> {
  return defineOp(name, {
    inputs: colourInputs,
    infer({ images }) {
      checkChannels(images, 3);
      return images.type;
    },
    expand: ({ images }) => mapChannels(images, transform),
  });
}

export const RGBToHSV = defineConversion('RGBToHSV', (channels) => {
  const { value, range } = extremes(channels);
  return [withinTurn(hueOf(channels, value, range)), share(range, value), value];
});

export const HSVToRGB = defineConversion('HSVToRGB', ([hue, saturation, value]) =>
  fromHue(hue, value, saturation.multiply(value)),
);

function checkAdjustment(images: Tensor, amount: Tensor, name: string): void {
  withRankAtLeast(images, 3, 'images');
  withRank(amount, 0, name);
}

export const AdjustHue = defineOp('AdjustHue', {
  inputs: { ...colourInputs, delta: input.tensor('float32') },
  infer({ images, delta }) {
    checkAdjustment(images, delta, 'delta');
    checkChannels(images, 3);
    return images.type;
  },
  expand: ({ images, delta }) =>
    mapChannels(images, (channels) => {
      const { value, range } = extremes(channels);
      return fromHue(withinTurn(hueOf(channels, value, range).add(prim.cast(delta, value.dtype))), value, range);
    }),
});

export const AdjustSaturation = defineOp('AdjustSaturation', {
  inputs: { ...colourInputs, scale: input.tensor('float32') },
  infer({ images, scale }) {
    checkAdjustment(images, scale, 'scale');
    checkChannels(images, 3);
    return images.type;
  },
  expand: ({ images, scale }) =>
    mapChannels(images, (channels) => {
      const { value, range } = extremes(channels);
      // A colour is fully saturated once its least channel is 0.
      const factor = share(value, range).minimum(prim.cast(scale, value.dtype)).maximum(0);
      return channels.map((channel) => channel.subtract(value).multiply(factor).add(value));
    }),
});

export const AdjustContrastv2 = defineOp('AdjustContrastv2', {
  inputs: { ...colourInputs, contrast_factor: input.tensor('float32') },
  infer({ images, contrast_factor }) {
    checkAdjustment(images, contrast_factor, 'contrast_factor');
    return images.type;
  },
  expand: ({ images, contrast_factor }) =>
    inFullPrecision([images], (wide) => {
      // Going by way of a whole row keeps the loops long when the channels are few.
      const [height, width] = wide.shape.slice(-3);
      const columns = prim.reduce(wide, 'sum', [wide.rank - 3], true);
      const mean = prim.reduce(columns, 'sum', [wide.rank - 2], true).divide(height * width);
      const row = prim.gather(mean, prim.zeros([width], 'int32'), wide.rank - 2);
      return wide.subtract(row).multiply(prim.cast(contrast_factor, wide.dtype)).add(row);
    }),
});

/** Hue, saturation and value, each in [0, 1], of floats in [0, 1]. */
export function rgbToHsv(images: TensorLike): Tensor {
  return RGBToHSV({ images });
}

/** The inverse of `rgbToHsv`. */
export function hsvToRgb(images: TensorLike): Tensor {
  return HSVToRGB({ images });
}

/** `matrix` has a row for each channel of the input. */
function linearMap(name: string, matrix: readonly (readonly number[])[]): (images: TensorLike) => Tensor {
  return (images) => {
    const tensor = toTensor(images);
    checkChannels(tensor, 3, name);
    const weights = constant(matrix, { dtype: tensor.dtype });
    return tensor.staticShape?.length === 1
      ? tensor.expandDims(0).matmul(weights).squeeze({ axis: 0 })
      : tensor.matmul(weights);
  };
}

/** Luma and two colour differences, as PAL has them, of floats in [0, 1]. */
export const rgbToYuv = linearMap('rgbToYuv', [
  [0.299, -0.14714119, 0.61497538],
  [0.587, -0.28886916, -0.51496512],
  [0.114, 0.43601035, -0.10001026],
]);
/** The inverse of `rgbToYuv`. */
export const yuvToRgb = linearMap('yuvToRgb', [
  [1, 1, 1],
  [0, -0.394642334, 2.03206185],
  [1.13988303, -0.58062185, 0],
]);
/** Luma and two colour differences, as NTSC has them, of floats in [0, 1]. */
export const rgbToYiq = linearMap('rgbToYiq', [
  [0.299, 0.59590059, 0.2115],
  [0.587, -0.27455667, -0.52273617],
  [0.114, -0.32134392, 0.31119955],
]);
/** The inverse of `rgbToYiq`. */
export const yiqToRgb = linearMap('yiqToRgb', [
  [1, 1, 1],
  [0.95598634, -0.27201283, -1.10674021],
  [0.6208248, -0.64720424, 1.70423049],
]);

const luma = linearMap('rgbToGrayscale', [[0.2989], [0.587], [0.114]]);

/** One channel of brightness, in the same dtype. */
export function rgbToGrayscale(images: TensorLike): Tensor {
  return inUnitRange(images, luma);
}

/** Repeats the one channel three times. */
export function grayscaleToRgb(images: TensorLike): Tensor {
  const tensor = toTensor(images);
  checkChannels(tensor, 1, 'grayscaleToRgb');
  return concat([tensor, tensor, tensor], -1);
}

/** Adds `delta`, which is in the units of floats, to every channel. */
export function adjustBrightness(images: TensorLike, delta: TensorLike): Tensor {
  return inUnitRange(images, (floats) => floats.add(toTensor(delta, floats.dtype).cast(floats.dtype)));
}

/** Scales each channel's distance from its mean over the image. */
export function adjustContrast(images: TensorLike, factor: TensorLike): Tensor {
  return inUnitRange(images, (floats) => AdjustContrastv2({ images: floats, contrast_factor: factor }));
}

/** Turns the hue by `delta`, where 1 is a full turn. */
export function adjustHue(images: TensorLike, delta: TensorLike): Tensor {
  return inUnitRange(images, (floats) => AdjustHue({ images: floats, delta }));
}

/** Scales the saturation, up to full saturation. */
export function adjustSaturation(images: TensorLike, factor: TensorLike): Tensor {
  return inUnitRange(images, (floats) => AdjustSaturation({ images: floats, scale: factor }));
}

export interface GammaCorrection {
  readonly gamma?: TensorLike;
  readonly gain?: TensorLike;
}

/** `gain * images ** gamma`, in the units of floats. Both are 1 by default. */
export function adjustGamma(images: TensorLike, options?: GammaCorrection): Tensor {
  const { gamma = 1, gain = 1 } = checkOptions('adjustGamma', options, ['gamma', 'gain']);
  requireAtLeast(
    typeof gamma === 'number' ? gamma : toTensor(gamma),
    0,
    "'gamma' must be zero or more",
    'less',
    'adjustGamma',
  );
  return inUnitRange(images, (floats) => floats.pow(gamma).multiply(gain));
}
