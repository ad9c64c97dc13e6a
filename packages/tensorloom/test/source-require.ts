// Stands in for `node:module` in this package's source while vitest runs it. Node's own require would load a lazy
// package's build, and with it a second copy of core.
import { createRequire as createNodeRequire } from 'node:module';
import * as keras from '@tensorloom/keras';

const LAZY_PACKAGES = { '@tensorloom/keras': keras };

export function createRequire(url) {
  const nodeRequire = createNodeRequire(url);
  const require = (name) => LAZY_PACKAGES[name] ?? nodeRequire(name);
  const resolve = (name) => (name.startsWith('@tensorloom/') ? name : nodeRequire.resolve(name));
  return Object.assign(require, { resolve, cache: {} });
}
