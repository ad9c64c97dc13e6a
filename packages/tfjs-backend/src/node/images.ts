// The image functions of tfjs-node, with its positional arguments. Pixels are int32.
import type { Tensor3D, Tensor4D } from '@tensorflow/tfjs-core';
import { constant, describeValue, invalidArgument, type Tensor } from '@tensorloom/core';
import { rawOps as ops } from '@tensorloom/ops';
import { fromTensorloom, toTensorloom } from '../interop.ts';

function decode<Image>(caller: string, file: Uint8Array, op: (contents: Tensor) => Tensor): Image {
  if (!ArrayBuffer.isView(file)) {
    throw invalidArgument(`the contents must be the bytes of a file, got ${describeValue(file)}.`, caller);
  }
  using contents = constant(file, { dtype: 'string' });
  using pixels = op(contents);
  return fromTensorloom(pixels) as Image;
}

function checkDType(caller: string, dtype: string): void {
  if (dtype !== 'int32') throw invalidArgument(`dtype must be 'int32', got ${describeValue(dtype)}.`, caller);
}

function encode(image: Tensor3D, op: (pixels: Tensor) => Tensor): Uint8Array {
  using given = toTensorloom(image);
  using pixels = given.cast('uint8');
  using file = op(pixels);
  return file.data('string')[0];
}

/** Decodes a JPEG, PNG or BMP to `[height, width, channels]`, or a GIF to `[frames, height, width, channels]`. */
export function decodeImage(
  file: Uint8Array,
  channels = 0,
  dtype = 'int32',
  expandAnimations = true,
): Tensor3D | Tensor4D {
  checkDType('decodeImage', dtype);
  return decode('decodeImage', file, (contents) =>
    ops.DecodeImage({ contents, channels, expand_animations: expandAnimations }),
  );
}

export function decodeJpeg(
  file: Uint8Array,
  channels = 0,
  ratio = 1,
  fancyUpscaling = true,
  tryRecoverTruncated = false,
  acceptableFraction = 1,
  dctMethod = '',
): Tensor3D {
  return decode('decodeJpeg', file, (contents) =>
    ops.DecodeJpeg({
      contents,
      channels,
      ratio,
      fancy_upscaling: fancyUpscaling,
      try_recover_truncated: tryRecoverTruncated,
      acceptable_fraction: acceptableFraction,
      dct_method: dctMethod as never,
    }),
  );
}

export function decodePng(file: Uint8Array, channels = 0, dtype = 'int32'): Tensor3D {
  checkDType('decodePng', dtype);
  return decode('decodePng', file, (contents) => ops.DecodePng({ contents, channels }));
}

export function decodeBmp(file: Uint8Array, channels = 0): Tensor3D {
  return decode('decodeBmp', file, (contents) => ops.DecodeBmp({ contents, channels }));
}

export function decodeGif(file: Uint8Array): Tensor4D {
  return decode('decodeGif', file, (contents) => ops.DecodeGif({ contents }));
}

export async function encodeJpeg(
  image: Tensor3D,
  format: '' | 'grayscale' | 'rgb' = '',
  quality = 95,
  progressive = false,
  optimizeSize = false,
  chromaDownsampling = true,
  densityUnit: 'in' | 'cm' = 'in',
  xDensity = 300,
  yDensity = 300,
  xmpMetadata = '',
): Promise<Uint8Array> {
  return encode(image, (pixels) =>
    ops.EncodeJpeg({
      image: pixels,
      format,
      quality,
      progressive,
      optimize_size: optimizeSize,
      chroma_downsampling: chromaDownsampling,
      density_unit: densityUnit,
      x_density: xDensity,
      y_density: yDensity,
      xmp_metadata: xmpMetadata,
    }),
  );
}

export async function encodePng(image: Tensor3D, compression = 1): Promise<Uint8Array> {
  return encode(image, (pixels) => ops.EncodePng({ image: pixels, compression }));
}
