import { describeFunctions } from './function-suite.ts';
import { describeLoops } from './loop-suite.ts';

describeFunctions();
describeLoops(0);
