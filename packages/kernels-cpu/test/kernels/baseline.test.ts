import { vi } from 'vitest';
import { describeConvolution } from './convolution-suite.ts';
import { describeMatmul } from './matmul-suite.ts';
import { describePhilox } from './philox-suite.ts';
import { describePooling } from './pooling-suite.ts';
import { describeSparseMatmul } from './sparse-suite.ts';

// The cap is read once in a process, and each test file has its own.
vi.hoisted(() => vi.stubEnv('TENSORLOOM_MAX_ISA', 'baseline'));

describeMatmul();
describeConvolution();
describePooling();
describeSparseMatmul();
describePhilox();
