// Runs this package's tests, and the suites of others, with a GPU as the default device.
import { join } from 'node:path';
import { defineConfig } from 'vitest/config';
import base from '../../../../vitest.config.ts';

const root = join(import.meta.dirname, '../../../..');

/** The CPU's kernel suites compare with plain references, so they serve any backend. */
const gpuForCpu = {
  name: 'gpu-for-cpu',
  enforce: 'pre',
  resolveId(source, importer) {
    const isSubject =
      importer?.includes('/kernels-cpu/test/') && source.endsWith('/src/index.ts') && source.startsWith('.');
    return isSubject ? join(import.meta.dirname, 'gpu-for-cpu.ts') : undefined;
  },
};

export default defineConfig({
  ...base,
  root,
  plugins: [gpuForCpu, ...base.plugins],
  test: {
    ...base.test,
    testTimeout: 300_000,
    setupFiles: [join(import.meta.dirname, 'setup.ts')],
    include: process.env.SUITES?.split(' ') ?? [
      'packages/kernels-cuda/test/**/*.test.ts',
      'packages/kernels-cuda/test/suites/*.suite.ts',
      'packages/ops/test/conformance/conformance.test.ts',
      'packages/kernels-cpu/test/kernels/{hashing,movement,ordering,selection}.test.ts',
    ],
  },
});
