import { registerBackend, type Backend } from '@tensorloom/core';
import { loadAddon } from './addon.ts';
import { CpuBackend } from './backend.ts';

export { collectGarbage } from './collector.ts';

const backend = new CpuBackend(loadAddon());

/** The device `CPU:0`. Importing this package registers it. */
export const cpuBackend: Backend = backend;

/** The instruction sets and the number of threads in use, as `tensorloom doctor` prints them. */
export function describeBackend(): Record<string, string | number> {
  return backend.describe();
}

registerBackend(cpuBackend);
