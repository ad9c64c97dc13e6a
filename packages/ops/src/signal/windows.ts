import { checkOptions, constant, invalidArgument, isFloat, type DType, type Tensor } from '@tensorloom/core';
import { besselI0e } from '../math/special.ts';
import { checkCounts } from './lengths.ts';

export interface WindowOptions {
  /** For spectral analysis, and the default. False gives the symmetric window of filter design. */
  readonly periodic?: boolean;
  /** float32 by default. */
  readonly dtype?: DType;
}

function checkWindow(caller: string, length: number, dtype: DType): void {
  checkCounts(caller, { 'the length': length });
  if (!isFloat(dtype)) throw invalidArgument(`dtype must be a float type, got ${dtype}.`, caller);
}

function raisedCosine(caller: string, length: number, offset: number, options?: WindowOptions): Tensor {
  const { periodic = true, dtype = 'float32' } = checkOptions(caller, options, ['periodic', 'dtype']);
  checkWindow(caller, length, dtype);
  // As in TensorFlow, a window of odd length is always symmetric.
  const period = periodic && length % 2 === 0 ? length : length - 1;
  const at = (_: number, i: number): number => offset - (1 - offset) * Math.cos((2 * Math.PI * i) / period);
  return constant(length === 1 ? [1] : new Float64Array(length).map(at), { dtype });
}

/** The Hann window. */
export function hannWindow(length: number, options?: WindowOptions): Tensor {
  return raisedCosine('hannWindow', length, 0.5, options);
}

/** The Hamming window. */
export function hammingWindow(length: number, options?: WindowOptions): Tensor {
  return raisedCosine('hammingWindow', length, 0.54, options);
}

/** The Kaiser window. A greater `beta`, 12 by default, makes it narrower. */
export function kaiserWindow(length: number, options?: { readonly beta?: number; readonly dtype?: DType }): Tensor {
  const { beta = 12, dtype = 'float32' } = checkOptions('kaiserWindow', options, ['beta', 'dtype']);
  checkWindow('kaiserWindow', length, dtype);
  const at = (_: number, i: number): number =>
    length === 1 ? 1 : (2 * Math.sqrt(i * (length - 1 - i))) / (length - 1);
  const peak = constant(Math.abs(beta), { dtype: 'float64' });
  const heights = constant(new Float64Array(length).map(at)).multiply(peak);
  // The scaled Bessel function keeps a large beta from overflowing.
  return besselI0e(heights).divide(besselI0e(peak)).multiply(heights.subtract(peak).exp()).cast(dtype);
}
