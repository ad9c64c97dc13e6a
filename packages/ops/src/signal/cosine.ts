// Discrete cosine transforms, as Fourier transforms of twice the length.
import { checkOptions, invalidArgument, toTensor, type Tensor, type TensorLike } from '@tensorloom/core';
import { range } from '../array/creation.ts';
import { dimOf, dimsOf, integers, vectorOf, type Dim } from '../array/dimensions.ts';
import { concat } from '../array/joining.ts';
import { reverse } from '../array/reordering.ts';
import { where } from '../array/selection.ts';
import { withRankAtLeast } from '../base/shapes.ts';
import { complex } from '../math/complex.ts';
import { irfft, rfft } from './fourier.ts';
import { checkCounts, derive, resized, take } from './lengths.ts';
import { asOnePlan } from '../base/one-plan.ts';

export interface DctOptions {
  /** 2 by default. */
  readonly type?: 1 | 2 | 3 | 4;
  /** The length to crop or pad the last axis to. */
  readonly n?: number;
  /** Scale the transform so that it is orthonormal. Not for type 1. */
  readonly norm?: 'ortho';
}

const twice = (length: Dim): Dim => derive(length, { times: 2 });

/** The cosines and sines of `pi k / (2 length)`. */
function quarterTurn(length: Dim, { dtype }: Tensor): [Tensor, Tensor] {
  const angles = range(length, { dtype: 'int32' })
    .cast(dtype)
    .multiply(Math.PI)
    .divide(integers(twice(length)).cast(dtype));
  return [angles.cos(), angles.sin()];
}

function typeOne(x: Tensor, length: Dim): Tensor {
  return rfft(concat([x, reverse(take(x, -1, 1, derive(length, { plus: -2 })), -1)], -1)).real();
}

function typeTwo(x: Tensor, length: Dim): Tensor {
  const spectrum = take(rfft(x, { fftLength: twice(length) }), -1, 0, length);
  const [cosines, sines] = quarterTurn(length, x).map((factors) => factors.multiply(2));
  return spectrum.real().multiply(cosines).add(spectrum.imag().multiply(sines));
}

function typeThree(x: Tensor, length: Dim): Tensor {
  const scale = integers(twice(length)).cast(x.dtype);
  const [real, imaginary] = quarterTurn(length, x).map((factors) => x.multiply(factors.multiply(scale)));
  return take(irfft(complex(real, imaginary), { fftLength: twice(length) }), -1, 0, length);
}

/** The odd terms of the type 2 transform of twice the length. */
function typeFour(x: Tensor, length: Dim): Tensor {
  return typeTwo(x, twice(length))
    .reshape(vectorOf([...dimsOf(x), 2]))
    .gather(1, { axis: -1 });
}

const TRANSFORMS = { 1: typeOne, 2: typeTwo, 3: typeThree, 4: typeFour };

const cosineTransform = asOnePlan((caller: string, given: Tensor, { type = 2, n, norm }: DctOptions): Tensor => {
  if (![1, 2, 3, 4].includes(type)) throw invalidArgument(`type must be 1, 2, 3 or 4, got ${type}.`, caller);
  if (norm !== undefined && (norm !== 'ortho' || type === 1)) {
    throw invalidArgument(`norm may be 'ortho', for types 2 to 4, got '${norm}' for type ${type}.`, caller);
  }
  withRankAtLeast(given, 1, 'input');
  const length = n ?? dimOf(given, -1);
  if (typeof length === 'number') checkCounts(caller, { 'the length': length }, type === 1 ? 2 : 1);
  const x = n === undefined ? given : resized(given, -1, n);
  if (norm === undefined) return TRANSFORMS[type](x, length);
  const scale = integers(twice(length)).cast(x.dtype).rsqrt();
  const withFirst = (factor: number): Tensor =>
    where(range(length, { dtype: 'int32' }).equal(0), scale.multiply(factor), scale);
  if (type === 3) return typeThree(x.multiply(withFirst(Math.SQRT2)), length);
  return TRANSFORMS[type](x, length).multiply(type === 2 ? withFirst(Math.SQRT1_2) : scale);
});

/** The discrete cosine transform along the last axis. */
export function dct(x: TensorLike, options?: DctOptions): Tensor {
  return cosineTransform('dct', toTensor(x), checkOptions('dct', options, ['type', 'n', 'norm']));
}

/** The inverse of `dct` with `norm: 'ortho'`. Otherwise it is `2 n` times too large, or `2 (n - 1)` for type 1. */
export function idct(x: TensorLike, options?: DctOptions): Tensor {
  const { type = 2, ...others } = checkOptions('idct', options, ['type', 'n', 'norm']);
  return cosineTransform('idct', toTensor(x), { ...others, type: type === 2 ? 3 : type === 3 ? 2 : type });
}
