import { denseStrides } from '@tensorloom/core';
import { describe, expect, it } from 'vitest';
import {
  expectSame,
  fractions,
  integers,
  offsetOf,
  operand,
  positionsOf,
  randomInteger,
  relativeError,
  runKernel,
} from './run-kernel.ts';

const swapLast = (list) => [...list.slice(0, -2), list.at(-1), list.at(-2)];

const transposed = (matrix) => ({ ...matrix, strides: swapLast(denseStrides(swapLast(matrix.shape))) });

function reference(a, b) {
  const [m, k, n] = [...a.shape.slice(-2), b.shape.at(-1)];
  const [aStrides, bStrides] = [a, b].map(({ strides, shape }) => strides ?? denseStrides(shape));
  const [aRow, aColumn, bRow, bColumn] = [...aStrides.slice(-2), ...bStrides.slice(-2)];
  return positionsOf(a.shape.slice(0, -2)).flatMap((batch) => {
    const [aStart, bStart] = [(a.offset ?? 0) + offsetOf(batch, aStrides), (b.offset ?? 0) + offsetOf(batch, bStrides)];
    return Array.from({ length: m * n }, (_, at) => {
      const [row, column] = [aStart + Math.floor(at / n) * aRow, bStart + (at % n) * bColumn];
      let sum = 0;
      for (let i = 0; i < k; i++) sum += a.values[row + i * aColumn] * b.values[column + i * bRow];
      return sum;
    });
  });
}

function multiply(a, b, options) {
  const result = { dtype: a.dtype, shape: [...a.shape.slice(0, -1), b.shape.at(-1)] };
  return runKernel('matmul', {}, [a, b], [result], options)[0];
}

const check = (a, b, options) => expectSame(multiply(a, b, options), reference(a, b));

function checkLayouts(dtype, batch, m, k, n) {
  const [a, b] = [integers(dtype, [...batch, m, k]), integers(dtype, [...batch, k, n])];
  for (const left of [a, transposed(a)]) {
    for (const right of [b, transposed(b)]) check(left, right, { threads: randomInteger(1, 4) });
  }
}

export function describeMatmul() {
  describe.each(['float32', 'float64'])('matmul in %s', (dtype) => {
    it('covers every tile height and column tail', () => {
      for (let m = 1; m <= 21; m++) {
        for (const n of [1, 3, 8, 16, 19, 32, 40, 48, 61, 64, 70]) checkLayouts(dtype, [], m, randomInteger(1, 20), n);
      }
    });

    it.each([
      ['large', 131, 530, 135],
      ['wide', 15, 300, 900],
      ['tall and skinny', 700, 130, 10],
      ['matrix by vector', 301, 1100, 1],
      ['vector by matrix', 1, 1100, 301],
      ['two-row', 2, 9000, 21],
      ['dot', 1, 100_003, 1],
      ['long', 5, 20_000, 7],
      ['outer', 300, 1, 301],
      ['empty', 5, 0, 7],
      ['empty by vector', 5, 0, 1],
    ])('computes a %s product', (_, m, k, n) => checkLayouts(dtype, [], m, k, n));

    it('computes batches of small and of large products', () => {
      checkLayouts(dtype, [5, 41], 7, 9, 5);
      checkLayouts(dtype, [5], 70, 65, 67);
    });

    it('broadcasts either operand over the batch', () => {
      const [a, b] = [integers(dtype, [2, 3, 5, 7]), integers(dtype, [2, 3, 7, 4])];
      check(a, { ...b, strides: [0, 0, 4, 1] });
      check(a, { ...b, strides: [28, 0, 4, 1] });
      check(transposed(a), { ...b, strides: [0, 0, 4, 1] });
      check({ ...a, strides: [0, 35, 7, 1] }, b);
      check({ ...a, shape: [2, 3, 1, 7], strides: [105, 35, 7, 1] }, { ...b, strides: [0, 0, 4, 1] });
    });

    it('takes gapped, zero and negative strides', () => {
      const memory = integers(dtype, [8000]);
      for (let trial = 0; trial < 200; trial++) {
        const [m, k, n] = [randomInteger(1, 20), randomInteger(1, 40), randomInteger(1, 40)];
        const stride = () => [-45, -1, 0, 1, 1, 2, 45][randomInteger(0, 6)];
        const view = (shape) => ({ ...memory, shape, offset: 4000, strides: [stride(), stride()] });
        check(view([m, k]), view([k, n]));
      }
    });

    it('rounds no worse than its dtype', () => {
      const [a, b] = [fractions(dtype, [130, 500]), fractions(dtype, [500, 130])];
      expect(relativeError(multiply(a, b), reference(a, b))).toBeLessThan(dtype === 'float32' ? 2e-6 : 1e-14);
    });

    it('keeps an infinity to its own row', () => {
      const [a, b] = [integers(dtype, [13, 5]), integers(dtype, [5, 19])];
      a.values[7] = Infinity;
      check(a, b);
    });
  });

  describe('matmul in other dtypes', () => {
    it.each(['int16', 'int32', 'int64', 'uint16', 'uint32', 'uint64'])('computes in %s', (dtype) => {
      checkLayouts(dtype, [2], 37, 50, 33);
      checkLayouts(dtype, [], 2, 0, 3);
    });

    it('wraps', () => {
      expect(multiply(operand('int8', [1, 2], [100, -3]), operand('int8', [2, 1], [2, 1]))).toEqual([-59]);
      expect(multiply(operand('uint16', [1, 1], [65535]), operand('uint16', [1, 1], [65535]))).toEqual([1]);
    });

    it.each(['complex64', 'complex128'])('computes in %s', (dtype) => {
      const parts = (shape) => [0, 1].map(() => transposed(integers('float64', shape)));
      const join = ([real, imag]) => ({
        ...real,
        dtype,
        values: real.values.map((value, i) => ({ real: value, imag: imag.values[i] })),
      });
      const [a, b] = [parts([2, 37, 50]), parts([2, 50, 33])];
      const [[rr, ri], [ir, ii]] = a.map((left) => b.map((right) => reference(left, right)));
      const product = multiply(join(a), join(b));
      expectSame(
        product.map(({ real }) => real),
        rr.map((value, i) => value - ii[i]),
      );
      expectSame(
        product.map(({ imag }) => imag),
        ri.map((value, i) => value + ir[i]),
      );
    });
  });
}
