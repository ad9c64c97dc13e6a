import { invalidArgument, type TensorloomError } from '@tensorloom/core';

export type Samples = Uint8Array | Uint16Array;

/** Frames of interleaved grey, grey and alpha, RGB or RGBA. Only a GIF has `frames`. */
export interface Pixels {
  readonly frames?: number;
  readonly height: number;
  readonly width: number;
  readonly channels: number;
  readonly samples: Samples;
}

/** The most pixels that a file may hold, over all its frames. */
const MAX_PIXELS = 2 ** 27;

export function checkSize(format: string, height: number, width: number, frames = 1): void {
  if (height > 0 && width > 0 && frames > 0 && height * width * frames <= MAX_PIXELS) return;
  const got = `${frames === 1 ? '' : `${frames} frames of `}${height} by ${width}`;
  throw invalidArgument(`a ${format} must have from 1 to ${MAX_PIXELS} pixels, got ${got}.`);
}

export function corrupt(format: string, problem: string): TensorloomError {
  return invalidArgument(`the contents must be a whole and valid ${format} file, got one with ${problem}.`);
}

/** The same bytes, with methods that read numbers and refuse to read past the end. */
export function asBuffer({ buffer, byteOffset, byteLength }: Samples): Buffer {
  return Buffer.from(buffer, byteOffset, byteLength);
}

/** Adds or drops colour and alpha. Brightness has the weights of JPEG's luma, and new alpha is opaque. */
export function withChannels(pixels: Pixels, channels: number): Pixels {
  const { samples: from, channels: given } = pixels;
  if (channels === 0 || channels === given) return pixels;
  const [count, wide] = [from.length / given, from instanceof Uint16Array];
  const to = new (wide ? Uint16Array : Uint8Array)(count * channels);
  const next = given < 3 ? 0 : 1;
  const opaque = wide ? 0xffff : 0xff;
  for (let read = 0, write = 0; read < from.length; read += given) {
    const [red, green, blue] = [from[read], from[read + next], from[read + 2 * next]];
    if (channels < 3) {
      to[write++] = (19595 * red + 38470 * green + 7471 * blue + 32768) >>> 16;
    } else {
      to[write++] = red;
      to[write++] = green;
      to[write++] = blue;
    }
    if (channels % 2 === 0) to[write++] = given % 2 === 0 ? from[read + given - 1] : opaque;
  }
  return { ...pixels, channels, samples: to };
}
