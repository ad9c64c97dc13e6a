import { describe, expect, it } from 'vitest';
import { expectSame, integers, operand, positionsOf, randomInteger, runKernel } from './run-kernel.ts';

describe('gatherRuns', () => {
  const vector = (dtype, values) => operand(dtype, [values.length], values);
  const gatherRuns = (source, starts, advances, splits, count = splits.at(-1)) =>
    runKernel(
      'gatherRuns',
      { count },
      [source, vector('int64', starts), vector('bool', advances), vector('int64', splits)],
      [operand(source.dtype, [count, source.shape[1]])],
    )[0];

  it.each([
    ['uint8', 1],
    ['uint8', 3],
    ['float32', 1],
    ['float32', 5],
    ['int64', 1],
    ['float64', 40],
  ])('copies and repeats rows of %s by %d', (dtype, inner) => {
    const source = integers(dtype, [400, inner], 0, 100);
    for (const longest of [2, 50, 400]) {
      const [starts, advances, splits, rows] = [[], [], [0], []];
      while (rows.length * inner < 70_000) {
        const [length, advance] = [randomInteger(0, longest), randomInteger(0, 1)];
        const start = length === 0 ? -5 : randomInteger(0, advance ? 400 - length : 399);
        for (let i = 0; i < length; i++) rows.push(start + advance * i);
        starts.push(start);
        advances.push(advance === 1);
        splits.push(rows.length);
      }
      const expected = rows.flatMap((row) => source.values.slice(row * inner, (row + 1) * inner));
      expectSame(gatherRuns(source, starts, advances, splits), expected);
    }
  });

  it('refuses runs that leave the source, and splits that do not fit', () => {
    const source = integers('float32', [4, 1]);
    expect(() => gatherRuns(source, [2], [true], [0, 3])).toThrow('a run must lie in [0, 4), got one of 3 from 2.');
    for (const start of [-1, 4]) expect(() => gatherRuns(source, [start], [false], [0, 3])).toThrow('a run must lie');
    for (const splits of [
      [1, 2, 3],
      [0, 4, 3],
      [0, 1, 2],
    ]) {
      expect(() => gatherRuns(source, [0, 0], [false, false], splits, 3)).toThrow('must rise from 0 to the 3 values');
    }
  });
});

describe('nonzero', () => {
  const nonzero = (mask, count) =>
    runKernel('nonzero', { count }, [mask], [operand('int64', [count, mask.shape.length])])[0];

  it.each([[[5]], [[30_001]], [[130, 257]], [[9000, 1]], [[7, 1, 60, 50, 2]]])('lists the ones of %j', (shape) => {
    const positions = positionsOf(shape);
    for (const rarity of [0, 2, 500]) {
      const flags = positions.map((_, i) => i === 3 || randomInteger(0, rarity) === 0);
      const expected = positions.filter((_, i) => flags[i]);
      expectSame(nonzero(operand('bool', shape, flags), expected.length), expected.flat());
    }
  });

  it('refuses a wrong count', () => {
    expect(() => nonzero(operand('bool', [3], [true, true, false]), 1)).toThrow('must have 1 true elements, got 2.');
  });
});
