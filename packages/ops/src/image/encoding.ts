import {
  UNKNOWN_DIM,
  attr,
  checkOptions,
  defineOp,
  formatShape,
  input,
  invalidArgument,
  sizeOf,
  stringTensor,
  type Tensor,
  type TensorLike,
  type TensorType,
} from '@tensorloom/core';
import { withRank, withRankAtLeast, withRankAtMost } from '../base/shapes.ts';
import { writeBmp } from './codecs/bmp.ts';
import { writeGif } from './codecs/gif-writer.ts';
import { writeJpeg } from './codecs/jpeg.ts';
import { checkSize, type Pixels, type Samples } from './codecs/pixels.ts';
import { writePng } from './codecs/png.ts';

const ONE_FILE: TensorType = { dtype: 'string', shape: [] };
const JPEG_CHANNELS = { '': [1, 3], grayscale: [1], rgb: [3] };

function checkChannelsAmong(image: Tensor, allowed: readonly number[]): void {
  const channels = image.staticShape?.at(-1) ?? UNKNOWN_DIM;
  if (channels === UNKNOWN_DIM || allowed.includes(channels)) return;
  throw invalidArgument(
    `the image must have ${allowed.join(' or ')} channels, got shape ${formatShape(image.staticShape)}.`,
  );
}

function oneFile(image: Tensor, channels: readonly number[]): TensorType {
  withRank(image, 3, 'image');
  checkChannelsAmong(image, channels);
  return ONE_FILE;
}

function pixelsOf(format: string, image: Tensor, frames = 1): Pixels {
  const [height, width, channels] = image.shape.slice(-3);
  checkSize(format, height, width, frames);
  return { frames, height, width, channels, samples: image.data() as Samples };
}

const density = attr.int(1, 0xffff).or(300);

export const EncodeJpeg = defineOp('EncodeJpeg', {
  inputs: { image: input.tensor('uint8') },
  attrs: {
    format: attr.oneOf('', 'grayscale', 'rgb').or(''),
    quality: attr.int(0, 100).or(95),
    progressive: attr.bool().or(false),
    density_unit: attr.oneOf('in', 'cm').or('in'),
    x_density: density,
    y_density: density,
    xmp_metadata: attr.string().or(''),
    optimize_size: attr.bool().or(false),
    chroma_downsampling: attr.bool().or(true),
  },
  outputs: ['contents'],
  infer: ({ image, format }) => oneFile(image, JPEG_CHANNELS[format]),
  host: ({ image, ...settings }) => stringTensor([writeJpeg(pixelsOf('JPEG', image), settings)], []),
});

export const EncodePng = defineOp('EncodePng', {
  inputs: { image: input.tensor('T', ['uint8', 'uint16']) },
  attrs: { compression: attr.int(-1, 9).or(-1) },
  outputs: ['contents'],
  infer({ image }) {
    checkChannelsAmong(image, [1, 2, 3, 4]);
    return { dtype: 'string', shape: withRankAtLeast(image, 3, 'image')?.slice(0, -3) ?? null };
  },
  host({ image, compression }) {
    const [all, batch, size] = [pixelsOf('PNG', image), image.shape.slice(0, -3), sizeOf(image.shape.slice(-3))];
    const files = Array.from({ length: sizeOf(batch) }, (_, index) =>
      writePng({ ...all, samples: all.samples.subarray(index * size, (index + 1) * size) }, compression),
    );
    return stringTensor(files, batch);
  },
});

// TensorFlow has no ops for the next two, so a graph that holds one runs only here.
const encodeBmpOp = defineOp('_EncodeBmp', {
  inputs: { image: input.tensor('uint8') },
  infer: ({ image }) => oneFile(image, [1, 3, 4]),
  host: ({ image }) => stringTensor([writeBmp(pixelsOf('BMP', image))], []),
});

const encodeGifOp = defineOp('_EncodeGif', {
  inputs: { frames: input.tensor('uint8') },
  attrs: { delay: attr.int(0, 655_350).or(100) },
  infer({ frames }) {
    withRankAtLeast(frames, 3, 'frames');
    withRankAtMost(frames, 4, 'frames');
    checkChannelsAmong(frames, [1, 3]);
    return ONE_FILE;
  },
  host: ({ frames, delay }) =>
    stringTensor([writeGif(pixelsOf('GIF', frames, sizeOf(frames.shape.slice(0, -3))), delay)], []),
});

export interface EncodeJpegOptions {
  /** From 0 to 100, and 95 by default. */
  readonly quality?: number;
  readonly progressive?: boolean;
  /** Takes longer, and makes a smaller file, whose colour has half the resolution. */
  readonly optimizeSize?: boolean;
  /** `in` by default. */
  readonly densityUnit?: 'in' | 'cm';
  /** Pixels to the unit, 300 by default. */
  readonly xDensity?: number;
  readonly yDensity?: number;
  readonly xmpMetadata?: string;
}

/** A uint8 grey or RGB image as a JPEG file, in a scalar string tensor. */
export function encodeJpeg(image: TensorLike, options?: EncodeJpegOptions): Tensor {
  const names = [
    'quality',
    'progressive',
    'optimizeSize',
    'densityUnit',
    'xDensity',
    'yDensity',
    'xmpMetadata',
  ] as const;
  const { optimizeSize, densityUnit, xDensity, yDensity, xmpMetadata, ...rest } = checkOptions(
    'encodeJpeg',
    options,
    names,
  );
  return EncodeJpeg({
    image,
    ...rest,
    optimize_size: optimizeSize,
    density_unit: densityUnit,
    x_density: xDensity,
    y_density: yDensity,
    xmp_metadata: xmpMetadata,
  });
}

/** A uint8 or uint16 image of 1 to 4 channels as a PNG file, or a file for each of a batch. `compression` is 0 to 9. */
export function encodePng(image: TensorLike, options?: { readonly compression?: number }): Tensor {
  return EncodePng({ image, ...checkOptions('encodePng', options, ['compression']) });
}

/** A uint8 grey, RGB or RGBA image as a BMP file. */
export function encodeBmp(image: TensorLike): Tensor {
  return encodeBmpOp({ image });
}

/** A uint8 grey or RGB image, or frames `delay` milliseconds apart, as a GIF file. It is exact up to 256 colours a frame. */
export function encodeGif(frames: TensorLike, options?: { readonly delay?: number }): Tensor {
  return encodeGifOp({ frames, ...checkOptions('encodeGif', options, ['delay']) });
}
