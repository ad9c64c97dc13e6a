// Takes the place of `node:module` in every build. The `require` of a sandbox such as Jest's cannot load an ES
// module, so Node's own loads the libraries that have no other form.
import { createRequire as createSandboxRequire } from 'node:module';
import { runInThisContext } from 'node:vm';

export * from 'node:module';

const nodeRequire = (origin) => runInThisContext('process').getBuiltinModule('node:module').createRequire(origin);

export function createRequire(origin) {
  const sandboxed = createSandboxRequire(origin);
  const require = (name) => {
    try {
      return sandboxed(name);
    } catch (error) {
      const needsEsm = error.name === 'SyntaxError' || /^(ERR_REQUIRE_|ERR_PACKAGE_PATH_|MODULE_NOT_)/.test(error.code);
      if (!needsEsm) throw error;
      return nodeRequire(origin)(name);
    }
  };
  return Object.assign(require, { resolve: sandboxed.resolve, cache: sandboxed.cache });
}

/** What each `import` of a library becomes in the CommonJS build. */
export function loadLibrary(name) {
  return createRequire(import.meta.url)(name);
}

/** What each `import()` of a library becomes. The file that it loads is outside the sandbox, so it may import. */
export function importLibrary(name) {
  return nodeRequire(import.meta.url)('./import.cjs')(name);
}
