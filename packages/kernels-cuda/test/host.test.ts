// What needs neither a GPU nor anything of NVIDIA's.
import { mkdirSync, mkdtempSync, readdirSync, rmSync, truncateSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { afterEach, beforeEach, describe, expect, it } from 'vitest';
import { elementwisePlan, ELEMENTWISE_TUNING } from '../src/loops/elementwise-plan.ts';
import { searchPath } from '../src/nvidia/search.ts';
import { actionsOf } from '../src/program/program.ts';
import { translate } from '../src/program/translate.ts';
import { DiskCache } from '../src/runtime/disk-cache.ts';
import { readSettings } from '../src/runtime/settings.ts';

let folder;
beforeEach(() => (folder = mkdtempSync(join(tmpdir(), 'tensorloom-cuda-'))));
afterEach(() => rmSync(folder, { recursive: true }));

it.skipIf(process.platform !== 'linux' || process.env.TEST_NODE)(
  'imports quietly with no driver, and says so when a GPU is asked for',
  async () => {
    const program = `
    import { device, listDevices } from '@tensorloom/core';
    await import('./packages/kernels-cuda/src/index.ts');
    try {
      device('GPU:0', () => {});
    } catch ({ code, message }) {
      console.log(JSON.stringify([listDevices(), code, message]));
    }`;
    const { all } = await execa(process.execPath, ['--import', 'tsx/esm', '--input-type=module', '--eval', program], {
      cwd: join(import.meta.dirname, '../../..'),
      env: { TENSORLOOM_CUDA_PATH: folder, TSX_TSCONFIG_PATH: 'tsconfig.json' },
      all: true,
    });
    const message = expect.stringMatching(
      /^device: 'GPU:0' cannot be used: the GPU needs the NVIDIA driver, but libcuda.so.1 did not load/,
    );
    expect(JSON.parse(all)).toEqual([['CPU:0'], 'FailedPrecondition', message]);
  },
);

describe('the search for libraries', () => {
  it("finds NVIDIA's wheels beside a Python on the PATH", () => {
    const wheel = join(folder, 'lib/python3.12/site-packages/nvidia/cu13/lib');
    for (const made of [wheel, join(folder, 'bin')]) mkdirSync(made, { recursive: true });
    writeFileSync(join(folder, 'bin/python3'), '');
    expect(searchPath({ PATH: join(folder, 'bin') }).folders[0]).toBe(wheel);
  });

  it('looks nowhere else once it is given folders', () => {
    expect(searchPath({ TENSORLOOM_CUDA_PATH: '/a:/b', CUDA_HOME: folder })).toEqual({
      folders: ['/a', '/b'],
      system: false,
    });
  });
});

it('reads its settings, and refuses bad ones', () => {
  expect(readSettings({ TENSORLOOM_CUDA_MEMORY: '1.5GB', TENSORLOOM_CUDA_CACHE: 'off' })).toEqual({
    memoryLimit: 3 << 29,
    cacheFolder: undefined,
    graphs: true,
    pooling: true,
  });
  expect(() => readSettings({ TENSORLOOM_CUDA_MEMORY: 'half' })).toThrow(/a size such as 512MB or 8GB, got 'half'/);
  expect(() => readSettings({ TENSORLOOM_CUDA_GRAPHS: 'no' })).toThrow(/must be 0 or 1/);
});

describe('the disk cache', () => {
  const image = Uint8Array.from({ length: 100 }, (_, i) => i);

  it('gives back what was written, and nothing for a damaged entry', () => {
    new DiskCache(folder).write('key', image);
    expect([new DiskCache(folder).read('key'), new DiskCache(folder).read('other')]).toEqual([image, undefined]);
    truncateSync(join(folder, readdirSync(folder)[0]), 90);
    expect(new DiskCache(folder).read('key')).toBeUndefined();
  });

  it('drops its oldest entries past its limit, and no other file', () => {
    const cache = new DiskCache(folder, 300);
    writeFileSync(join(folder, 'notes'), image);
    cache.write('old', image);
    for (const name of readdirSync(folder)) utimesSync(join(folder, name), 1, 1);
    for (const key of ['a', 'b']) cache.write(key, image);
    expect(['old', 'a', 'b'].map((key) => cache.read(key))).toEqual([undefined, image, image]);
    expect(readdirSync(folder)).toContain('notes');
  });

  it('only misses if its folder cannot be made', () => {
    writeFileSync(join(folder, 'file'), '');
    const cache = new DiskCache(join(folder, 'file', 'cache'));
    cache.write('key', image);
    expect(cache.read('key')).toBeUndefined();
  });
});

describe('generated kernels', () => {
  const operand = { dtype: 'float32', repeated: false };
  const addition = (size) =>
    elementwisePlan({ label: 'Add', fn: 'add', operands: [operand, operand], result: 'float32' }, size);
  const codeOf = (size, tuning) => actionsOf(translate(addition(size), tuning).steps.flat())[0].code;

  it('are shared by all small sizes, and by all eager ones of one alignment', () => {
    expect(codeOf(7).name).toBe(codeOf(1000).name);
    expect(codeOf(1 << 20, ELEMENTWISE_TUNING).name).toBe(codeOf(3 << 20, ELEMENTWISE_TUNING).name);
  });

  it('move 16 bytes at a time, and count in 64 bits only when they must', () => {
    expect(codeOf(1 << 20).definition).toMatch(/Index = u32[^]*Pack<float, 4>/);
    expect(codeOf(2 ** 32).definition).toContain('Index = u64');
  });
});
