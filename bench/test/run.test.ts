import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { runOnce, schedule } from '../src/run.ts';

function fakePython(script) {
  const folder = mkdtempSync(join(tmpdir(), 'bench-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const path = join(folder, 'python');
  writeFileSync(path, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return path;
}

test('each round starts with the next contestant', () => {
  const order = schedule(['mlp'], ['tf', 'jax'], 2).map(({ peer }) => peer);
  expect(order).toEqual(['tensorloom', 'tf', 'jax', 'tf', 'jax', 'tensorloom']);
});

test('finds the measurement among other output', async () => {
  const python = fakePython(`echo loading; printf '{"peer": "%s", "workload": "%s", "medianMs": 1.5}\\n' "$2" "$3"`);
  expect(await runOnce('tf', 'cnn', { python })).toEqual({
    status: 'timed',
    peer: 'tf',
    workload: 'cnn',
    medianMs: 1.5,
  });
});

test('unsets the variables that would slow the peers', async () => {
  vi.stubEnv('OPENBLAS_CORETYPE', 'Haswell');
  vi.stubEnv('OPENBLAS_L2_SIZE', '1');
  onTestFinished(() => void vi.unstubAllEnvs());
  const python = fakePython('test -z "${OPENBLAS_CORETYPE+set}${OPENBLAS_L2_SIZE+set}"');
  expect(await runOnce('tf', 'cnn', { python })).toMatchObject({ status: 'skipped' });
});

test('reports why a peer failed', async () => {
  const python = fakePython('echo "No module named jax" >&2; exit 1');
  expect(await runOnce('jax', 'mlp', { python })).toMatchObject({
    reason: expect.stringContaining('No module named jax'),
  });
  expect(await runOnce('jax', 'mlp', { python: `${python}-absent` })).toMatchObject({
    reason: expect.stringContaining('ENOENT'),
  });
});
