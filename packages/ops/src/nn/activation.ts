import {
  FLOAT,
  REAL,
  attr,
  checkOptions,
  defineOp,
  input,
  toTensor,
  type Tensor,
  type TensorLike,
} from '@tensorloom/core';
import { concat } from '../array/joining.ts';
import { where } from '../array/selection.ts';
import { defineElementwise, inFullPrecision, unaryFunction } from '../base/elementwise.ts';
import { SELU_SCALE, SELU_SCALE_ALPHA } from './selu.ts';

export const Relu = defineElementwise('Relu', {
  inputs: ['features'],
  dtypes: REAL,
  expand: (x): Tensor => x.maximum(0),
});
/** `max(x, 0)` */
export const relu = unaryFunction(Relu);

export const Relu6 = defineElementwise('Relu6', {
  inputs: ['features'],
  dtypes: REAL,
  expand: (x) => x.clipByValue(0, 6),
});
/** `min(max(x, 0), 6)` */
export const relu6 = unaryFunction(Relu6);

export const LeakyRelu = defineOp('LeakyRelu', {
  inputs: { features: input.tensor('T', FLOAT) },
  attrs: { alpha: attr.float().or(0.2) },
  outputs: ['activations'],
  infer: ({ features }) => features.type,
  expand: ({ features: x, alpha }) => where(x.greater(0), x, x.multiply(alpha)),
});

/** `x` where it is positive, and `alpha * x` elsewhere. `alpha` is 0.2 by default. */
export function leakyRelu(x: TensorLike, options?: { readonly alpha?: number }): Tensor {
  return LeakyRelu({ features: x, alpha: checkOptions('leakyRelu', options, ['alpha']).alpha });
}

const smooth = { inputs: ['features'], dtypes: FLOAT } as const;

/** Clamped, so that the branch not taken has a finite gradient. */
const negativePart = (x: Tensor): Tensor => x.minimum(0).expm1();

export const Elu = defineElementwise('Elu', { ...smooth, expand: (x) => where(x.less(0), negativePart(x), x) });
/** `x` where it is positive, and `exp(x) - 1` elsewhere. */
export const elu = unaryFunction(Elu);

export const Selu = defineElementwise('Selu', {
  ...smooth,
  expand: (x) => where(x.less(0), negativePart(x).multiply(SELU_SCALE_ALPHA), x.multiply(SELU_SCALE)),
});
/** The scaled exponential linear unit. */
export const selu = unaryFunction(Selu);

export const Softplus = defineElementwise('Softplus', {
  ...smooth,
  expand: (x) => x.maximum(0).add(x.abs().negative().exp().log1p()),
});
/** `log(1 + exp(x))`, without overflow. */
export const softplus = unaryFunction(Softplus);

export const Softsign = defineElementwise('Softsign', { ...smooth, expand: (x) => x.divide(x.abs().add(1)) });
/** `x / (|x| + 1)` */
export const softsign = unaryFunction(Softsign);

/** `x * sigmoid(beta * x)`, also called swish. `beta` is 1 by default. */
export function silu(x: TensorLike, options?: { readonly beta?: number }): Tensor {
  const { beta = 1 } = checkOptions('silu', options, ['beta']);
  const tensor = toTensor(x);
  return tensor.multiply((beta === 1 ? tensor : tensor.multiply(beta)).sigmoid());
}

/** The same as `silu`. */
export const swish = silu;

/** `relu(x)` and `relu(-x)`, joined along an axis, by default the last. */
export function crelu(x: TensorLike, options?: { readonly axis?: number }): Tensor {
  const tensor = toTensor(x);
  return relu(concat([tensor, tensor.negative()], checkOptions('crelu', options, ['axis']).axis ?? -1));
}

export const _Gelu = defineOp('_Gelu', {
  inputs: { features: input.tensor('T', FLOAT) },
  attrs: { approximate: attr.bool().or(false) },
  infer: ({ features }) => features.type,
  expand: ({ features, approximate }) =>
    inFullPrecision([features], (x) => {
      if (!approximate) return x.multiply(0.5).multiply(x.multiply(-Math.SQRT1_2).erfc());
      const inner = x
        .square()
        .multiply(0.044715)
        .add(1)
        .multiply(x)
        .multiply(Math.sqrt(2 / Math.PI));
      return x.multiply(0.5).multiply(inner.tanh().add(1));
    }),
});

/** The Gaussian error linear unit, `x * P(X <= x)`. `approximate` takes the tanh form. */
export function gelu(x: TensorLike, options?: { readonly approximate?: boolean }): Tensor {
  return _Gelu({ features: x, approximate: checkOptions('gelu', options, ['approximate']).approximate });
}
