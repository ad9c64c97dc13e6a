import { join } from 'node:path';
import { execaNode } from 'execa';
import { expect, test } from 'vitest';

async function measure(scenario) {
  const program = join(import.meta.dirname, 'programs/memory.ts');
  // This configuration maps no package to its source, so the program runs on the built ones, as a user's would.
  const env = { TSX_TSCONFIG_PATH: join(import.meta.dirname, '../../../tsconfig.base.json') };
  const { stdout } = await execaNode(program, [scenario], { nodeOptions: ['--import', 'tsx/esm'], env });
  return JSON.parse(stdout);
}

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
