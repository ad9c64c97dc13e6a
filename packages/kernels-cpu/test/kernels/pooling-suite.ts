import { describe, expect, it } from 'vitest';
import { expectSame, integers, operand, randomInteger, relativeError, runKernel } from './run-kernel.ts';
import { randomGeometry, slide } from './windows.ts';

/** Also gives, for each output element, the input elements in its window. */
function prepare({ channels, ...geometry }) {
  const { placement, output, windows } = slide(geometry);
  return {
    attrs: { ...placement, window: geometry.window },
    inputShape: [...geometry.input, channels],
    outputShape: [...output, channels],
    members: windows.flatMap((pairs) =>
      Array.from({ length: channels }, (_, channel) => pairs.map(([, pixel]) => pixel * channels + channel)),
    ),
  };
}

function checkMax(dtype, problem) {
  const { attrs, inputShape, outputShape, members } = prepare(problem);
  const [input, gradient] = [integers(dtype, inputShape), integers(dtype, outputShape)];
  const x = input.values;
  for (let at = 5; dtype.startsWith('float') && at < x.length; at += 13) x[at] = at % 2 ? NaN : -Infinity;
  const beats = (value, best) => !Number.isNaN(best) && !(value <= best);
  const winners = members.map((window) => window.reduce((best, at) => (beats(x[at], x[best]) ? at : best)));
  expectSame(
    runKernel('maxPool', attrs, [input], [gradient])[0],
    winners.map((at) => x[at]),
  );

  const spread = x.map(() => 0);
  winners.forEach((at, i) => (spread[at] += gradient.values[i]));
  expectSame(runKernel('maxPoolGradient', attrs, [input, gradient], [input])[0], spread);

  const values = integers(['uint8', 'float16', 'int64'][randomInteger(0, 2)], inputShape, 0, 200);
  const [picked] = runKernel('maxPoolSelect', attrs, [input, values], [{ ...values, shape: outputShape }]);
  expectSame(
    picked,
    winners.map((at) => values.values[at]),
  );
}

function checkAverage(dtype, problem) {
  const { attrs, inputShape, outputShape, members } = prepare(problem);
  const [input, gradient] = [integers(dtype, inputShape, 1, 9), integers(dtype, outputShape, 1, 9)];
  const tolerance = dtype === 'float32' ? 1e-6 : 1e-14;
  const means = members.map((window) => window.reduce((sum, at) => sum + input.values[at], 0) / window.length);
  expect(relativeError(runKernel('averagePool', attrs, [input], [gradient])[0], means)).toBeLessThan(tolerance);

  const spread = input.values.map(() => 0);
  members.forEach((window, i) => window.forEach((at) => (spread[at] += gradient.values[i] / window.length)));
  const [actual] = runKernel('averagePoolGradient', { ...attrs, inputShape }, [gradient], [input]);
  expect(relativeError(actual, spread)).toBeLessThan(tolerance);
}

const THREADED = [
  { input: [9, 23, 23], window: [2, 2], strides: 2, channels: 32 },
  { input: [1, 31, 30], window: [3, 3], strides: 2, pad: 1, channels: 70 },
  { input: [1, 60, 60], window: [2, 2], strides: 3, channels: 50 },
];

export function describePooling() {
  describe.each([
    ['maximum', 'float32', checkMax],
    ['maximum', 'float64', checkMax],
    ['maximum', 'int32', checkMax],
    ['maximum', 'int64', checkMax],
    ['average', 'float32', checkAverage],
    ['average', 'float64', checkAverage],
  ])('%s pooling in %s', (_, dtype, check) => {
    it('handles any small geometry', () => {
      for (let trial = 0; trial < 40; trial++) check(dtype, { ...randomGeometry(1), channels: randomInteger(1, 20) });
    });

    it.each(THREADED)('shares $input among threads', (problem) => check(dtype, problem));
  });

  it('gives a zero gradient to an image that is smaller than the window', () => {
    const { attrs, inputShape, outputShape } = prepare({ input: [1, 2], window: [3], channels: 2 });
    const input = integers('float32', inputShape);
    const [gradient] = runKernel('maxPoolGradient', attrs, [input, operand('float32', outputShape, [])], [input]);
    expect(gradient).toEqual([0, 0, 0, 0]);
  });
}
