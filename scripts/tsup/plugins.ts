import { resolve } from 'node:path';
import type { Options } from 'tsup';

type Plugin = NonNullable<Options['esbuildPlugins']>[number];

/** A package's `imports`. Each stands for namespaces that load at their first use. */
export type LazyImports = Record<string, { types: string }>;

export const THIRD_PARTY = /^(?!node:|@tensorloom\/)[@a-z]/;

/** The types of a lazy import re-export what it would load, so compiling them gives its eager form. */
export function eagerImports(imports: LazyImports): Plugin {
  return {
    name: 'eager-imports',
    setup(build) {
      build.onResolve({ filter: /^#/ }, ({ path }) => ({ path: resolve(imports[path].types) }));
    },
  };
}

/** Puts `sandbox-require.js`, which is in `folder`, in the place of `node:module`. */
export function sandboxRequire(folder: string): Plugin {
  return {
    name: 'sandbox-require',
    setup(build) {
      build.onResolve({ filter: /^node:module$/ }, ({ importer }) =>
        importer.startsWith(folder) ? undefined : { path: resolve(folder, 'sandbox-require.js') },
      );
    },
  };
}

/** Loads every library through `sandbox-require.js`. */
export function sandboxedLibraries(): Plugin {
  return {
    name: 'sandboxed-libraries',
    setup(build) {
      build.onResolve({ filter: /^[@a-z]/ }, ({ path, kind, namespace }) => {
        if (kind === 'entry-point' || !THIRD_PARTY.test(path)) return undefined;
        if (kind === 'dynamic-import') return { path, namespace: 'imported-library' };
        return { path, namespace: namespace === 'library' ? 'loaded-library' : 'library' };
      });
      // esbuild resolves a promise with this module, and so with what its `then` gives.
      build.onLoad({ filter: /^/, namespace: 'imported-library' }, ({ path }) => ({
        contents: `exports.then = (...settle) => require('node:module').importLibrary('${path}').then(...settle);`,
      }));
      // This step between gives a default import the meaning it has for either kind of library.
      build.onLoad({ filter: /^/, namespace: 'library' }, ({ path }) => ({
        contents: `export * from '${path}'; export { default } from '${path}';`,
      }));
      build.onLoad({ filter: /^/, namespace: 'loaded-library' }, ({ path }) => ({
        contents: `module.exports = require('node:module').loadLibrary('${path}');`,
      }));
    },
  };
}

/** Makes the entry give each of `names` as a namespace, so that several entries share one copy of their code. */
export function joinedEntries(names: string[]): Plugin {
  return {
    name: 'joined-entries',
    setup(build) {
      build.onResolve({ filter: /index\.ts$/ }, ({ path, kind }) =>
        kind === 'entry-point' ? { path, namespace: 'joined' } : undefined,
      );
      build.onLoad({ filter: /^/, namespace: 'joined' }, () => ({
        contents: names.map((name) => `export * as ${name} from './${name}.ts';`).join('\n'),
        resolveDir: resolve('src'),
      }));
    },
  };
}
