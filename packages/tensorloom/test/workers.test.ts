import { expect, test } from 'vitest';
import { runProgram } from './run-program.ts';

test('several workers compute at once, on tensors sent both ways', async () => {
  const expected = [1, 2, 3, 4].map((scale) => [200 * scale * scale, [`worker ${scale}`, 'é']]);
  expect(await runProgram('workers', 'several')).toEqual(expected);
}, 120_000);

test.each(['eager', 'offThread', 'onThread'])(
  'a worker that is terminated in mid-run takes nothing else down (%s)',
  async (job) => expect(await runProgram('workers', job)).toEqual([256, 800]),
  120_000,
);
