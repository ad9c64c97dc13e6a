import { describe, expect, it } from 'vitest';
import { expectSame, integers, operand, positionsOf, randomInteger, runKernel } from './run-kernel.ts';

const multiply = (rows, columns, weights, dense, height) =>
  runKernel(
    'sparseMatmul',
    { height },
    [rows, columns, weights, dense],
    [operand(dense.dtype, dense.shape.with(1, height))],
  )[0];

export function describeSparseMatmul() {
  describe('sparseMatmul', () => {
    it.each([1, 2, 3, 4, 7, 16, 35, 250])('multiplies rows of %d, with entries in any order', (inner) => {
      for (const [outer, width, height, count] of [
        [1, 5, 1, 4],
        [2, 3, 4, 0],
        [1, 40, 300, 900],
        [27, 20, 30, 70],
      ]) {
        for (const [dtype, index, sorted] of [
          ['float32', 'int32', true],
          ['float32', 'int64', false],
          ['float64', 'int32', false],
          ['float64', 'int64', true],
        ]) {
          const [rows, columns] = [height, width].map((extent) => integers(index, [count], 0, extent - 1));
          if (sorted) rows.values.sort((a, b) => a - b);
          const [weights, dense] = [integers(dtype, [count]), integers(dtype, [outer, width, inner])];
          const expected = new Array(outer * height * inner).fill(0);
          for (const [slice, entry] of positionsOf([outer, count])) {
            const [to, from] = [slice * height + rows.values[entry], slice * width + columns.values[entry]];
            for (let i = 0; i < inner; i++)
              expected[to * inner + i] += weights.values[entry] * dense.values[from * inner + i];
          }
          expectSame(multiply(rows, columns, weights, dense, height), expected);
        }
      }
    });

    it('refuses a row or a column out of range', () => {
      const [weights, dense] = [integers('float32', [1]), integers('float32', [1, 3, 2])];
      const at = (index) => operand('int32', [1], [index]);
      const bad = randomInteger(4, 1000);
      expect(() => multiply(at(bad), at(0), weights, dense, 4)).toThrow(`index must be in [0, 4), got ${bad}`);
      expect(() => multiply(at(0), at(-1), weights, dense, 4)).toThrow('index must be in [0, 3), got -1');
    });
  });
}
