// The backward ops that TensorFlow's graphs hold. Each takes the upstream gradient, and a forward input or output.
import { FLOAT, INEXACT, REAL, attr, defineOp, input, mergeShapes, type DType, type Tensor } from '@tensorloom/core';
import { where } from '../array/selection.ts';
import { defineElementwise, type ElementwiseOp } from '../base/elementwise.ts';
import { shaped } from '../base/shapes.ts';
import { SELU_SCALE, SELU_SCALE_ALPHA } from './selu.ts';

function defineBackward<const Name extends string>(
  name: string,
  inputs: readonly Name[],
  dtypes: readonly DType[],
  expand: (first: Tensor, second: Tensor) => Tensor,
): ElementwiseOp<Name> {
  return defineElementwise(name, { inputs, dtypes, sameShape: true, expand });
}

const FROM_INPUT = ['gradients', 'features'] as const;
const FROM_OUTPUT = ['gradients', 'outputs'] as const;

export const ReluGrad = defineBackward('ReluGrad', FROM_INPUT, REAL, (dy, x) => where(x.greater(0), dy, 0));

export const Relu6Grad = defineBackward('Relu6Grad', FROM_INPUT, REAL, (dy, x) =>
  where(x.greater(0).logicalAnd(x.less(6)), dy, 0),
);

export const LeakyReluGrad = defineOp('LeakyReluGrad', {
  inputs: { gradients: input.tensor('T', FLOAT), features: input.tensor('T', FLOAT) },
  attrs: { alpha: attr.float().or(0.2) },
  outputs: ['backprops'],
  infer: ({ gradients, features }) => shaped(gradients, mergeShapes(gradients.staticShape, features.staticShape)),
  expand: ({ gradients: dy, features: x, alpha }) => where(x.greater(0), dy, dy.multiply(alpha)),
});

export const EluGrad = defineBackward('EluGrad', FROM_OUTPUT, FLOAT, (dy, y) =>
  where(y.less(0), dy.multiply(y.add(1)), dy),
);

export const SeluGrad = defineBackward('SeluGrad', FROM_OUTPUT, FLOAT, (dy, y) =>
  dy.multiply(where(y.less(0), y.add(SELU_SCALE_ALPHA), SELU_SCALE)),
);

export const SoftplusGrad = defineBackward('SoftplusGrad', FROM_INPUT, FLOAT, (dy, x) => dy.multiply(x.sigmoid()));

export const SoftsignGrad = defineBackward('SoftsignGrad', FROM_INPUT, FLOAT, (dy, x) =>
  dy.divide(x.abs().add(1).square()),
);

/** `slope` gives the derivative from the forward output. TensorFlow conjugates it in only the last three. */
function defineFromSlope(name: string, slope: (y: Tensor) => Tensor): ElementwiseOp<'y' | 'dy'> {
  return defineBackward(name, ['y', 'dy'], INEXACT, (y, dy) => dy.multiply(slope(y)));
}

export const TanhGrad = defineFromSlope('TanhGrad', (y) => y.square().negative().add(1));
export const SigmoidGrad = defineFromSlope('SigmoidGrad', (y) => y.negative().add(1).multiply(y));
export const SqrtGrad = defineFromSlope('SqrtGrad', (y) => y.conj().reciprocal().multiply(0.5));
export const RsqrtGrad = defineFromSlope('RsqrtGrad', (y) => y.square().multiply(y).conj().multiply(-0.5));
export const ReciprocalGrad = defineFromSlope('ReciprocalGrad', (y) => y.square().conj().negative());
