import {
  INDEX,
  UNKNOWN_DIM,
  attr,
  checkOptions,
  constant,
  defineOp,
  input,
  invalidArgument,
  stringsOf,
  type DType,
  type EagerTensor,
  type Tensor,
  type TensorLike,
  type TensorType,
} from '@tensorloom/core';
import { withRank } from '../base/shapes.ts';
import { readBmp } from './codecs/bmp.ts';
import { readGif } from './codecs/gif-reader.ts';
import { readJpeg, readJpegHeader } from './codecs/jpeg.ts';
import { asBuffer, withChannels, type Pixels } from './codecs/pixels.ts';
import { readPng } from './codecs/png.ts';
import { convertImageDtype } from './dtypes.ts';
import { ResizeArea } from './resize-ops.ts';

const SIGNATURES = { JPEG: '\xff\xd8\xff', PNG: '\x89PNG\r\n\x1a\n', GIF: 'GIF8', BMP: 'BM' };
type Format = keyof typeof SIGNATURES;

function fileOf(contents: EagerTensor, formats = Object.keys(SIGNATURES) as Format[]): [Buffer, Format] {
  const file = asBuffer(stringsOf(contents).at(0));
  const start = file.toString('latin1', 0, 16);
  const format = formats.find((each) => start.startsWith(SIGNATURES[each]));
  if (format !== undefined) return [file, format];
  const got = file.length === 0 ? 'none' : `bytes that start ${JSON.stringify(start)}`;
  throw invalidArgument(
    `the contents must be a file in ${formats.join(', ')} format, got ${got}. Pass its bytes, not its name.`,
  );
}

/** Files are often named for a format they are not in, so every op goes by the contents. */
function read(contents: EagerTensor, channels: number, { frames = Infinity, allowTruncated = false } = {}): Pixels {
  const [file, format] = fileOf(contents);
  if (format === 'JPEG') return readJpeg(file, channels, allowTruncated);
  if (format === 'GIF') return withChannels(readGif(file, frames), channels);
  return (format === 'PNG' ? readPng : readBmp)(file, channels);
}

function toImage({ frames = 1, height, width, channels, samples }: Pixels, dtype: DType, animated = false): Tensor {
  if (frames > 1 && !animated)
    throw invalidArgument(`the file must hold one image, got a GIF of ${frames} frames. Use decodeGif.`);
  const image = constant(samples, { shape: animated ? [frames, height, width, channels] : [height, width, channels] });
  // Decoders widen a byte by repeating it, so that white stays white.
  return image.dtype === 'uint8' && dtype === 'uint16'
    ? image.cast(dtype).multiply(0x101)
    : convertImageDtype(image, dtype);
}

function imageType(contents: Tensor, channels: number, dtype: DType = 'uint8'): TensorType {
  withRank(contents, 0, 'contents');
  return { dtype, shape: [UNKNOWN_DIM, UNKNOWN_DIM, channels || UNKNOWN_DIM] };
}

const inputs = { contents: input.tensor('string') };
const channelCount = attr.int(0, 4).or(0);

export const DecodePng = defineOp('DecodePng', {
  inputs,
  attrs: { channels: channelCount, dtype: attr.type(['uint8', 'uint16']).or('uint8') },
  outputs: ['image'],
  infer: ({ contents, channels, dtype }) => imageType(contents, channels, dtype),
  host: ({ contents, channels, dtype }) => toImage(read(contents, channels), dtype),
});

export const DecodeBmp = defineOp('DecodeBmp', {
  inputs,
  attrs: { channels: channelCount },
  outputs: ['image'],
  infer: ({ contents, channels }) => imageType(contents, channels),
  host: ({ contents, channels }) => toImage(read(contents, channels), 'uint8'),
});

export const DecodeGif = defineOp('DecodeGif', {
  inputs,
  outputs: ['image'],
  infer: ({ contents }) => ({ ...imageType(contents, 3), shape: [UNKNOWN_DIM, UNKNOWN_DIM, UNKNOWN_DIM, 3] }),
  host: ({ contents }) => toImage(read(contents, 3), 'uint8', true),
});

export const DecodeJpeg = defineOp('DecodeJpeg', {
  inputs,
  attrs: {
    channels: channelCount,
    ratio: attr.int().or(1),
    try_recover_truncated: attr.bool().or(false),
    // These tune libjpeg. Graphs carry them, and the decoder here has one way of working.
    fancy_upscaling: attr.bool().or(true),
    acceptable_fraction: attr.float().or(1),
    dct_method: attr.oneOf('', 'INTEGER_FAST', 'INTEGER_ACCURATE').or(''),
  },
  outputs: ['image'],
  infer({ contents, channels, ratio }) {
    if (![1, 2, 4, 8].includes(ratio)) throw invalidArgument(`'ratio' must be 1, 2, 4 or 8, got ${ratio}.`);
    return imageType(contents, channels);
  },
  host({ contents, channels, ratio, try_recover_truncated }) {
    const image = toImage(read(contents, channels, { allowTruncated: try_recover_truncated }), 'uint8');
    if (ratio === 1) return image;
    const size = image.shape.slice(0, 2).map((extent) => Math.ceil(extent / ratio));
    return ResizeArea({ images: image.expandDims(0), size })
      .squeeze({ axis: 0 })
      .round()
      .cast('uint8');
  },
});

export const DecodeImage = defineOp('DecodeImage', {
  inputs,
  attrs: {
    channels: channelCount,
    dtype: attr.type(['uint8', 'uint16', 'float32']).or('uint8'),
    expand_animations: attr.bool().or(true),
  },
  outputs: ['image'],
  infer({ contents, channels, dtype, expand_animations }) {
    const still = imageType(contents, channels, dtype);
    return expand_animations ? { dtype, shape: null } : still;
  },
  host({ contents, channels, dtype, expand_animations }) {
    const pixels = read(contents, channels, { frames: expand_animations ? Infinity : 1 });
    return toImage(pixels, dtype, expand_animations && pixels.frames !== undefined);
  },
});

export const ExtractJpegShape = defineOp('ExtractJpegShape', {
  inputs,
  attrs: { output_type: attr.type(INDEX).or('int32') },
  outputs: ['image_shape'],
  infer: ({ contents, output_type }) => ({ ...imageType(contents, 0, output_type), shape: [3] }),
  host({ contents, output_type }) {
    const { height, width, channels } = readJpegHeader(fileOf(contents, ['JPEG'])[0]);
    return constant([height, width, channels], { dtype: output_type });
  },
});

export interface DecodeOptions {
  /** 1 for grey, 2 for grey and alpha, 3 for RGB or 4 for RGBA. By default, what the file has. */
  readonly channels?: number;
}

export interface DecodeImageOptions extends DecodeOptions {
  /** uint8 by default. Floats are in [0, 1]. */
  readonly dtype?: 'uint8' | 'uint16' | 'float32';
  /** True by default. If false, a GIF gives its first frame alone, so that every result has rank 3. */
  readonly expandAnimations?: boolean;
}

/** Decodes a JPEG, PNG or BMP to `[height, width, channels]`, or a GIF to `[frames, height, width, channels]`. */
export function decodeImage(contents: TensorLike, options?: DecodeImageOptions): Tensor {
  const { channels, dtype, expandAnimations } = checkOptions('decodeImage', options, [
    'channels',
    'dtype',
    'expandAnimations',
  ]);
  return DecodeImage({ contents, channels, dtype, expand_animations: expandAnimations });
}

export interface DecodeJpegOptions extends DecodeOptions {
  /** Shrinks the image by this factor. */
  readonly ratio?: 1 | 2 | 4 | 8;
  /** Gives what there is of a file that was cut short. */
  readonly tryRecoverTruncated?: boolean;
}

/** Decodes to uint8 `[height, width, channels]`. As in TensorFlow, an EXIF orientation is not applied. */
export function decodeJpeg(contents: TensorLike, options?: DecodeJpegOptions): Tensor {
  const { channels, ratio, tryRecoverTruncated } = checkOptions('decodeJpeg', options, [
    'channels',
    'ratio',
    'tryRecoverTruncated',
  ]);
  return DecodeJpeg({ contents, channels, ratio, try_recover_truncated: tryRecoverTruncated });
}

/** Decodes to uint8 or uint16 `[height, width, channels]`. */
export function decodePng(
  contents: TensorLike,
  options?: DecodeOptions & { readonly dtype?: 'uint8' | 'uint16' },
): Tensor {
  return DecodePng({ contents, ...checkOptions('decodePng', options, ['channels', 'dtype']) });
}

/** Decodes to uint8 `[height, width, channels]`. */
export function decodeBmp(contents: TensorLike, options?: DecodeOptions): Tensor {
  return DecodeBmp({ contents, ...checkOptions('decodeBmp', options, ['channels']) });
}

/** Decodes to uint8 `[frames, height, width, 3]`. */
export function decodeGif(contents: TensorLike): Tensor {
  return DecodeGif({ contents });
}

/** The `[height, width, channels]` of a JPEG, from its header alone. */
export function extractJpegShape(contents: TensorLike, options?: { readonly outputType?: 'int32' | 'int64' }): Tensor {
  return ExtractJpegShape({
    contents,
    output_type: checkOptions('extractJpegShape', options, ['outputType']).outputType,
  });
}
