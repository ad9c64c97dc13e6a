import { afterEach, expect, test, vi } from 'vitest';

afterEach(() => vi.restoreAllMocks());

/** Runs an example for a few epochs. Gives the last thing that it logged. */
async function run(name, epochs) {
  vi.spyOn(process, 'argv', 'get').mockReturnValue(['node', name, '--epochs', String(epochs)]);
  const log = vi.spyOn(console, 'log').mockImplementation(() => undefined);
  vi.spyOn(process.stdout, 'write').mockImplementation(() => true);
  await import(`../${name}/train.ts`);
  return log.mock.lastCall[0];
}

const figuresIn = (line) => line.match(/\d\.\d+/g).map(Number);

test('the transformer writes text with words in it', async () => {
  const last = await run('text-generation', 1);
  expect([...last]).toHaveLength(300);
  expect(last.slice(48)).toMatch(/ [a-z]{2,6} /);
});

test('the tabular model ranks customers far better than chance', async () => {
  const [area] = figuresIn(await run('tabular', 2));
  expect(area).toBeGreaterThan(0.88);
});

test('the LSTM has under a third of the error of repeating the last value', async () => {
  const [error, naive] = figuresIn(await run('time-series', 2));
  expect(error).toBeLessThan(naive / 3);
});

test('the custom loop tells the spirals apart', async () => {
  const [accuracy] = figuresIn(await run('custom-loop', 10));
  expect(accuracy).toBeGreaterThan(0.95);
});
