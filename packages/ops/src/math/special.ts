import { FLOAT, defineOp, input, mergeShapes, type PartialShape, type Tensor, type TensorLike } from '@tensorloom/core';
import { binaryFunction, defineElementwise, defineScalarOp, unaryFunction } from '../base/elementwise.ts';
import * as prim from '../base/primitives.ts';

export const Erf = defineScalarOp('Erf', 'erf', ['x']);
/** The Gauss error function. */
export const erf = unaryFunction(Erf);

export const Erfc = defineScalarOp('Erfc', 'erfc', ['x']);
/** `1 - erf(x)`, accurate for large `x`. */
export const erfc = unaryFunction(Erfc);

export const Erfinv = defineScalarOp('Erfinv', 'erfinv', ['x']);
/** The inverse of `erf`. */
export const erfinv = unaryFunction(Erfinv);

export const Ndtri = defineScalarOp('Ndtri', 'ndtri', ['x']);
/** The quantile function of the standard normal distribution. */
export const ndtri = unaryFunction(Ndtri);

export const Lgamma = defineScalarOp('Lgamma', 'lgamma', ['x']);
/** The logarithm of the magnitude of the gamma function. */
export const lgamma = unaryFunction(Lgamma);

export const Digamma = defineScalarOp('Digamma', 'digamma', ['x']);
/** The derivative of `lgamma`. */
export const digamma = unaryFunction(Digamma);

export const BesselI0e = defineScalarOp('BesselI0e', 'besselI0e', ['x']);
/** `exp(-|x|) * besselI0(x)` */
export const besselI0e = unaryFunction(BesselI0e);

export const BesselI1e = defineScalarOp('BesselI1e', 'besselI1e', ['x']);
/** `exp(-|x|) * besselI1(x)` */
export const besselI1e = unaryFunction(BesselI1e);

export const BesselI0 = defineElementwise('BesselI0', {
  inputs: ['x'],
  dtypes: FLOAT,
  expand: (x) => besselI0e(x).multiply(x.abs().exp()),
});
/** The modified Bessel function of the first kind, of order 0. */
export const besselI0 = unaryFunction(BesselI0);

export const BesselI1 = defineElementwise('BesselI1', {
  inputs: ['x'],
  dtypes: FLOAT,
  expand: (x) => besselI1e(x).multiply(x.abs().exp()),
});
/** The modified Bessel function of the first kind, of order 1. */
export const besselI1 = unaryFunction(BesselI1);

export const Igamma = defineScalarOp('Igamma', 'igamma', ['a', 'x']);
/** `igamma(a, x)`: the lower regularised incomplete gamma function. */
export const igamma = binaryFunction(Igamma);

export const Igammac = defineScalarOp('Igammac', 'igammac', ['a', 'x']);
/** `igammac(a, x)`: the upper regularised incomplete gamma function. */
export const igammac = binaryFunction(Igammac);

export const IgammaGradA = defineScalarOp('IgammaGradA', 'igammaGradA', ['a', 'x']);

export const Polygamma = defineScalarOp('Polygamma', 'polygamma', ['a', 'x']);
/** `polygamma(a, x)`: derivative number `a` of `digamma`. */
export const polygamma = binaryFunction(Polygamma);

export const Zeta = defineScalarOp('Zeta', 'zeta', ['x', 'q']);
/** `zeta(x, q)`: the Hurwitz zeta function. */
export const zeta = binaryFunction(Zeta);

export const Betainc = defineOp('Betainc', {
  inputs: { a: input.tensor('T', FLOAT), b: input.tensor('T', FLOAT), x: input.tensor('T', FLOAT) },
  outputs: ['z'],
  scalar: 'betainc',
  infer({ a, b, x }) {
    const shapes = [a, b, x].map(({ staticShape }) => staticShape).filter((shape) => shape?.length !== 0);
    const merge = (all: PartialShape, each: PartialShape): PartialShape =>
      mergeShapes(all, each, 'shapes that are not scalar');
    return { dtype: x.dtype, shape: shapes.length === 0 ? [] : shapes.reduce(merge) };
  },
  expand: ({ a, b, x }) => prim.apply('betainc', a, b, x),
});

/** The regularised incomplete beta function. */
export function betainc(a: TensorLike, b: TensorLike, x: TensorLike): Tensor {
  return Betainc({ a, b, x });
}
