// Overlapping frames of a signal, and the short-time Fourier transform.
import {
  checkOptions,
  normalizeAxis,
  realDType,
  toTensor,
  type DType,
  type Tensor,
  type TensorLike,
} from '@tensorloom/core';
import { range } from '../array/creation.ts';
import { dimOf, dimsOf, productOf, vectorOf, type Dim } from '../array/dimensions.ts';
import { tile } from '../array/repeating.ts';
import { withRankAtLeast } from '../base/shapes.ts';
import { unsortedSegmentSum } from '../math/segments.ts';
import { irfft, rfft } from './fourier.ts';
import { checkCounts, derive, enclosingPowerOfTwo, resized, sumOf } from './lengths.ts';
import { asOnePlan } from '../base/one-plan.ts';
import { hannWindow } from './windows.ts';

const greatestCommonDivisor = (a: number, b: number): number => (b === 0 ? a : greatestCommonDivisor(b, a % b));

/** `[frames, blocks]`: where each block of each frame lies in the signal, when frames start `hop` blocks apart. */
function blockPositions(frames: Dim, hop: number, blocks: Dim): Tensor {
  return range(frames, { dtype: 'int32' })
    .multiply(hop)
    .expandDims(1)
    .add(range(blocks, { dtype: 'int32' }));
}

export interface FrameOptions {
  /** Keep the frames that run past the end, and fill them up with `padValue`, which is 0 by default. */
  readonly padEnd?: boolean;
  readonly padValue?: TensorLike;
  /** The last by default. */
  readonly axis?: number;
}

/** Replaces an axis with two, `[frames, frameLength]`: windows on the signal that start `frameStep` apart. */
export function frame(signal: TensorLike, frameLength: number, frameStep: number, options?: FrameOptions): Tensor {
  const { padEnd = false, padValue, axis: given = -1 } = checkOptions('frame', options, ['padEnd', 'padValue', 'axis']);
  checkCounts('frame', { frameLength, frameStep });
  const x = toTensor(signal);
  const axis = normalizeAxis(given, x.rank);
  const dims = dimsOf(x);
  const frames = derive(dims[axis], { plus: frameStep - (padEnd ? 1 : frameLength), over: frameStep });
  // Frames are gathered from the longest blocks that they all share.
  const block = greatestCommonDivisor(frameLength, frameStep);
  const blocks = derive(frames, { times: frameStep, plus: frameLength - frameStep, over: block });
  const used = resized(x, axis, derive(blocks, { times: block }), padValue);
  return used
    .reshape(vectorOf(dims.toSpliced(axis, 1, blocks, block)))
    .gather(blockPositions(frames, frameStep / block, frameLength / block), { axis })
    .reshape(vectorOf(dims.toSpliced(axis, 1, frames, frameLength)));
}

/** Adds up frames `[..., frames, frameLength]` that start `frameStep` apart, into one signal. */
export function overlapAndAdd(framed: TensorLike, frameStep: number): Tensor {
  checkCounts('overlapAndAdd', { frameStep });
  const x = toTensor(framed);
  withRankAtLeast(x, 2, 'signal');
  const [batch, frames, frameLength] = [dimsOf(x).slice(0, -2), dimOf(x, -2), dimOf(x, -1)];
  const blocks = derive(frameLength, { plus: frameStep - 1, over: frameStep });
  const pieces = resized(x, -1, derive(blocks, { times: frameStep }))
    .reshape(vectorOf([productOf(batch), frames, blocks, frameStep]))
    .transpose({ perm: [1, 2, 0, 3] });
  const total = sumOf(frames, blocks);
  const sums = unsortedSegmentSum(pieces, blockPositions(frames, 1, blocks), total).transpose({ perm: [1, 0, 2] });
  const signal = sums.reshape(vectorOf([...batch, derive(total, { times: frameStep })]));
  return resized(signal, -1, derive(sumOf(derive(frames, { times: frameStep }), frameLength), { plus: -frameStep }));
}

export type WindowFunction = (length: number, options: { readonly dtype: DType }) => Tensor;

export interface StftOptions {
  /** By default the least power of two that holds a frame. */
  readonly fftLength?: number;
  /** `hannWindow` by default, and null for none. */
  readonly windowFn?: WindowFunction | null;
}

function windowOf(length: number, dtype: DType, windowFn: WindowFunction | null = hannWindow): Tensor {
  return windowFn === null ? toTensor(1, dtype) : windowFn(length, { dtype });
}

interface Framing {
  readonly frameLength: number;
  readonly frameStep: number;
  readonly fftLength: number;
  readonly padEnd?: boolean;
}

const analyze = asOnePlan((x: Tensor, window: Tensor, { frameLength, frameStep, fftLength, padEnd }: Framing) =>
  rfft(frame(x, frameLength, frameStep, { padEnd }).multiply(window), { fftLength }),
);

const synthesize = asOnePlan((spectra: Tensor, window: Tensor, { frameLength, frameStep, fftLength }: Framing) =>
  overlapAndAdd(resized(irfft(spectra, { fftLength }), -1, frameLength).multiply(window), frameStep),
);

/** The short-time Fourier transform of signals `[..., samples]`, as `[..., frames, fftLength / 2 + 1]`. */
export function stft(
  signals: TensorLike,
  frameLength: number,
  frameStep: number,
  options?: StftOptions & Pick<FrameOptions, 'padEnd'>,
): Tensor {
  const given = checkOptions('stft', options, ['fftLength', 'windowFn', 'padEnd']);
  const { fftLength = enclosingPowerOfTwo(frameLength), windowFn, padEnd } = given;
  checkCounts('stft', { frameLength, frameStep, fftLength });
  const x = toTensor(signals);
  return analyze(x, windowOf(frameLength, x.dtype, windowFn), { frameLength, frameStep, fftLength, padEnd });
}

/** Signals from their short-time transforms. To undo `stft` exactly, take `windowFn` from `inverseStftWindowFn`. */
export function inverseStft(stfts: TensorLike, frameLength: number, frameStep: number, options?: StftOptions): Tensor {
  const given = checkOptions('inverseStft', options, ['fftLength', 'windowFn']);
  const { fftLength = enclosingPowerOfTwo(frameLength), windowFn } = given;
  checkCounts('inverseStft', { frameLength, frameStep, fftLength });
  const spectra = toTensor(stfts, 'complex64');
  const window = windowOf(frameLength, realDType(spectra.dtype), windowFn);
  return synthesize(spectra, window, { frameLength, frameStep, fftLength });
}

/** The window with which `inverseStft` undoes an `stft` that used `forwardWindowFn`, `hannWindow` by default. */
export function inverseStftWindowFn(
  frameStep: number,
  options?: { readonly forwardWindowFn?: WindowFunction },
): WindowFunction {
  const { forwardWindowFn = hannWindow } = checkOptions('inverseStftWindowFn', options, ['forwardWindowFn']);
  checkCounts('inverseStftWindowFn', { frameStep });
  return (length, { dtype }) => {
    const window = forwardWindowFn(length, { dtype });
    const energy = frame(window.square(), frameStep, frameStep, { padEnd: true }).reduceSum({ axis: 0 });
    return window.divide(resized(tile(energy, [Math.ceil(length / frameStep)]), 0, length));
  };
}
