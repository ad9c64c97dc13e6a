import { findBackend } from '@tensorloom/core';

await import(process.env.COLLECT_KERNELS_IN ? './collector.ts' : '../../src/index.ts');

// These suites would pass on the CPU, so a missing GPU must stop them.
findBackend('GPU:0');
