import { createRequire } from 'node:module';
import { invalidArgument } from '@tensorloom/core';
import { withChannels, type Pixels } from './pixels.ts';

type Palette = number[][];

/** The part of gifenc that is used here. It has no declarations of its own. */
interface Gifenc {
  quantize(rgba: Uint8Array, colours: number): Palette;
  applyPalette(rgba: Uint8Array, palette: Palette): Uint8Array;
  GIFEncoder(): {
    writeFrame(indices: Uint8Array, width: number, height: number, options: { palette: Palette; delay: number }): void;
    finish(): void;
    bytes(): Uint8Array;
  };
}

const MAX_COLOURS = 256;
const MAX_EXTENT = 0xffff;

/** The frame's own colours and each pixel's place among them, unless there are too many for a palette. */
function exactPalette(rgba: Uint8Array): [Palette, Uint8Array] | undefined {
  const colours = new Uint32Array(rgba.buffer);
  const [places, indices] = [new Map<number, number>(), new Uint8Array(colours.length)];
  const palette: Palette = [];
  for (let pixel = 0; pixel < colours.length; pixel++) {
    if (!places.has(colours[pixel])) {
      if (palette.length === MAX_COLOURS) return undefined;
      places.set(colours[pixel], palette.push([...rgba.subarray(4 * pixel, 4 * pixel + 3)]) - 1);
    }
    indices[pixel] = places.get(colours[pixel]) as number;
  }
  return [palette, indices];
}

/** Each frame has a palette of its own, and is shown for `delay` milliseconds. */
export function writeGif(pixels: Pixels, delay: number): Uint8Array {
  const { frames = 1, height, width } = pixels;
  if (Math.max(height, width) > MAX_EXTENT) {
    throw invalidArgument(`a GIF may be at most ${MAX_EXTENT} pixels each way, got ${height} by ${width}.`);
  }
  const gifenc = createRequire(import.meta.url)('gifenc') as Gifenc;
  const quantized = (rgba: Uint8Array): [Palette, Uint8Array] => {
    const palette = gifenc.quantize(rgba, MAX_COLOURS);
    return [palette, gifenc.applyPalette(rgba, palette)];
  };
  const [{ samples }, encoder] = [withChannels(pixels, 4), gifenc.GIFEncoder()];
  const frameBytes = 4 * height * width;
  for (let frame = 0; frame < frames; frame++) {
    const rgba = new Uint8Array(samples.subarray(frame * frameBytes, (frame + 1) * frameBytes));
    const [palette, indices] = exactPalette(rgba) ?? quantized(rgba);
    encoder.writeFrame(indices, width, height, { palette, delay });
  }
  encoder.finish();
  return encoder.bytes();
}
