import { fileURLToPath } from 'node:url';
import { defineConfig, type Plugin } from 'vitest/config';

const packages = fileURLToPath(new URL('packages', import.meta.url));

/** Makes the packages that `tensorloom` loads lazily come from their sources too. */
const requireSources: Plugin = {
  name: 'require-sources',
  enforce: 'pre',
  transform(code, path) {
    if (!path.startsWith(`${packages}/tensorloom/src/`)) return undefined;
    return code.replace("'node:module'", JSON.stringify(`${packages}/tensorloom/test/source-require.ts`));
  },
};

// Tests run in forks of this program, so naming an emulated Node.js here runs them on another architecture.
if (process.env.TEST_NODE) process.execPath = process.env.TEST_NODE;

export default defineConfig({
  plugins: [requireSources],
  // Node 20 cannot parse `using`.
  esbuild: { target: 'node20' },
  resolve: {
    // Tests run on the sources, and may import any package without depending on it.
    alias: [
      { find: /^tensorloom$/, replacement: `${packages}/tensorloom/src/index.ts` },
      { find: /^@tensorloom\/([\w-]+)\/internal$/, replacement: `${packages}/$1/src/internal.ts` },
      { find: /^@tensorloom\/([\w-]+)$/, replacement: `${packages}/$1/src/index.ts` },
    ],
  },
  test: {
    include: ['{packages,examples,bench}/**/*.test.ts'],
    pool: 'forks',
    maxWorkers: '100%',
    testTimeout: 60_000,
    env: { TENSORLOOM_VERIFY: '1' },
  },
});
