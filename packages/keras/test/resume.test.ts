import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, readdirSync, rmSync, watch } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import * as tf from 'tensorloom';
import { describe, expect, onTestFinished, test } from 'vitest';
import { train } from './resumable.js';

const PROGRAM = fileURLToPath(new URL('resumable-main.js', import.meta.url));

function newFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'resume-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

describe.each([
  ['tensors', 'epoch'],
  ['tensors', 2],
  ['dataset', 'epoch'],
  ['dataset', 2],
  ['endless', 2],
])('on %s, with a backup each %s', (source, saveFreq) => {
  test('a run that keeps failing ends as an unbroken one', async () => {
    const expected = await train(tf, { folder: newFolder(), source, saveFreq });
    const folder = newFolder();
    let [result, failures] = [undefined, 0];
    while (result === undefined) {
      let steps = 0;
      const saboteur = { onTrainBatchBegin: () => (++steps > 7 ? Promise.reject(new Error('power cut')) : undefined) };
      result = await train(tf, { folder, source, saveFreq, callbacks: [saboteur] }).catch((error) => {
        expect(error.message).toBe('power cut');
        failures++;
      });
    }
    expect(failures).toBeGreaterThan(2);
    expect(result).toEqual(expected);
  });
});

test('a process that is killed, during its saves too, ends as an unbroken one', { timeout: 120_000 }, async () => {
  const run = async (folder, killAtChange) => {
    const child = spawn(process.execPath, [PROGRAM, folder], { stdio: ['ignore', 'ignore', 'inherit'] });
    let changes = 0;
    // Each change in the folder is a step of some save.
    const watcher = watch(folder, () => ++changes === killAtChange && child.kill('SIGKILL'));
    const [code, signal] = await once(child, 'exit');
    watcher.close();
    return signal ?? code;
  };
  const [whole, broken] = [newFolder(), newFolder()];
  expect(await run(whole)).toBe(0);
  for (const change of [1, 6, 11, 16, 13]) expect(await run(broken, change)).toBe('SIGKILL');
  expect(await run(broken)).toBe(0);
  const result = (folder) => readFileSync(join(folder, 'result.json'), 'utf8');
  expect(result(broken)).toBe(result(whole));
  expect(readdirSync(broken).filter((name) => name.includes('backup'))).toEqual([]);
});

test('the backup of another model is refused, and kept', async () => {
  const folder = newFolder();
  const stop = { onEpochBegin: (epoch) => (epoch > 0 ? Promise.reject(new Error('stop')) : undefined) };
  await expect(train(tf, { folder, callbacks: [stop] })).rejects.toThrow('stop');
  await expect(train(tf, { folder, units: 3 })).rejects.toThrow(/training\.backup.*Delete it to start afresh/);
  expect(readdirSync(folder)).toContain('training.backup');
});
