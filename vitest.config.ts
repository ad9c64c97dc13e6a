import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const packages = fileURLToPath(new URL('packages', import.meta.url));

export default defineConfig({
  // Node 20 cannot parse `using`.
  esbuild: { target: 'node20' },
  resolve: {
    // Tests run on the sources, and may import any package without depending on it.
    alias: [
      { find: /^tensorloom$/, replacement: `${packages}/tensorloom/src/index.ts` },
      { find: /^@tensorloom\/([\w-]+)$/, replacement: `${packages}/$1/src/index.ts` },
    ],
  },
  test: {
    include: ['{packages,examples,bench}/**/*.test.ts'],
    pool: 'forks',
    testTimeout: 60_000,
  },
});
