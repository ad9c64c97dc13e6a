import { convert } from './codec-thread.ts';
import { decodeWithLibrary, pamFileOf } from './library.ts';
import { checkSize, corrupt, withChannels, type Pixels } from './pixels.ts';

const HEADER_BYTES = 54;
const [UNCOMPRESSED, BIT_FIELDS] = [0, 3];

function isGrey({ samples, channels }: Pixels): boolean {
  for (let at = 0; at < samples.length; at += channels) {
    if (samples[at] !== samples[at + 1] || samples[at] !== samples[at + 2]) return false;
  }
  return true;
}

/** The format calls the fourth byte of a plain 32-bit pixel unused, but TensorFlow and many writers keep alpha in it. */
function withFourthBytes(colours: Pixels, rows: Uint8Array, topDown: boolean): Pixels {
  const pixels = withChannels(colours, 4);
  const { height, width, samples } = pixels;
  for (let row = 0; row < height; row++) {
    const [from, to] = [4 * width * (topDown ? row : height - 1 - row), 4 * width * row];
    for (let at = 3; at < 4 * width; at += 4) samples[to + at] = rows[from + at];
  }
  return pixels;
}

export function readBmp(file: Buffer, channels: number): Pixels {
  if (file.length < HEADER_BYTES) throw corrupt('BMP', 'no header');
  const [start, width, signedHeight] = [file.readUInt32LE(10), file.readInt32LE(18), file.readInt32LE(22)];
  const [height, bits, compression] = [Math.abs(signedHeight), file.readUInt16LE(28), file.readUInt32LE(30)];
  checkSize('BMP', height, width);
  const plain = compression === UNCOMPRESSED || compression === BIT_FIELDS;
  if (plain && start + height * 4 * Math.ceil((width * bits) / 32) > file.length) throw corrupt('BMP', 'rows missing');
  const colours = decodeWithLibrary('BMP', file, height, width);
  const hasFourth = bits === 32 && compression === UNCOMPRESSED;
  const pixels = hasFourth ? withFourthBytes(colours, file.subarray(start), signedHeight < 0) : colours;
  return withChannels(pixels, channels === 0 && bits <= 8 && isGrey(pixels) ? 1 : channels);
}

export function writeBmp(pixels: Pixels): Uint8Array {
  return convert(pamFileOf(pixels), 'bmpSync');
}
