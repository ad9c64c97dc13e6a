import type * as tfjs from '@tensorflow/tfjs-core';
import { backend_util } from '@tensorflow/tfjs-core';
import { invalidArgument, type Tensor } from '@tensorloom/core';
import { einsum, rawOps as ops } from '@tensorloom/ops';
import { deferred, type KernelTable } from '../runtime/kernel.ts';
import { asNumber, cast } from './operands.ts';
import { prelu } from './elementwise.ts';

/** The attrs that fused kernels share. */
export type Finishing = Pick<tfjs._FusedMatMulAttrs, 'activation' | 'leakyreluAlpha'>;

type Activate = (features: Tensor, slopes: Tensor, alpha?: number) => Tensor;

const ACTIVATIONS: Readonly<Record<tfjs.fused.Activation, Activate>> = {
  linear: (features) => features,
  relu: (features) => ops.Relu({ features }),
  relu6: (features) => ops.Relu6({ features }),
  elu: (features) => ops.Elu({ features }),
  sigmoid: (features) => ops.Sigmoid({ x: features }),
  prelu: (features, slopes) => prelu(features, slopes),
  leakyrelu: (features, _, alpha) => ops.LeakyRelu({ features, alpha }),
};

/** Adds a bias and applies an activation. The compiler moves what it can of them into the product's kernel. */
export function finishProduct(
  product: Tensor,
  bias: Tensor | undefined,
  slopes: Tensor | undefined,
  attrs: Finishing,
): Tensor {
  const activation = attrs.activation ?? 'linear';
  if (!Object.hasOwn(ACTIVATIONS, activation)) {
    throw invalidArgument(`the activation must be one of ${Object.keys(ACTIVATIONS).join(', ')}, got '${activation}'.`);
  }
  const biased = bias === undefined ? product : product.add(cast(bias, product.dtype));
  return ACTIVATIONS[activation](biased, slopes as Tensor, attrs.leakyreluAlpha);
}

function multiply(a: Tensor, b: Tensor, { transposeA, transposeB }: tfjs.BatchMatMulAttrs): Tensor {
  return cast(ops.BatchMatMulV2({ x: asNumber(a), y: asNumber(b), adj_x: transposeA, adj_y: transposeB }), a.dtype);
}

export const PRODUCTS: KernelTable = {
  BatchMatMul: deferred(({ a, b }, attrs: tfjs.BatchMatMulAttrs) => multiply(a, b, attrs)),
  _FusedMatMul: deferred(({ a, b, bias, preluActivationWeights }, attrs: tfjs._FusedMatMulAttrs) =>
    finishProduct(multiply(a, b, attrs), bias, preluActivationWeights, attrs),
  ),
  Einsum: deferred((inputs: Tensor[], { equation }: tfjs.EinsumAttrs) => {
    // TensorFlow.js's messages for a bad equation.
    const { allDims, idDims } = backend_util.decodeEinsumEquation(equation, inputs.length);
    backend_util.checkEinsumDimSizes(allDims.length, idDims, inputs as never);
    return einsum(equation, ...inputs);
  }),
};
