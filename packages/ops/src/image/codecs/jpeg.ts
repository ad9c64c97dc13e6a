import { invalidArgument } from '@tensorloom/core';
import { convert } from './codec-thread.ts';
import { decodeWithLibrary, pamFileOf } from './library.ts';
import { encodeWithMozjpeg, type Compression } from './mozjpeg.ts';
import { checkSize, corrupt, withChannels, type Pixels } from './pixels.ts';

const START_OF_SCAN = 0xda;
const END_OF_IMAGE = Buffer.of(0xff, 0xd9);
/** The markers among those that start a frame which mean something else. */
const NOT_FRAMES = [0xc4, 0xc8, 0xcc];
/** Every block of 8 by 8 takes at least one bit. */
const MAX_PIXELS_PER_BYTE = 512;
const MAX_EXTENT = 65500;

export interface JpegHeader {
  readonly height: number;
  readonly width: number;
  /** CMYK counts as RGB. */
  readonly channels: number;
  /** Where the compressed data starts. */
  readonly scan: number;
}

export function readJpegHeader(file: Buffer): JpegHeader {
  let frame: Omit<JpegHeader, 'scan'> | undefined;
  for (let at = file.indexOf(0xff, 2); at >= 0 && at + 10 <= file.length; at = file.indexOf(0xff, at)) {
    const marker = file[at + 1];
    if (marker === START_OF_SCAN && frame !== undefined) return { ...frame, scan: at };
    if (marker >> 4 === 0xc && !NOT_FRAMES.includes(marker)) {
      if (frame !== undefined) throw corrupt('JPEG', 'two frame headers');
      frame = {
        height: file.readUInt16BE(at + 5),
        width: file.readUInt16BE(at + 7),
        channels: Math.min(file[at + 9], 3),
      };
    }
    at += marker === 0xff || marker === 0 ? 1 : 2 + file.readUInt16BE(at + 2);
  }
  throw corrupt('JPEG', 'no header');
}

export function readJpeg(file: Buffer, channels: number, allowTruncated = false): Pixels {
  const header = readJpegHeader(file);
  const { height, width, scan } = header;
  checkSize('JPEG', height, width);
  // The decoder would quietly fill in what is missing.
  const whole = file.includes(END_OF_IMAGE, scan) && height * width <= MAX_PIXELS_PER_BYTE * (file.length - scan);
  if (!whole && !allowTruncated) throw corrupt('JPEG', 'its end missing');
  return withChannels(decodeWithLibrary('JPEG', file, height, width), channels || header.channels);
}

export interface JpegSettings extends Compression {
  readonly density_unit: 'in' | 'cm';
  readonly x_density: number;
  readonly y_density: number;
  readonly xmp_metadata: string;
}

/** A file starts with its signature and then the JFIF segment, whose last fields give the density. */
const [DENSITY_AT, JFIF_END] = [13, 20];

function xmpSegment(text: string): Buffer {
  const body = Buffer.from(`http://ns.adobe.com/xap/1.0/\0${text}`);
  const length = body.length + 2;
  if (length > 0xffff) throw invalidArgument(`'xmp_metadata' must fit in one segment of 64 KiB, got ${length} bytes.`);
  return Buffer.concat([Buffer.of(0xff, 0xe1, length >> 8, length & 0xff), body]);
}

export function writeJpeg(pixels: Pixels, settings: JpegSettings): Uint8Array {
  if (Math.max(pixels.height, pixels.width) > MAX_EXTENT) {
    throw invalidArgument(
      `a JPEG may be at most ${MAX_EXTENT} pixels each way, got ${pixels.height} by ${pixels.width}.`,
    );
  }
  const plain = pixels.channels === 3 && !settings.progressive && !settings.optimize_size;
  const file = plain
    ? convert(pamFileOf(pixels), 'jpegSync', Math.max(settings.quality, 1))
    : encodeWithMozjpeg(pixels, settings);
  file[DENSITY_AT] = settings.density_unit === 'in' ? 1 : 2;
  file.writeUInt16BE(settings.x_density, DENSITY_AT + 1);
  file.writeUInt16BE(settings.y_density, DENSITY_AT + 3);
  if (settings.xmp_metadata === '') return file;
  return Buffer.concat([file.subarray(0, JFIF_END), xmpSegment(settings.xmp_metadata), file.subarray(JFIF_END)]);
}
