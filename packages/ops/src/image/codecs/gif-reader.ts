// The Rust codecs lack GIF. This reader checks every length and code, so that no file can make it loop or overrun.
import { checkSize, corrupt, type Pixels } from './pixels.ts';

const [EXTENSION, IMAGE, TRAILER, GRAPHIC_CONTROL] = [0x21, 0x2c, 0x3b, 0xf9];
const [CLEAR_AFTER, RESTORE_AFTER] = [2, 3];
const MAX_CODE_BITS = 12;

interface Frame extends Readonly<Record<'left' | 'top' | 'width' | 'height' | 'codeSize' | 'disposal', number>> {
  readonly interlaced: boolean;
  /** The index that leaves a pixel as it was, or -1. */
  readonly transparent: number;
  readonly palette: Uint8Array;
  readonly codes: Uint8Array;
}

function parse(file: Buffer): { width: number; height: number; frames: Frame[] } {
  let at = 0;
  const take = (count: number): Buffer => {
    if (at + count > file.length) throw corrupt('GIF', 'its end missing');
    return file.subarray(at, (at += count));
  };
  const takePalette = (flags: number): Buffer | undefined => (flags & 0x80 ? take(6 << (flags & 7)) : undefined);
  const takeBlocks = (): Buffer => {
    const blocks = [];
    for (let [length] = take(1); length > 0; [length] = take(1)) blocks.push(take(length));
    return Buffer.concat(blocks);
  };
  const screen = take(13);
  const shared = takePalette(screen[10]);
  const frames: Frame[] = [];
  let control: Uint8Array = new Uint8Array(4);
  for (let [kind] = take(1); kind !== TRAILER; [kind] = take(1)) {
    if (kind === EXTENSION) {
      const [[label], body] = [take(1), takeBlocks()];
      if (label === GRAPHIC_CONTROL) control = body;
      continue;
    }
    if (kind !== IMAGE) throw corrupt('GIF', 'a block of no known kind');
    const descriptor = take(9);
    const [left, top, width, height] = [0, 2, 4, 6].map((offset) => descriptor.readUInt16LE(offset));
    const palette = takePalette(descriptor[8]) ?? shared;
    if (palette === undefined) throw corrupt('GIF', 'no palette');
    const [disposal, transparent] = [(control[0] >> 2) & 7, control[0] & 1 ? control[3] : -1];
    const interlaced = (descriptor[8] & 0x40) !== 0;
    frames.push({
      left,
      top,
      width,
      height,
      interlaced,
      palette,
      disposal,
      transparent,
      codeSize: take(1)[0],
      codes: takeBlocks(),
    });
    control = new Uint8Array(4);
  }
  // Some writers give a screen that is smaller than the frames.
  const width = frames.reduce((most, frame) => Math.max(most, frame.width), screen.readUInt16LE(6));
  const height = frames.reduce((most, frame) => Math.max(most, frame.height), screen.readUInt16LE(8));
  return { width, height, frames };
}

/** LZW. A code stands for a run that is already in the output, so the table holds only where, and how long. */
function decompress({ codes, codeSize, width, height }: Frame): Uint8Array {
  if (codeSize < 1 || codeSize > 8) throw corrupt('GIF', 'a code size out of range');
  const indices = new Uint8Array(width * height);
  const [starts, lengths] = [new Int32Array(1 << MAX_CODE_BITS), new Int32Array(1 << MAX_CODE_BITS)];
  const clear = 1 << codeSize;
  let [next, bits, pending, pendingBits, read] = [clear + 2, codeSize + 1, 0, 0, 0];
  for (let written = 0; written < indices.length;) {
    for (; pendingBits < bits; pendingBits += 8) pending |= codes[read++] << pendingBits;
    const code = pending & ((1 << bits) - 1);
    pending >>= bits;
    pendingBits -= bits;
    if (read > codes.length || code === clear + 1) throw corrupt('GIF', 'pixels missing');
    if (code >= next) throw corrupt('GIF', 'a code that stands for nothing');
    if (code === clear) {
      [next, bits] = [clear + 2, codeSize + 1];
      continue;
    }
    const start = written;
    if (code < clear) indices[written++] = code;
    else
      for (let i = 0; i < lengths[code] && written < indices.length; i++)
        indices[written++] = indices[starts[code] + i];
    if (next === starts.length) continue;
    // The new entry is this run and the index that will follow it.
    starts[next] = start;
    lengths[next++] = written - start + 1;
    if (next > 1 << bits) bits++;
  }
  return indices;
}

function rowOrder({ height, interlaced }: Frame): number[] {
  const rows = Array.from({ length: height }, (_, row) => row);
  const passOf = (row: number): number => [0, 3, 2, 3, 1, 3, 2, 3][row % 8];
  return interlaced ? rows.sort((a, b) => passOf(a) - passOf(b)) : rows;
}

function paint(canvas: Uint8Array, canvasWidth: number, frame: Frame): void {
  const { left, top, width, palette, transparent } = frame;
  const indices = decompress(frame);
  const visible = Math.min(width, canvasWidth - left);
  rowOrder(frame).forEach((row, stored) => {
    const start = 3 * ((top + row) * canvasWidth + left);
    for (let column = 0; column < visible && start < canvas.length; column++) {
      const index = indices[stored * width + column];
      if (index === transparent) continue;
      if (3 * index >= palette.length) throw corrupt('GIF', 'a colour that is not in its palette');
      for (let channel = 0; channel < 3; channel++) canvas[start + 3 * column + channel] = palette[3 * index + channel];
    }
  });
}

function erase(canvas: Uint8Array, canvasWidth: number, { left, top, width, height }: Frame): void {
  for (let row = top; row < top + height; row++) {
    canvas.fill(0, 3 * (row * canvasWidth + left), 3 * (row * canvasWidth + Math.min(left + width, canvasWidth)));
  }
}

/** Up to `limit` frames as a viewer would show them, over black. */
export function readGif(file: Buffer, limit = Infinity): Pixels {
  const { width, height, frames } = parse(file);
  const wanted = frames.slice(0, limit);
  checkSize('GIF', height, width, wanted.length);
  const backdrop = new Uint8Array(3 * height * width);
  const samples = new Uint8Array(wanted.length * backdrop.length);
  wanted.forEach((frame, position) => {
    const canvas = samples.subarray(position * backdrop.length, (position + 1) * backdrop.length);
    if (position > 0) canvas.set(backdrop);
    paint(canvas, width, frame);
    if (frame.disposal !== RESTORE_AFTER) backdrop.set(canvas);
    if (frame.disposal === CLEAR_AFTER) erase(backdrop, width, frame);
  });
  return { frames: wanted.length, height, width, channels: 3, samples };
}
