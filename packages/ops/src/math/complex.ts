import {
  COMPLEX,
  attr,
  broadcastShapes,
  complexDType,
  defineOp,
  input,
  isComplex,
  realDType,
  toTensor,
  type AttrDef,
  type InputDef,
  type OpFunction,
  Tensor,
  type TensorLike,
} from '@tensorloom/core';
import { zerosLike } from '../array/creation.ts';
import { identity } from '../array/shape.ts';
import { defineElementwise } from '../base/elementwise.ts';
import * as prim from '../base/primitives.ts';
import { checkResultDType } from '../base/shapes.ts';

const PARTS = ['float32', 'float64'] as const;

export const Complex = defineOp('Complex', {
  inputs: { real: input.tensor('T', PARTS), imag: input.tensor('T', PARTS) },
  attrs: { Tout: attr.type(COMPLEX).or('complex64') },
  outputs: ['out'],
  scalar: 'complex',
  infer: ({ real, imag, Tout }) => ({
    dtype: checkResultDType('Tout', Tout, complexDType(real.dtype)),
    shape: broadcastShapes(real.staticShape, imag.staticShape),
  }),
  expand: ({ real, imag }) => prim.apply('complex', real, imag),
});

/** Complex numbers from their parts. */
export function complex(realPart: TensorLike, imaginaryPart: TensorLike): Tensor {
  const { dtype } = [realPart, imaginaryPart].find((part) => part instanceof Tensor) ?? toTensor(realPart);
  return Complex({ real: realPart, imag: imaginaryPart, Tout: complexDType(dtype) });
}

export const ComplexAbs = defineOp('ComplexAbs', {
  inputs: { x: input.tensor('T', COMPLEX) },
  attrs: { Tout: attr.type(PARTS).or('float32') },
  outputs: ['y'],
  scalar: 'abs',
  infer: ({ x, Tout }) => ({ dtype: checkResultDType('Tout', Tout, realDType(x.dtype)), shape: x.staticShape }),
  expand: ({ x }) => prim.apply('abs', x),
});

type PartOp = OpFunction<{ input: InputDef<false> }, { Tout: AttrDef<(typeof PARTS)[number], true> }, ['output']>;

function definePart(name: string, compute: (z: Tensor) => Tensor, scalar?: 'real' | 'imag'): PartOp {
  return defineOp(name, {
    inputs: { input: input.tensor('T', COMPLEX) },
    attrs: { Tout: attr.type(PARTS).or('float32') },
    scalar,
    infer: ({ input: z, Tout }) => ({
      dtype: checkResultDType('Tout', Tout, realDType(z.dtype)),
      shape: z.staticShape,
    }),
    expand: ({ input: z }) => compute(z),
  });
}

function partOf(op: PartOp, x: TensorLike, ofReal: (x: Tensor) => Tensor): Tensor {
  const z = toTensor(x);
  return isComplex(z.dtype) ? op({ input: z, Tout: z.dtype === 'complex64' ? 'float32' : 'float64' }) : ofReal(z);
}

export const Real = definePart('Real', (z) => prim.apply('real', z), 'real');

/** The real part. */
export function real(x: TensorLike): Tensor {
  return partOf(Real, x, identity);
}

export const Imag = definePart('Imag', (z) => prim.apply('imag', z), 'imag');

/** The imaginary part, which is 0 for a real `x`. */
export function imag(x: TensorLike): Tensor {
  return partOf(Imag, x, (tensor) => zerosLike(tensor));
}

export const Angle = definePart('Angle', (z) => prim.apply('atan2', imag(z), real(z)));

/** The argument, in (-π, π]. */
export function angle(x: TensorLike): Tensor {
  return partOf(Angle, x, (tensor) => tensor.less(0).cast(tensor.dtype).multiply(Math.PI));
}

export const Conj = defineElementwise('Conj', {
  inputs: ['input'],
  dtypes: COMPLEX,
  expand: (z) => complex(real(z), imag(z).negative()),
});

/** The complex conjugate. */
export function conj(x: TensorLike): Tensor {
  const z = toTensor(x);
  return isComplex(z.dtype) ? Conj({ input: z }) : identity(z);
}
