// Keras loads at its first use, so that a program which only computes with tensors starts sooner.
import { createRequire } from 'node:module';
import * as core from '@tensorloom/core';
import * as formats from '@tensorloom/formats';
import * as gradients from '@tensorloom/gradients';
import type * as Keras from '@tensorloom/keras';
import * as ops from '@tensorloom/ops';
import * as opsInternal from '@tensorloom/ops/internal';

let loaded: typeof Keras | undefined;

function loadKeras(): typeof Keras {
  if (loaded !== undefined) return loaded;
  const require = createRequire(import.meta.url);
  const isSandbox = require.resolve('@tensorloom/keras').endsWith('.cjs');
  // Under a loader such as tsx, `require` keeps modules apart from `import`, and Keras would get a second core.
  for (const [name, exports] of Object.entries({ core, formats, gradients, ops, 'ops/internal': opsInternal })) {
    require.cache[require.resolve(`@tensorloom/${name}`)] ??= { exports, loaded: true } as NodeJS.Module;
    // Jest ignores that, and gives `require` the CommonJS builds, which look here first.
    if (isSandbox) Reflect.set(globalThis, Symbol.for(`@tensorloom/${name}`), exports);
  }
  return (loaded = require('@tensorloom/keras') as typeof Keras);
}

/** Stands for a namespace until one of its members is asked for. Printing it does not load it. */
function lazy<Namespace extends object>(load: () => Namespace): Namespace {
  return new Proxy({} as Namespace, {
    get: (_, name) => Reflect.get(load(), name),
    has: (_, name) => name in load(),
    ownKeys: () => Object.keys(load()),
    getOwnPropertyDescriptor: (_, name) =>
      name in load() ? { value: Reflect.get(load(), name), enumerable: true, configurable: true } : undefined,
  });
}

export const keras: typeof Keras = lazy(loadKeras);
export const initializers: typeof Keras.initializers = lazy(() => loadKeras().initializers);
export const losses: typeof Keras.losses = lazy(() => loadKeras().losses);
export const metrics: typeof Keras.metrics = lazy(() => loadKeras().metrics);
export const optimizers: typeof Keras.optimizers = lazy(() => loadKeras().optimizers);
