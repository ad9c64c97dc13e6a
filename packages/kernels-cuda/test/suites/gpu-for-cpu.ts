import { findBackend } from '@tensorloom/core';

export const cpuBackend = Object.assign(findBackend('GPU:0'), { threads: { get: () => 1, set: () => undefined } });
