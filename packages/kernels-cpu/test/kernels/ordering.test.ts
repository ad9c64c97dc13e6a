import { describe, expect, it } from 'vitest';
import { expectSame, integers, operand, positionsOf, runKernel } from './run-kernel.ts';

const DTYPES = ['float32', 'float64', 'int8', 'int32', 'int64', 'uint16', 'uint64'];

const AXIS_SHAPES = [
  [1, 1, 1],
  [3, 7, 1],
  [2, 5, 3],
  [40, 1001, 1],
  [1, 30, 1300],
];

/** The element offsets of each line along the middle axis. */
function linesOf([outer, n, inner]) {
  return positionsOf([outer, inner]).map(([o, j]) => Array.from({ length: n }, (_, i) => (o * n + i) * inner + j));
}

/** Values with many ties, and for floats NaN, infinities and both zeros. */
function awkward(dtype, shape) {
  const input = integers(dtype, shape, dtype.startsWith('u') ? 0 : -120, 120);
  const specials = [NaN, -0, Infinity, 0.5, -Infinity, NaN, -0.25];
  for (let at = 3; dtype.startsWith('float') && at < input.values.length; at += 1 + (at % 401)) {
    input.values[at] = specials[at % specials.length];
  }
  return input;
}

describe('scan', () => {
  const scanRow = (dtype, values, combine, options) => {
    const input = operand(dtype, [1, values.length, 1], values);
    return runKernel('scan', { combine, reverse: false, exclusive: false, ...options }, [input], [input])[0];
  };

  it.each([
    ['sum', 'float32', 0, (a, b) => a + b],
    ['sum', 'int64', 0, (a, b) => a + b],
    ['sum', 'int8', 0, (a, b) => ((a + b) << 24) >> 24],
    ['product', 'int32', 1, Math.imul],
    ['max', 'float64', -Infinity, Math.max],
    ['min', 'int16', 32767, Math.min],
  ])('takes the running %s of %s', (combine, dtype, identity, apply) => {
    for (const shape of AXIS_SHAPES) {
      const input = combine === 'max' ? awkward(dtype, shape) : integers(dtype, shape, -20, 30);
      for (const [reverse, exclusive] of positionsOf([2, 2]).map((flags) => flags.map(Boolean))) {
        const expected = [...input.values];
        for (const line of linesOf(shape)) {
          let total = identity;
          for (const at of reverse ? line.reverse() : line) {
            const next = apply(total, input.values[at]);
            expected[at] = exclusive ? total : next;
            total = next;
          }
        }
        expectSame(runKernel('scan', { combine, reverse, exclusive }, [input], [input])[0], expected);
      }
    }
  });

  it('does not drift along a long float32 axis', () => {
    expect(scanRow('float32', new Array(500_000).fill(0.1), 'sum').at(-1)).toBe(
      Math.fround(500_000 * Math.fround(0.1)),
    );
  });

  it('takes logSumExp without overflow', () => {
    const totals = scanRow('float64', [-Infinity, -Infinity, 1000, 1000, Infinity, Infinity, NaN, 0], 'logSumExp', {
      exclusive: true,
    });
    expect(totals).toEqual([-Infinity, -Infinity, -Infinity, 1000, 1000 + Math.LN2, Infinity, Infinity, NaN]);
  });

  it('takes complex numbers and bools', () => {
    const value = { real: 1, imag: 2 };
    expect(scanRow('complex64', [value, value], 'product')).toEqual([value, { real: -3, imag: 4 }]);
    expect(scanRow('bool', [true, false, true], 'min', { exclusive: true })).toEqual([true, true, false]);
  });
});

describe.each(['max', 'min'])('argExtreme of kind %s', (kind) => {
  it.each([...DTYPES, 'bool'])('finds the first extreme or NaN in %s', (dtype) => {
    const beats = (value, best) => !Number.isNaN(best) && !(kind === 'max' ? value <= best : value >= best);
    for (const shape of AXIS_SHAPES) {
      const input = awkward(dtype, shape);
      const expected = linesOf(shape).map((line) =>
        line.reduce((best, at, i) => (beats(input.values[at], input.values[line[best]]) ? i : best), 0),
      );
      const result = { dtype: 'int64', shape: [shape[0], shape[2]] };
      expectSame(runKernel('argExtreme', { kind }, [input], [result])[0], expected);
    }
  });
});

describe.each([false, true])('sort with descending %s', (descending) => {
  const sort = (input, count, options) => {
    const shape = [input.shape[0], count];
    return runKernel(
      'sort',
      { descending, count },
      [input],
      [
        { dtype: input.dtype, shape },
        { dtype: 'int32', shape },
      ],
      options,
    );
  };

  it.each(DTYPES)('is stable in %s', (dtype) => {
    const compare = (a, b) => Number.isNaN(a) - Number.isNaN(b) || (a > b) - (a < b);
    for (const [rows, n, count] of [
      [1, 1, 1],
      [3, 17, 17],
      [5, 40, 3],
      [9, 1500, 1500],
      [40, 1500, 10],
      [2, 1500, 400],
    ]) {
      const input = awkward(dtype, [rows, n]);
      const expected = linesOf([rows, n, 1]).flatMap((line) =>
        line.sort((a, b) => (descending ? -1 : 1) * compare(input.values[a], input.values[b])).slice(0, count),
      );
      const [values, positions] = sort(input, count);
      expectSame(
        positions,
        expected.map((at) => at % n),
      );
      expectSame(
        values,
        expected.map((at) => input.values[at]),
      );
    }
  });

  it('tells 64-bit integers apart', () => {
    const ascending = [-(2n ** 63n), -1n, 2n ** 63n - 2n, 2n ** 63n - 1n];
    const [values] = sort(
      operand(
        'int64',
        [1, 4],
        [3, 1, 0, 2].map((at) => ascending[at]),
      ),
      4,
      { exact: true },
    );
    expect(values).toEqual(descending ? ascending.reverse() : ascending);
  });
});

describe.each(['left', 'right'])('searchSorted on the %s', (side) => {
  it.each(DTYPES)('places values of %s', (dtype) => {
    for (const [rows, n, m, inOrder] of [
      [1, 3, 300, true],
      [1, 900, 4000, true],
      [2, 0, 3],
      [1, 1, 9],
      [3, 2, 9],
      [2, 37, 2500],
    ]) {
      const sortedRows = Array.from({ length: rows }, () => integers(dtype, [n], 1, 20).values.sort((a, b) => a - b));
      const values = integers(dtype, [rows, m], 0, 21);
      if (inOrder) values.values.sort((a, b) => a - b);
      const expected = values.values.map(
        (value, at) =>
          sortedRows[Math.floor(at / m)].filter((each) => (side === 'left' ? each < value : each <= value)).length,
      );
      const inputs = [operand(dtype, [rows, n], sortedRows.flat()), values];
      expectSame(runKernel('searchSorted', { side }, inputs, [{ dtype: 'int32', shape: [rows, m] }])[0], expected);
    }
  });
});
