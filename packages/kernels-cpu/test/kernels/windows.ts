import { denseStrides, sizeOf } from '@tensorloom/core';
import { offsetOf, positionsOf, randomInteger } from './run-kernel.ts';

/**
 * Slides a window over images of `input` = `[batch, ...spatial]` pixels. Gives the step's placement attrs, the output's
 * `[batch, ...spatial]`, and for each output pixel its `[tap, input pixel]` pairs that are not padding.
 */
export function slide({ input, window, ...given }) {
  const perAxis = (value) => (Array.isArray(value) ? value : window.map(() => value));
  const strides = perAxis(given.strides ?? 1);
  const dilations = perAxis(given.dilations ?? 1);
  const padBefore = perAxis(given.padBefore ?? given.pad ?? 0);
  const padAfter = perAxis(given.padAfter ?? given.pad ?? 0);
  const [batch, ...spatial] = input;
  const room = spatial.map((size, i) => size + padBefore[i] + padAfter[i] - (window[i] - 1) * dilations[i] - 1);
  const output = [batch, ...room.map((size, i) => Math.max(Math.floor(size / strides[i]) + 1, 0))];
  const taps = positionsOf(window);
  const pixelStrides = denseStrides(input);
  const windows = positionsOf(output).map(([image, ...at]) =>
    taps.flatMap((tap, index) => {
      const source = at.map((place, i) => place * strides[i] + tap[i] * dilations[i] - padBefore[i]);
      const inside = source.every((place, i) => place >= 0 && place < spatial[i]);
      return inside ? [[index, offsetOf([image, ...source], pixelStrides)]] : [];
    }),
  );
  return { placement: { strides, padBefore, padAfter }, dilations, output, windows };
}

/** A small geometry of 1 to 3 dimensions with at least one output. Padding is narrower than the window. */
export function randomGeometry(mostDilation) {
  const rank = randomInteger(1, 3);
  const draw = (low, high) => Array.from({ length: rank }, () => randomInteger(low, high));
  const window = draw(1, rank === 3 ? 3 : 4);
  const geometry = {
    input: [randomInteger(1, 3), ...draw(1, [30, 10, 5][rank - 1])],
    window,
    strides: draw(1, 3),
    dilations: draw(1, mostDilation),
    padBefore: window.map((size) => randomInteger(0, size - 1)),
    padAfter: window.map((size) => randomInteger(0, size - 1)),
  };
  return sizeOf(slide(geometry).output) > 0 ? geometry : randomGeometry(mostDilation);
}
