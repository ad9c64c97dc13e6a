import { expect, test } from 'vitest';
import { runProgram } from './run-program.ts';

const measure = (scenario) => runProgram('memory', scenario);

test.each(['forget', 'keep'])(
  '100,000 tensors of 1 MB stay under 300 MB resident (%s)',
  async (scenario) => {
    expect((await measure(scenario)).resident).toBeLessThan(300);
  },
  300_000,
);

test("an eager tape loop stays under four times one step's live bytes", async () => {
  const { live, peak, resident } = await measure('train');
  expect(peak).toBeLessThan(4 * live);
  expect(resident).toBeLessThan(4 * live);
}, 300_000);

test('a loop that decodes and encodes 500 images of 1 MB stays under 500 MB resident', async () => {
  expect((await measure('decode')).resident).toBeLessThan(500);
}, 300_000);
