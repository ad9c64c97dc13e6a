import { registerBackend, type Backend } from '@tensorloom/core';
import { loadAddon } from './addon.ts';
import { CpuBackend } from './backend.ts';

/** The device `CPU:0`. Importing this package registers it. */
export const cpuBackend: Backend = new CpuBackend(loadAddon());

registerBackend(cpuBackend);
