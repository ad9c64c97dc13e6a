import {
  COMPLEX,
  UNKNOWN_DIM,
  allAxes,
  attr,
  checkOptions,
  complexDType,
  defineOp,
  formatShape,
  input,
  invalidArgument,
  mergeDims,
  realDType,
  toTensor,
  unknownDims,
  type AttrDef,
  type DType,
  type InputDef,
  type OpFunction,
  type PartialShape,
  type Shape,
  type Tensor,
  type TensorLike,
} from '@tensorloom/core';
import { dimOf, vectorOf, type Dim } from '../array/dimensions.ts';
import { roll } from '../array/reordering.ts';
import * as prim from '../base/primitives.ts';
import { checkResultDType, numbersOf, shapeFrom, shaped, withRank, withRankAtLeast } from '../base/shapes.ts';
import { derive, lengthened } from './lengths.ts';

const PARTS = ['float32', 'float64'] as const;

/** The last `count` axes. */
const lastAxes = (x: Tensor, count: number): number[] => allAxes(x.rank).slice(x.rank - count);

function transformAxes(x: Tensor, axes: readonly number[], inverse: boolean): Tensor {
  return axes.reduceRight((result, axis) => {
    const lines = prim.reshape(result, prim.around(x.shape, axis));
    return prim.reshape(prim.call('fft', [lines], { real: false, inverse, length: x.shape[axis] }), x.shape);
  }, x);
}

function transformReal(x: Tensor, length: number, inverse: boolean): Tensor {
  const result = prim.call('fft', [prim.reshape(x, prim.around(x.shape, x.rank - 1))], { real: true, inverse, length });
  return prim.reshape(result, x.shape.with(-1, result.shape[1]));
}

type ComplexOp = OpFunction<{ input: InputDef<false> }, Record<never, never>, ['output']>;

function defineComplex(name: string, rank: number, inverse: boolean): ComplexOp {
  return defineOp(name, {
    inputs: { input: input.tensor('Tcomplex', COMPLEX) },
    infer: ({ input: x }) => shaped(x, withRankAtLeast(x, rank, 'input')),
    expand: ({ input: x }) => transformAxes(x, lastAxes(x, rank), inverse),
  });
}

/** The extents of the spectrum of a real signal, which keeps only the bins that the others mirror. */
function halved(lengths: Shape): Shape {
  const last = lengths[lengths.length - 1];
  return last > 0 ? lengths.with(-1, Math.floor(last / 2) + 1) : lengths;
}

function realTransformShape(x: Tensor, fftLength: Tensor, rank: number, inverse: boolean): PartialShape {
  mergeDims(withRank(fftLength, 1, 'fft_length')[0], rank, "the length of 'fft_length' and the transform's rank");
  const lengths = shapeFrom(fftLength, 'fft_length') ?? unknownDims(rank);
  const shape = withRankAtLeast(x, rank, 'input');
  if (shape === null) return null;
  const [read, written] = inverse ? [halved(lengths), lengths] : [lengths, halved(lengths)];
  if (shape.slice(-rank).some((dim, axis) => dim !== UNKNOWN_DIM && dim !== 0 && dim < read[axis])) {
    throw invalidArgument(`'input' must end in at least ${formatShape(read)}, got ${formatShape(shape)}. Pad it.`);
  }
  return [...shape.slice(0, -rank), ...written];
}

function realTransform(x: Tensor, lengths: Shape, dtype: DType, inverse: boolean): Tensor {
  const batch = x.shape.slice(0, -lengths.length);
  if (x.size === 0 || lengths.includes(0))
    return prim.zeros([...batch, ...(inverse ? lengths : halved(lengths))], dtype);
  const cropped = prim.slice(
    x,
    x.shape.map(() => 0),
    [...batch, ...(inverse ? halved(lengths) : lengths)],
  );
  const [outer, length] = [lastAxes(x, lengths.length).slice(0, -1), lengths[lengths.length - 1]];
  if (inverse) return transformReal(transformAxes(cropped, outer, true), length, true);
  return transformAxes(transformReal(cropped, length, false), outer, false);
}

type RealInputs = Record<'input' | 'fft_length', InputDef<false>>;
type ForwardOp = OpFunction<RealInputs, { Tcomplex: AttrDef<(typeof COMPLEX)[number], true> }, ['output']>;
type InverseOp = OpFunction<RealInputs, { Treal: AttrDef<(typeof PARTS)[number], true> }, ['output']>;

function defineForward(name: string, rank: number): ForwardOp {
  return defineOp(name, {
    inputs: { input: input.tensor('Treal', PARTS), fft_length: input.value('int32') },
    attrs: { Tcomplex: attr.type(COMPLEX).or('complex64') },
    infer: ({ input: x, fft_length, Tcomplex }) => ({
      dtype: checkResultDType('Tcomplex', Tcomplex, complexDType(x.dtype)),
      shape: realTransformShape(x, fft_length, rank, false),
    }),
    expand: ({ input: x, fft_length, Tcomplex }) => realTransform(x, numbersOf(fft_length), Tcomplex, false),
  });
}

function defineInverse(name: string, rank: number): InverseOp {
  return defineOp(name, {
    inputs: { input: input.tensor('Tcomplex', COMPLEX), fft_length: input.value('int32') },
    attrs: { Treal: attr.type(PARTS).or('float32') },
    infer: ({ input: x, fft_length, Treal }) => ({
      dtype: checkResultDType('Treal', Treal, realDType(x.dtype)),
      shape: realTransformShape(x, fft_length, rank, true),
    }),
    expand: ({ input: x, fft_length, Treal }) => realTransform(x, numbersOf(fft_length), Treal, true),
  });
}

export interface RealFftOptions {
  /** The signal's length along each transformed axis. The input is cropped, or padded with zeros, to suit. */
  readonly fftLength?: Dim | readonly Dim[];
}

type RealFunction = (x: TensorLike, options?: RealFftOptions) => Tensor;

function realFunction(name: string, rank: number, op: ForwardOp | InverseOp, { inverse = false } = {}): RealFunction {
  return (values, options) => {
    const { fftLength } = checkOptions(name, options, ['fftLength']);
    const x = toTensor(values, inverse ? 'complex64' : undefined);
    withRankAtLeast(x, rank, 'input');
    const extents = lastAxes(x, rank).map((axis) => dimOf(x, axis));
    const natural = inverse ? extents.with(-1, derive(extents[rank - 1], { times: 2, plus: -2 })) : extents;
    const lengths = [fftLength ?? natural].flat();
    if (lengths.length !== rank)
      throw invalidArgument(`fftLength must have ${rank} entries, got ${lengths.length}.`, name);
    const read = inverse ? lengths.with(-1, derive(lengths[rank - 1], { plus: 2, over: 2 })) : lengths;
    const padded = fftLength === undefined ? x : read.reduce<Tensor>((y, n, axis) => lengthened(y, axis - rank, n), x);
    const args = { input: padded, fft_length: vectorOf(lengths) };
    const Tcomplex = complexDType(x.dtype);
    if (!inverse) return (op as ForwardOp)({ ...args, Tcomplex });
    return (op as InverseOp)({ ...args, Treal: Tcomplex === 'complex64' ? 'float32' : 'float64' });
  };
}

export const FFT = defineComplex('FFT', 1, false);
export const FFT2D = defineComplex('FFT2D', 2, false);
export const FFT3D = defineComplex('FFT3D', 3, false);
export const IFFT = defineComplex('IFFT', 1, true);
export const IFFT2D = defineComplex('IFFT2D', 2, true);
export const IFFT3D = defineComplex('IFFT3D', 3, true);
export const RFFT = defineForward('RFFT', 1);
export const RFFT2D = defineForward('RFFT2D', 2);
export const RFFT3D = defineForward('RFFT3D', 3);
export const IRFFT = defineInverse('IRFFT', 1);
export const IRFFT2D = defineInverse('IRFFT2D', 2);
export const IRFFT3D = defineInverse('IRFFT3D', 3);

/** The discrete Fourier transform of complex numbers along the last axis. */
export const fft = (x: TensorLike): Tensor => FFT({ input: x });
/** `fft` along the last two axes. */
export const fft2d = (x: TensorLike): Tensor => FFT2D({ input: x });
/** `fft` along the last three axes. */
export const fft3d = (x: TensorLike): Tensor => FFT3D({ input: x });
/** The inverse of `fft`. */
export const ifft = (x: TensorLike): Tensor => IFFT({ input: x });
/** The inverse of `fft2d`. */
export const ifft2d = (x: TensorLike): Tensor => IFFT2D({ input: x });
/** The inverse of `fft3d`. */
export const ifft3d = (x: TensorLike): Tensor => IFFT3D({ input: x });
/** The first `floor(n / 2) + 1` bins of the transform of real numbers along the last axis. */
export const rfft = realFunction('rfft', 1, RFFT);
/** `rfft` along the last two axes, of which only the last is halved. */
export const rfft2d = realFunction('rfft2d', 2, RFFT2D);
/** `rfft` along the last three axes, of which only the last is halved. */
export const rfft3d = realFunction('rfft3d', 3, RFFT3D);
/** The inverse of `rfft`. A signal of odd length needs `fftLength`. */
export const irfft = realFunction('irfft', 1, IRFFT, { inverse: true });
/** The inverse of `rfft2d`. */
export const irfft2d = realFunction('irfft2d', 2, IRFFT2D, { inverse: true });
/** The inverse of `rfft3d`. */
export const irfft3d = realFunction('irfft3d', 3, IRFFT3D, { inverse: true });

export interface ShiftOptions {
  /** All of them by default. */
  readonly axes?: number | readonly number[];
}

function rollByHalves(name: string, values: TensorLike, options: ShiftOptions | undefined, plus: number): Tensor {
  const x = toTensor(values);
  const axes = [checkOptions(name, options, ['axes']).axes ?? allAxes(x.rank)].flat();
  return roll(x, vectorOf(axes.map((axis) => derive(dimOf(x, axis), { plus, over: 2 }))), axes);
}

/** Moves the zero frequency to the middle. */
export function fftshift(x: TensorLike, options?: ShiftOptions): Tensor {
  return rollByHalves('fftshift', x, options, 0);
}

/** The inverse of `fftshift`. */
export function ifftshift(x: TensorLike, options?: ShiftOptions): Tensor {
  return rollByHalves('ifftshift', x, options, 1);
}
