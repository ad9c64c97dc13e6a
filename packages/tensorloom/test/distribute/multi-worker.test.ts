import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execaNode } from 'execa';
import { beforeAll, describe, expect, test } from 'vitest';
import { MODES_OF_TWO, expectSameOutcome, expectSameOutcomes } from './expectations.ts';
import { WORKER, hasMpi, launch, newFolder } from './jobs.ts';
import { trainAll } from './programs/trainings.js';

const PACKAGE = join(import.meta.dirname, '../..');
const IN_NAMESPACES = ['unshare', '--map-root-user', '--net'];
const succeeds = ([program, ...args]) => spawnSync(program, args).status === 0;
const hasNamespaces = succeeds([...IN_NAMESPACES, ...'ip link add near type veth peer name far'.split(' ')]);
const isOpenMpi = /Open MPI/.test(spawnSync('mpirun', ['--version']).stdout);

test('without MPI, asking for workers says what to install', async () => {
  const env = { TENSORLOOM_MPI_LIBRARY: join(newFolder(), 'libmpi.so') };
  await expect(execaNode(WORKER, { env, nodeOptions: [] })).rejects.toThrow(/Install Open MPI or MPICH/);
});

describe.skipIf(!hasMpi)('under mpirun', { timeout: 180_000 }, () => {
  let alone;
  beforeAll(async () => (alone = await trainAll(1)), 120_000);

  function expectAsAlone(results) {
    expectSameOutcomes(results[0].outcomes, alone);
    for (const { outcomes } of results) expect(outcomes).toEqual(results[0].outcomes);
  }

  test('two ranks train as one process does, and keep to the modes of variables', async () => {
    const results = (await launch('train')).results();
    expectAsAlone(results);
    for (const { modes } of results) expect(modes).toEqual(MODES_OF_TWO);
    expect(results[0].draws).not.toEqual(results[1].draws);
  });

  test('so do four', async () => {
    expectAsAlone((await launch('train', { ranks: 4 })).results());
  });

  test.skipIf(!hasNamespaces || !isOpenMpi)('so do two in separate network namespaces, over TCP', async () => {
    const command = [...IN_NAMESPACES, join(import.meta.dirname, 'programs/namespaces.sh')];
    const results = (await launch('train', { command })).results();
    expect(results[0].network).not.toBe(results[1].network);
    expectAsAlone(results);
  });

  test('a killed rank ends the job, a relaunch resumes it, and only the chief writes', async () => {
    const folder = newFolder();
    const killed = await launch('killed', { folder });
    expect(killed).toMatchObject({ failed: true, output: expect.stringMatching(/signal 9|Killed/) });
    expect(readdirSync(join(folder, 'files-0/backup'))).toContain('training.backup');

    const resumed = await launch('resumed', { folder });
    expectSameOutcome(resumed.results()[0], Object.values(alone)[0]);
    expect(resumed.results()[1]).toEqual(resumed.results()[0]);
    expect(resumed.output.match(/Epoch \d/g)).toEqual(['Epoch 2', 'Epoch 3']);
    expect(readdirSync(join(folder, 'files-0')).sort()).toEqual(['backup', 'events', 'log.csv', 'model.keras']);
    expect(existsSync(join(folder, 'files-1'))).toBe(false);
  });

  test('the example in the manual trains and saves', async () => {
    const folder = newFolder();
    const [, example] = /^```js\n([^]*?)^```/m.exec(readFileSync(join(PACKAGE, '../../docs/distributed.md'), 'utf8'));
    writeFileSync(join(folder, 'train.mjs'), example.replace("'tensorloom'", `'${PACKAGE}/dist/index.js'`));
    const { output } = await launch('', { folder, script: 'train.mjs' });
    expect(output).toMatch(/Epoch 5\/5 .* accuracy: 0\.[789]/);
    expect(readdirSync(folder)).toContain('model.keras');
  });

  test.each([
    ['otherShapes', /'bias'.*same shapes, got rank 0 at .*float32\[3\], and rank 1 at .*float32\[4\]/],
    ['leavesEarly', /rank 0 at the sum of float32\[\], and rank 1 at the end of its program/],
    ['stalled', /every worker must answer within 1 s/],
  ])('%s ends the job with its cause', async (scenario, message) => {
    expect(await launch(scenario)).toMatchObject({ failed: true, output: expect.stringMatching(message) });
  });
});
