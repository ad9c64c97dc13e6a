import { convert } from './codec-thread.ts';
import { decodeWithLibrary, pamFileOf } from './library.ts';
import { checkSize, corrupt, withChannels, type Pixels } from './pixels.ts';

const HEADER_BYTES = 33;
const [GREY, RGB] = [0, 2];
const [DEFAULT_EFFORT, LEAST_EFFORT, MOST_EFFORT] = [0, 1, 2];
const ADAPTIVE_FILTER = 5;

export function readPng(file: Buffer, channels: number): Pixels {
  if (file.length < HEADER_BYTES) throw corrupt('PNG', 'no header');
  const [width, height, depth, colourType] = [file.readUInt32BE(16), file.readUInt32BE(20), file[24], file[25]];
  checkSize('PNG', height, width);
  const pixels = decodeWithLibrary('PNG', file, height, width, depth);
  // A transparent colour becomes a channel only when one is asked for, as in TensorFlow.
  const stored = colourType === GREY || colourType === RGB ? colourType + 1 : 0;
  return withChannels(pixels, channels || stored);
}

/** `compression` is zlib's level, or -1 for the default. The encoder has three levels. */
export function writePng(pixels: Pixels, compression: number): Uint8Array {
  const chosen = compression <= 3 ? LEAST_EFFORT : MOST_EFFORT;
  const compressionType = compression < 0 || (compression > 3 && compression < 8) ? DEFAULT_EFFORT : chosen;
  return convert(pamFileOf(pixels), 'pngSync', { compressionType, filterType: ADAPTIVE_FILTER });
}
