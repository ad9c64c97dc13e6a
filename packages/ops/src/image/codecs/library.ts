// The Rust image codecs, which load on first use.
import { createRequire } from 'node:module';
import type * as Library from '@napi-rs/image';
import { asBuffer, corrupt, type Pixels } from './pixels.ts';

let loaded: typeof Library | undefined;

function library(): typeof Library {
  return (loaded ??= createRequire(import.meta.url)('@napi-rs/image') as typeof Library);
}

/** Decodes a file whose header has been read, and its size checked. */
export function decodeWithLibrary(format: string, file: Buffer, height: number, width: number, depth = 8): Pixels {
  const { Transformer } = library();
  let bytes: Uint8Array;
  try {
    bytes = new Transformer(file).rawPixelsSync();
  } catch (error) {
    throw corrupt(format, `this fault: ${(error as Error).message.replace(/^Decode image failed |\.?\s*$/g, '')}`);
  }
  const samples = depth === 16 ? new Uint16Array(new Uint8Array(bytes).buffer) : bytes;
  const channels = samples.length / (height * width);
  if (![1, 2, 3, 4].includes(channels)) throw corrupt(format, 'headers that disagree on its size');
  return { height, width, channels, samples };
}

const TUPLE_TYPES = ['GRAYSCALE', 'GRAYSCALE_ALPHA', 'RGB', 'RGB_ALPHA'];

/** The library takes raw pixels only as 8-bit RGBA, so they go to it as a PAM file, which is a header before them. */
export function encoderOf({ height, width, channels, samples }: Pixels): Library.Transformer {
  const wide = samples instanceof Uint16Array;
  const fields = `WIDTH ${width}\nHEIGHT ${height}\nDEPTH ${channels}\nMAXVAL ${wide ? 0xffff : 0xff}`;
  const header = Buffer.from(`P7\n${fields}\nTUPLTYPE ${TUPLE_TYPES[channels - 1]}\nENDHDR\n`);
  const file = Buffer.concat([header, asBuffer(samples)]);
  if (wide) file.subarray(header.length).swap16();
  return new (library().Transformer)(file);
}
