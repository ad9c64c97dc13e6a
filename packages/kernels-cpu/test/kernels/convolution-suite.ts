import { describe, expect, it } from 'vitest';
import { expectSame, fractions, integers, randomInteger, relativeError, runKernel } from './run-kernel.ts';
import { randomGeometry, slide } from './windows.ts';

/** The output, the input's gradient and the filter's gradient. */
function reference(windows, groups, input, filter, gradient) {
  const [depth, outputs] = filter.shape.slice(-2);
  const [x, w, dy] = [input, filter, gradient].map(({ values }) => Float64Array.from(values));
  const [y, dx, dw] = [dy, x, w].map(({ length }) => new Float64Array(length));
  const width = outputs / groups;
  windows.forEach((pairs, pixel) => {
    for (const [tap, source] of pairs) {
      for (let channel = 0; channel < groups * depth; channel++) {
        const first = Math.floor(channel / depth) * width;
        const xAt = source * groups * depth + channel;
        const wRow = (tap * depth + (channel % depth)) * outputs;
        for (let column = first; column < first + width; column++) {
          y[pixel * outputs + column] += x[xAt] * w[wRow + column];
          dx[xAt] += dy[pixel * outputs + column] * w[wRow + column];
          dw[wRow + column] += x[xAt] * dy[pixel * outputs + column];
        }
      }
    }
  });
  return [y, dx, dw];
}

/** Compares each pass that has a result with the reference, in each dtype. */
function check(problem, { fill = integers, compare = expectSame, dtypes = ['float32', 'float64'] } = {}) {
  const { channels, groups = 1 } = problem;
  const { placement, dilations, output, windows } = slide(problem);
  const shapes = [
    [...problem.input, channels[0]],
    [...problem.window, channels[0] / groups, channels[1]],
    [...output, channels[1]],
  ];
  const operands = shapes.map((shape) => fill('float32', shape));
  const expected = reference(windows, groups, ...operands);
  const attrs = { ...placement, dilations, groups };
  for (const dtype of dtypes) {
    const [x, w, dy] = operands.map((each) => ({ ...each, dtype }));
    const passes = [
      ['convolution', attrs, [x, w], [dy]],
      ['convolutionInputGradient', { ...attrs, inputShape: x.shape }, [dy, w], [x]],
      ['convolutionFilterGradient', { ...attrs, filterShape: w.shape }, [x, dy], [w]],
    ];
    passes.forEach((pass, i) => {
      if (expected[i].length > 0) compare(runKernel(...pass, { threads: randomInteger(1, 4) })[0], expected[i]);
    });
  }
}

const WINOGRAD = { input: [3, 9, 11], window: [3, 3], pad: 1, channels: [32, 48] };

const PROBLEMS = {
  'one input channel': { input: [5, 28, 28], window: [3, 3], channels: [1, 32] },
  'three input channels': { input: [2, 45, 45], window: [7, 7], strides: 2, pad: 3, channels: [3, 32] },
  'three channels of one large image': { input: [1, 70, 60], window: [3, 3], pad: 1, channels: [3, 16] },
  'a long signal': { input: [1, 5000], window: [5], dilations: 2, pad: 4, channels: [6, 7] },
  'a pointwise filter': { input: [2, 15, 15], window: [1, 1], channels: [70, 37] },
  'a strided pointwise filter': { input: [2, 16, 15], window: [1, 1], strides: 2, channels: [16, 32] },
  'a filter of several slabs': { input: [1, 4, 4], window: [3, 3], pad: 1, channels: [200, 210] },
  'windows that hold only padding': { input: [2, 4, 5], window: [2, 2], pad: 4, channels: [5, 6] },
  'depthwise channels': { input: [2, 19, 20], window: [3, 3], pad: 1, channels: [70, 70], groups: 70 },
  'a depthwise multiplier': { input: [2, 9, 9], window: [3, 3], strides: 2, channels: [6, 18], groups: 6 },
  'enough work for oneDNN': {
    input: [2, 17, 18],
    window: [5, 3],
    padBefore: [2, 0],
    padAfter: [1, 2],
    channels: [33, 40],
  },
  'enough work in one dimension': { input: [3, 500], window: [4], dilations: 3, pad: 2, channels: [40, 40] },
  'enough work in three': { input: [2, 6, 7, 8], window: [3, 2, 3], pad: 1, channels: [24, 32] },
  'enough work in groups': { input: [4, 30, 31], window: [3, 3], strides: 2, pad: 1, channels: [64, 96], groups: 4 },
  "Winograd's method on odd images": WINOGRAD,
  "Winograd's method over many chunks": { input: [3, 40, 38], window: [3, 3], channels: [16, 16] },
  "Winograd's method with uneven padding": { ...WINOGRAD, padBefore: [3, 0], padAfter: [0, 4] },
  "Winograd's method over several slabs": { input: [1, 12, 12], window: [3, 3], pad: 1, channels: [144, 112] },
  'an empty batch': { input: [0, 5, 5], window: [3, 3], channels: [2, 3] },
  'no input channels': { input: [2, 5, 5], window: [3, 3], channels: [0, 3] },
  'no outputs': { input: [2, 2, 5], window: [3, 3], channels: [2, 3] },
  'an image that is all padding': { input: [2, 0, 5], window: [1, 3], pad: 1, channels: [2, 3] },
};

export function describeConvolution() {
  describe('convolution and its gradients', () => {
    it.each(Object.keys(PROBLEMS))('handle %s', (name) => check(PROBLEMS[name]));

    it('handle any small geometry', () => {
      for (let trial = 0; trial < 150; trial++) {
        const groups = [1, 1, 2, 19][randomInteger(0, 3)];
        const channels = [0, 1].map(() => groups * (groups > 2 ? 1 : randomInteger(1, trial % 2 ? 4 : 20)));
        check({ ...randomGeometry(2), channels, groups });
      }
    });

    it("round no worse than float32 by Winograd's method", () => {
      const compare = (actual, expected) => expect(relativeError(actual, expected)).toBeLessThan(2e-6);
      check(WINOGRAD, { fill: fractions, compare, dtypes: ['float32'] });
    });

    it.each([Infinity, NaN])('spread %s only to the results that it is part of', (special) => {
      const fill = (dtype, shape) => {
        const filled = integers(dtype, shape, 1, 3);
        filled.values[100] = special;
        return filled;
      };
      check(WINOGRAD, { fill });
    });
  });
}
