import { describeFunctions } from '../../../kernels-cpu/test/loop/function-suite.ts';

describeFunctions();
