// Builds the package in the working folder. Node.js always loads the one ES module, through require(esm) for CommonJS
// programs, so there is only ever one Tensor class. The other two builds are for tools that load modules themselves.
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { defineConfig, type Options } from 'tsup';
import {
  THIRD_PARTY,
  eagerImports,
  joinedEntries,
  sandboxRequire,
  sandboxedLibraries,
} from './scripts/tsup/plugins.ts';

const SHIMS = resolve('../../scripts/tsup');
const manifest = readFileSync('package.json', 'utf8');
const { name, imports = {} } = JSON.parse(manifest);
const entries = ['index', 'internal'].filter((entry) => existsSync(`src/${entry}.ts`));

function common(moduleUrl: string, plugins: Options['esbuildPlugins'] = []): Options {
  return {
    target: 'node20',
    tsconfig: 'tsconfig.build.json',
    removeNodeProtocol: false,
    esbuildPlugins: [sandboxRequire(SHIMS), ...plugins],
    inject: [`${SHIMS}/installed-location.js`],
    define: { 'import.meta.url': 'installedLocation.url', MODULE_URL: moduleUrl, PACKAGE_NAME: JSON.stringify(name) },
  };
}

const forNode: Options = {
  ...common('import.meta.url'),
  entry: ['src/{index,internal}.ts', 'src/cli/main.ts'],
  format: 'esm',
};

/** A bundler cannot follow a lazy import, and Node would then load a second copy of core for it. */
const forBundlers: Options = {
  ...common('import.meta.url', [eagerImports(imports)]),
  entry: { eager: 'src/index.ts' },
  format: 'esm',
  splitting: false,
};

/** Jest has no require(esm). */
const forSandboxes: Options = {
  ...common('undefined', [joinedEntries(entries), eagerImports(imports), sandboxedLibraries()]),
  entry: { entries: 'src/index.ts' },
  format: 'cjs',
  noExternal: [THIRD_PARTY],
  esbuildOptions(options) {
    options.supported = { 'dynamic-import': false };
  },
  async onSuccess() {
    writeFileSync('dist/import.cjs', 'module.exports = (name) => import(name);\n');
    for (const entry of entries) {
      // Where the ES module is already in use, tensorloom's lazy loader leaves it under this symbol.
      const loaded = `globalThis[Symbol.for('${entry === 'index' ? name : `${name}/${entry}`}')]`;
      writeFileSync(`dist/${entry}.cjs`, `module.exports = ${loaded} ?? require('./entries.cjs').${entry};\n`);
    }
  },
};

// The builds run together, so none of them may clean the folder.
rmSync('dist', { recursive: true, force: true });

export default defineConfig([
  forNode,
  ...(manifest.includes('./dist/eager.js') ? [forBundlers] : []),
  ...(manifest.includes('./dist/index.cjs') ? [forSandboxes] : []),
]);
