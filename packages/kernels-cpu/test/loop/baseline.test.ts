import { vi } from 'vitest';
import { describeFunctions } from './function-suite.ts';
import { describeLoops } from './loop-suite.ts';

// The cap is read once in a process, and each test file has its own.
vi.hoisted(() => vi.stubEnv('TENSORLOOM_MAX_ISA', 'baseline'));

describeFunctions();
describeLoops(2_000_000);
