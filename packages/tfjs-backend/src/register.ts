import { findBackendFactory, registerBackend, registerKernel, setBackend } from '@tensorflow/tfjs-core';
import '@tensorloom/kernels-cpu';
import { ARRAYS } from './kernels/arrays.ts';
import { CONVOLUTIONS } from './kernels/convolutions.ts';
import { ELEMENTWISE } from './kernels/elementwise.ts';
import { IMAGES } from './kernels/images.ts';
import { INDEXING } from './kernels/indexing.ts';
import { IRREGULAR } from './kernels/irregular.ts';
import { NORMALIZATION } from './kernels/normalization.ts';
import { POOLING } from './kernels/pooling.ts';
import { PRODUCTS } from './kernels/products.ts';
import { REDUCTIONS } from './kernels/reductions.ts';
import { BACKEND_NAME, TensorloomBackend } from './runtime/backend.ts';
import { asKernelFunc } from './runtime/kernel.ts';

/** Above that of tfjs-node, which is the highest of TensorFlow.js's own. */
const PRIORITY = 4;

const TABLES = [
  ARRAYS,
  CONVOLUTIONS,
  ELEMENTWISE,
  IMAGES,
  INDEXING,
  IRREGULAR,
  NORMALIZATION,
  POOLING,
  PRODUCTS,
  REDUCTIONS,
];

/**
 * Makes Tensorloom the backend of TensorFlow.js. It gives false if that was registered already, as it is in a program
 * that has this package both under its own name and under that of tfjs-node.
 */
export function useTensorloom(): boolean {
  const isFirst = findBackendFactory(BACKEND_NAME) === null;
  if (isFirst) {
    registerBackend(BACKEND_NAME, () => new TensorloomBackend(), PRIORITY);
    for (const [kernelName, kernel] of TABLES.flatMap((table) => Object.entries(table))) {
      registerKernel({ kernelName, backendName: BACKEND_NAME, kernelFunc: asKernelFunc(kernel) });
    }
  }
  // It takes effect before it returns, as the backend needs no waiting.
  void setBackend(BACKEND_NAME);
  return isFirst;
}
