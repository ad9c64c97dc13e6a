import {
  UNKNOWN_DIM,
  attr,
  checkOptions,
  constant,
  defineOp,
  input,
  invalidArgument,
  type Tensor,
  type TensorLike,
} from '@tensorloom/core';
import * as prim from '../base/primitives.ts';
import { scalarOf, shaped, withRank } from '../base/shapes.ts';
import { mfccsFromLogMelSpectrograms, stft } from '../signal/index.ts';
import { enclosingPowerOfTwo } from '../signal/lengths.ts';
import { melWeights } from '../signal/mel-filters.ts';

const samples = input.tensor('T', ['float32', 'float64']);

/** Unlike `hannWindow`, this is periodic at odd lengths too. */
function periodicHann(length: number, { dtype }: Pick<Tensor, 'dtype'>): Tensor {
  return prim
    .cast(prim.iota([length]), dtype)
    .multiply(Math.PI / length)
    .sin()
    .square();
}

export const AudioSpectrogram = defineOp('AudioSpectrogram', {
  inputs: { input: samples },
  attrs: { window_size: attr.int(2, 2 ** 30), stride: attr.int(1, 2 ** 30), magnitude_squared: attr.bool().or(false) },
  outputs: ['spectrogram'],
  infer({ input: audio, window_size, stride }) {
    const [length, channels] = withRank(audio, 2, 'input');
    const frames = length === UNKNOWN_DIM ? length : Math.max(0, Math.floor((length - window_size) / stride) + 1);
    return shaped(audio, [channels, frames, enclosingPowerOfTwo(window_size) / 2 + 1]);
  },
  expand({ input: audio, window_size, stride, magnitude_squared }) {
    const spectra = stft(prim.transposeMatrices(audio), window_size, stride, { windowFn: periodicHann });
    const power = spectra.real().square().add(spectra.imag().square());
    return magnitude_squared ? power : power.sqrt();
  },
});

/** The magnitudes `[channels, frames, bins]` of Hann-windowed frames of audio `[samples, channels]`. */
export function spectrogram(
  audio: TensorLike,
  windowSize: number,
  stride: number,
  options?: { readonly magnitudeSquared?: boolean },
): Tensor {
  const { magnitudeSquared } = checkOptions('spectrogram', options, ['magnitudeSquared']);
  return AudioSpectrogram({ input: audio, window_size: windowSize, stride, magnitude_squared: magnitudeSquared });
}

/** Keeps the logarithm of silence finite. */
const LEAST_ENERGY = 1e-12;

export const Mfcc = defineOp('Mfcc', {
  inputs: { spectrogram: samples, sample_rate: input.value('int32') },
  attrs: {
    upper_frequency_limit: attr.float().or(4000),
    lower_frequency_limit: attr.float().or(20),
    filterbank_channel_count: attr.int(1).or(40),
    dct_coefficient_count: attr.int(1).or(13),
  },
  infer({ spectrogram: power, sample_rate, filterbank_channel_count: filters, dct_coefficient_count: count }) {
    withRank(sample_rate, 0, 'sample_rate');
    const [channels, frames, bins] = withRank(power, 3, 'spectrogram');
    if (bins === 0 || bins === 1) throw invalidArgument(`'spectrogram' must have 2 bins or more, got ${bins}.`);
    if (count <= filters) return shaped(power, [channels, frames, count]);
    throw invalidArgument(`there may be as many coefficients as the ${filters} filters, got ${count}.`);
  },
  expand({ spectrogram: power, sample_rate, filterbank_channel_count: filters, dct_coefficient_count, ...limits }) {
    const [bins, sampleRate] = [power.shape[2], scalarOf(sample_rate)];
    const { lower_frequency_limit: lowestHertz, upper_frequency_limit: highestHertz } = limits;
    const firstBin = Math.floor(1.5 + lowestHertz / (sampleRate / 2 / (bins - 1)));
    const weights = melWeights({ filters, bins, sampleRate, lowestHertz, highestHertz }, firstBin);
    const energies = prim.matmul(power.sqrt(), constant(weights, { dtype: power.dtype, shape: [bins, filters] }));
    return prim.sliceAxis(
      mfccsFromLogMelSpectrograms(energies.maximum(LEAST_ENERGY).log()),
      2,
      0,
      dct_coefficient_count,
    );
  },
});

export interface MfccOptions {
  /** In hertz: 20 and 4000 by default. */
  readonly lowerFrequencyLimit?: number;
  readonly upperFrequencyLimit?: number;
  /** 40 by default. */
  readonly filterbankChannelCount?: number;
  /** 13 by default. */
  readonly dctCoefficientCount?: number;
}

/** Mel-frequency cepstral coefficients `[channels, frames, count]`, from a `spectrogram` with `magnitudeSquared`. */
export function mfcc(power: TensorLike, sampleRate: TensorLike, options?: MfccOptions): Tensor {
  const given = checkOptions('mfcc', options, [
    'lowerFrequencyLimit',
    'upperFrequencyLimit',
    'filterbankChannelCount',
    'dctCoefficientCount',
  ]);
  return Mfcc({
    spectrogram: power,
    sample_rate: sampleRate,
    lower_frequency_limit: given.lowerFrequencyLimit,
    upper_frequency_limit: given.upperFrequencyLimit,
    filterbank_channel_count: given.filterbankChannelCount,
    dct_coefficient_count: given.dctCoefficientCount,
  });
}
