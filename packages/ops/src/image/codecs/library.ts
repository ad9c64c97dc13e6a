// Pixels to and from the Rust image codecs.
import { convert } from './codec-thread.ts';
import { asBuffer, corrupt, type Pixels } from './pixels.ts';

/** Decodes a file whose header has been read, and its size checked. */
export function decodeWithLibrary(format: string, file: Buffer, height: number, width: number, depth = 8): Pixels {
  let bytes: Uint8Array;
  try {
    bytes = convert(file, 'rawPixelsSync');
  } catch (error) {
    throw corrupt(format, `this fault: ${(error as Error).message.replace(/^Decode image failed |\.?\s*$/g, '')}`);
  }
  const samples = depth === 16 ? new Uint16Array(bytes.buffer) : bytes;
  const channels = samples.length / (height * width);
  if (![1, 2, 3, 4].includes(channels)) throw corrupt(format, 'headers that disagree on its size');
  return { height, width, channels, samples };
}

const TUPLE_TYPES = ['GRAYSCALE', 'GRAYSCALE_ALPHA', 'RGB', 'RGB_ALPHA'];

/** The library takes raw pixels only as 8-bit RGBA, so they go to it as a PAM file, which is a header before them. */
export function pamFileOf({ height, width, channels, samples }: Pixels): Buffer {
  const wide = samples instanceof Uint16Array;
  const fields = `WIDTH ${width}\nHEIGHT ${height}\nDEPTH ${channels}\nMAXVAL ${wide ? 0xffff : 0xff}`;
  const header = Buffer.from(`P7\n${fields}\nTUPLTYPE ${TUPLE_TYPES[channels - 1]}\nENDHDR\n`);
  const file = Buffer.concat([header, asBuffer(samples)]);
  if (wide) file.subarray(header.length).swap16();
  return file;
}
