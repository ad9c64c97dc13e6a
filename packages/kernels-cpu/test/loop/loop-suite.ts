import { denseStrides, sizeOf } from '@tensorloom/core';
import { afterEach, describe, expect, it } from 'vitest';
import { cpuBackend } from '../../src/index.ts';
import { Random, randomLoop } from './random-loop.ts';
import { firstDifference } from './reference.ts';
import { Sketch } from './sketch.ts';

const THREADS = cpuBackend.threads.get();
const LOOPS = Number(process.env.TENSORLOOM_RANDOM_LOOPS ?? 200);

const smallIntegers = (length, seed = 0) => Array.from({ length }, (_, i) => ((i * 7919 + seed) % 23) - 11);

/** `firstSeed` lets each instruction set see loops of its own. */
export function describeLoops(firstSeed) {
  afterEach(() => cpuBackend.threads.set(THREADS));

  describe('fused loops', () => {
    it.each([1, 2, 3, 5])(
      'match the reference on random programs with %i threads',
      (threads) => {
        cpuBackend.threads.set(threads);
        for (let i = 0; i < LOOPS / 4; i++) {
          const seed = firstSeed + 8 * i + threads;
          expect(firstDifference(randomLoop(seed)), `seed ${seed}`).toBeUndefined();
        }
      },
      600_000,
    );

    it.each([
      { rows: [6001], columns: [10] },
      { rows: [70], columns: [1000] },
      { batch: [3], rows: [9], columns: [2500] },
      { batch: [41], rows: [49], columns: [32] },
      { rows: [70_001] },
    ])('share the reduction of rows between threads in %j', (groups) => {
      cpuBackend.threads.set(2);
      const sketch = new Sketch(groups);
      const columns = sizeOf(sketch.columns);
      const strides = denseStrides(sketch.shape).map((stride) => (stride < columns ? stride : 0));
      const mean = sketch.load(smallIntegers(columns, 5), 'float32', { offset: 0, strides });
      const centred = sketch.apply('subtract', sketch.load(smallIntegers(sketch.size)), mean);
      sketch.reduceRows('sum', sketch.apply('multiply', centred, centred));
      sketch.reduceRows('max', centred);
      sketch.store(centred);
      expect(firstDifference(sketch)).toBeUndefined();
    });

    it.each([1, 3, 16])('share %i long rows between threads', (rows) => {
      cpuBackend.threads.set(2);
      const sketch = new Sketch({ rows: [rows], columns: [Math.ceil(100_000 / rows)] });
      const x = sketch.load(smallIntegers(sketch.size));
      sketch.storeRows(sketch.apply('divide', sketch.reduceColumns('sum', x), sketch.reduceColumns('min', x)));
      sketch.store(sketch.apply('negative', x), x);
      expect(firstDifference(sketch)).toBeUndefined();
    });

    it.each([
      [
        [300, 200],
        [1, 300],
      ],
      [
        [5, 3, 1100],
        [3300, 1, 3],
      ],
      [
        [5, 1100, 3],
        [3300, 1, 1100],
      ],
      [
        [5, 1100, 2],
        [2200, 1, 1100],
      ],
      [
        [37, 21, 45],
        [1, 37, 777],
      ],
    ])('transpose %j with strides %j', (columns, strides) => {
      const sketch = new Sketch({ columns });
      const positions = Array.from({ length: sketch.size }, (_, i) => i);
      sketch.store(sketch.load(positions, 'float32', { offset: 0, strides }));
      expect(firstDifference(sketch)).toBeUndefined();
    });

    it('reduce the rows of a transposed view along both axes', () => {
      const sketch = new Sketch({ rows: [37], columns: [1100] });
      const x = sketch.load(smallIntegers(sketch.size), 'float32', { offset: 0, strides: [1, 37] });
      const centred = sketch.apply('subtract', x, sketch.reduceColumns('sum', x));
      sketch.reduceRows('sum', centred);
      sketch.store(centred);
      expect(firstDifference(sketch)).toBeUndefined();
    });

    it('swap two variables in place', () => {
      const sketch = new Sketch({ columns: [5000] });
      const [a, b] = [1, 2].map((seed) => sketch.load(smallIntegers(5000, seed)));
      sketch.store(a, b);
      sketch.store(b, a);
      expect(sketch.run()).toEqual([smallIntegers(5000, 1), smallIntegers(5000, 2)]);
    });

    it.each([3, 10, 16, 100, 5000])('keep a NaN anywhere in a row of %i in its extremes', (columns) => {
      const at = [0, 1, columns >> 1, columns - 1, -1];
      const sketch = new Sketch({ rows: [at.length], columns: [columns] });
      const x = sketch.load(at.flatMap((nan) => Array.from({ length: columns }, (_, i) => (i === nan ? NaN : -i - 1))));
      for (const combine of ['max', 'min']) sketch.storeRows(sketch.reduceColumns(combine, x));
      expect(sketch.run()).toEqual([
        [NaN, NaN, NaN, NaN, -1],
        [NaN, NaN, NaN, NaN, -columns],
      ]);
    });

    it('reduce complex numbers', () => {
      const sketch = new Sketch({ rows: [2], columns: [2] });
      const z = sketch.load(
        [1, 2, 3, 4].map((real) => ({ real, imag: 1 })),
        'complex64',
      );
      sketch.reduceRows('sum', z);
      sketch.storeRows(sketch.reduceColumns('product', z));
      expect(sketch.run()).toEqual([
        [
          { real: 4, imag: 2 },
          { real: 6, imag: 2 },
        ],
        [
          { real: 1, imag: 3 },
          { real: 11, imag: 7 },
        ],
      ]);
    });

    it.each([{ columns: [1e8] }, { rows: [1e8], columns: [3] }])('sum 10^8 floats accurately in %j', (groups) => {
      const sketch = new Sketch(groups);
      const tenth = sketch.load([0.1], 'float32', { offset: 0, strides: sketch.shape.map(() => 0) });
      if (groups.rows) sketch.reduceRows('sum', tenth);
      else sketch.storeRows(sketch.reduceColumns('sum', tenth));
      expect(Math.abs(sketch.run()[0][0] / 1e7 - 1)).toBeLessThan(2e-6);
    });

    it('give the same sum every time, and for equal rows', () => {
      const random = new Random(1);
      const row = Array.from({ length: 11 }, () => random.next());
      const sketch = new Sketch({ rows: [6400], columns: [11] });
      const x = sketch.load(new Array(6400).fill(row).flat());
      sketch.storeRows(sketch.reduceColumns('sum', x));
      sketch.reduceRows('sum', x);
      const first = sketch.run();
      expect(new Set(first[0]).size).toBe(1);
      for (let i = 0; i < 10; i++) expect(sketch.run()[1]).toEqual(first[1]);
    });
  });
}
