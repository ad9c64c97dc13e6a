import { denseStrides, sizeOf } from '@tensorloom/core';
import { describe, expect, it } from 'vitest';
import { expectSame, integers, offsetOf, operand, positionsOf, randomInteger, runKernel } from './run-kernel.ts';

const ONE_OF_EACH_SIZE = ['uint8', 'bfloat16', 'float32', 'int64', 'complex128'];

const numbered = (dtype, shape) => integers(dtype, shape, 0, 200);
const realParts = (values) => values.map((value) => value.real ?? value);
const draw = (count, low, high) => Array.from({ length: count }, () => randomInteger(low, high));

describe.each(ONE_OF_EACH_SIZE)('pad of %s', (dtype) => {
  function check(shape, before, after, interior) {
    const padded = shape.map((size, i) => before[i] + size + Math.max(size - 1, 0) * interior[i] + after[i]);
    if (sizeOf(padded) === 0) return;
    const input = numbered(dtype, shape);
    const expected = new Array(sizeOf(padded)).fill(255);
    positionsOf(shape).forEach((position, at) => {
      const moved = position.map((place, i) => before[i] + place * (interior[i] + 1));
      expected[offsetOf(moved, denseStrides(padded))] = input.values[at];
    });
    const inputs = [input, operand(dtype, [], [255])];
    expectSame(
      realParts(runKernel('pad', { before, after, interior }, inputs, [{ dtype, shape: padded }])[0]),
      expected,
    );
  }

  it('handles any small shape, empty ones included', () => {
    for (let trial = 0; trial < 200; trial++) {
      const rank = trial % 5;
      const amounts = () => draw(rank, -2, 2).map((amount) => Math.max(amount, 0));
      check(draw(rank, 0, 4), amounts(), amounts(), amounts());
    }
  });

  it('handles large shapes', () => {
    check([1, 100, 90, 5], [0, 1, 2, 0], [0, 3, 1, 0], [0, 0, 0, 0]);
    check([2, 100, 90], [1, 0, 2], [0, 3, 1], [0, 1, 0]);
    check([50_000], [9000], [7], [0]);
    check([20_000], [3], [7], [2]);
    check([200, 200], [0, 0], [0, 0], [0, 0]);
  });
});

describe.each(ONE_OF_EACH_SIZE)('concat of %s', (dtype) => {
  it.each([
    [1, [3, 0, 2], 1],
    [7, [1, 1, 1], 1],
    [5, [0, 4, 3], 3],
    [9000, [1, 2, 4], 1],
    [2, [30_000, 1, 40_001], 1],
  ])('joins %i rows of %j by %i', (outer, sizes, inner) => {
    const inputs = sizes.map((size) => numbered(dtype, [outer, size, inner]));
    const row = (at) =>
      inputs.flatMap(({ values }, i) => values.slice(at * sizes[i] * inner, (at + 1) * sizes[i] * inner));
    const shape = [outer, sizes.reduce((sum, size) => sum + size), inner];
    const [joined] = runKernel('concat', { axis: 1 }, inputs, [{ dtype, shape }]);
    expectSame(realParts(joined), Array.from({ length: outer }, (_, at) => row(at)).flat());
  });
});

/** `[batch, outer, n, inner]`, then m. */
const INDEXED = [
  [1, 1, 5, 1, 9],
  [2, 3, 4, 3, 5],
  [1, 1, 100, 1, 60_000],
  [1, 1, 50, 130, 400],
  [3, 70, 9, 2, 120],
];

/** For each element of `[batch, outer, m, inner]`, the one of `[batch, outer, n, inner]` that it names, or else -1. */
function namedElements([batch, outer, n, inner, m], indices) {
  return positionsOf([batch, outer, m, inner]).map(([b, o, i, j]) => {
    const index = indices.values[b * m + i];
    return index < 0 ? -1 : ((b * outer + o) * n + index) * inner + j;
  });
}

describe('gather', () => {
  it.each(ONE_OF_EACH_SIZE)('picks rows of %s', (dtype) => {
    for (const sizes of INDEXED) {
      const [batch, outer, n, inner, m] = sizes;
      const source = numbered(dtype, [batch, outer, n, inner]);
      const indices = integers(m % 2 ? 'int32' : 'int64', [batch, m], 0, n - 1);
      const [picked] = runKernel('gather', {}, [source, indices], [{ dtype, shape: [batch, outer, m, inner] }]);
      expectSame(
        realParts(picked),
        namedElements(sizes, indices).map((at) => source.values[at]),
      );
    }
  });

  it.each([
    [10, 12],
    [10, -1],
    [10, 2 ** 32],
  ])('refuses, among %i rows, index %i', (n, index) => {
    const inputs = [numbered('float32', [1, 1, n, 1]), operand('int64', [1, 4], [0, 1, 2, index])];
    expect(() => runKernel('gather', {}, inputs, [{ dtype: 'float32', shape: [1, 1, 4, 1] }])).toThrow(
      expect.objectContaining({
        code: 'InvalidArgument',
        message: `Op: index must be in [0, ${n}), got ${index} at position 3.`,
      }),
    );
  });
});

describe('scatter', () => {
  const COMBINE = {
    replace: (_, update) => update,
    sum: (a, b) => a + b,
    product: (a, b) => a * b,
    max: Math.max,
    min: Math.min,
  };

  it.each(Object.keys(COMBINE))('applies %s in order', (combine) => {
    for (const sizes of [...INDEXED, [2, 2, 3, 2, 0]]) {
      const [batch, outer, n, inner, m] = sizes;
      const indices = integers(m % 2 ? 'int32' : 'int64', [batch, m], -1, n - 1);
      const targets = namedElements(sizes, indices);
      for (const dtype of ['float32', 'int16', 'int64']) {
        const base = integers(dtype, [batch, outer, n, inner]);
        const updates = integers(dtype, [batch, outer, m, inner], ...(combine === 'product' ? [-1, 1] : [-9, 9]));
        const expected = [...base.values];
        targets.forEach((at, i) => {
          if (at >= 0) expected[at] = COMBINE[combine](expected[at], updates.values[i]);
        });
        const options = { inPlace: dtype === 'int16' };
        expectSame(
          runKernel('scatter', { combine, skipNegative: true }, [base, indices, updates], [base], options)[0],
          expected,
        );
      }
    }
  });

  it.each(['replace', 'sum'])('shares a large result among threads to %s elements that are in order', (combine) => {
    const [base, updates] = [300_000, 60_000].map((count) => integers('float32', [1, 1, count, 1]));
    const indices = integers('int64', [1, 60_000], -2000, 299_999);
    indices.values.sort((a, b) => a - b);
    const expected = [...base.values];
    indices.values.forEach((at, i) => {
      if (at >= 0) expected[at] = COMBINE[combine](expected[at], updates.values[i]);
    });
    expectSame(runKernel('scatter', { combine, skipNegative: true }, [base, indices, updates], [base])[0], expected);
  });

  function scatterInto(dtype, combine, base, indices, updates) {
    const rows = (values) => operand(dtype, [1, 1, values.length, 1], values);
    const inputs = [rows(base), operand('int32', [1, indices.length], indices), rows(updates)];
    return runKernel('scatter', { combine, skipNegative: false }, inputs, [inputs[0]])[0];
  }

  it('keeps NaN, multiplies complex numbers and takes any and all of bools', () => {
    expect(scatterInto('float64', 'max', [NaN, 1], [0, 1, 1], [5, NaN, 7])).toEqual([NaN, NaN]);
    expect(scatterInto('complex64', 'product', [{ real: 1, imag: 2 }], [0], [{ real: 3, imag: 4 }])).toEqual([
      { real: -5, imag: 10 },
    ]);
    expect(scatterInto('bool', 'max', [false, true], [0, 1], [true, false])).toEqual([true, true]);
    expect(scatterInto('bool', 'min', [false, true], [0, 1], [true, false])).toEqual([false, false]);
  });

  it('refuses a bad index', () => {
    expect(() => scatterInto('float32', 'sum', [0, 0], [1, -1], [1, 1])).toThrow('in [0, 2), got -1 at position 1.');
    expect(() => scatterInto('float32', 'sum', [0, 0], [2], [1])).toThrow('in [0, 2), got 2 at position 0.');
  });
});

describe('check', () => {
  const check = (values) =>
    runKernel('check', { message: 'x must be positive.' }, [operand('bool', [values.length], values)], []);

  it('passes when no element is false', () => {
    expect(check([true, true])).toEqual([]);
    expect(check([])).toEqual([]);
  });

  it('throws its message otherwise', () => expect(() => check([true, false])).toThrow('Op: x must be positive.'));
});
