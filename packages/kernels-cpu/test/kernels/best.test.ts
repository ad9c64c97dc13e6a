import { describeConvolution } from './convolution-suite.ts';
import { describeMatmul } from './matmul-suite.ts';
import { describePhilox } from './philox-suite.ts';
import { describePooling } from './pooling-suite.ts';
import { describeSparseMatmul } from './sparse-suite.ts';

describeMatmul();
describeConvolution();
describePooling();
describeSparseMatmul();
describePhilox();
