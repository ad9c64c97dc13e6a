// Built into each package, where it takes the place of `import.meta.url`. A bundler moves our code but not the addons
// and libraries that it loads at run time, so the code looks for them from where its package is installed.
/* global MODULE_URL, PACKAGE_NAME, __filename */
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';

const resolveFrom = (origin, name) => createRequire(origin).resolve(name);

function locate() {
  // A CommonJS bundle has no `import.meta`.
  const own = MODULE_URL ?? pathToFileURL(__filename).href;
  // Under pnpm, a program sees only its direct dependencies.
  for (const origin of [() => own, () => resolveFrom(own, 'tensorloom')]) {
    try {
      return pathToFileURL(resolveFrom(origin(), PACKAGE_NAME)).href;
    } catch (error) {
      if (error.code !== 'MODULE_NOT_FOUND') throw error;
    }
  }
  return own;
}

let url;

export const installedLocation = {
  get url() {
    return (url ??= locate());
  },
};
