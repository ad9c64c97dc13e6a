import {
  attributeTo,
  checkOptions,
  constant,
  toTensor,
  type DType,
  type Tensor,
  type TensorLike,
} from '@tensorloom/core';
import { dimOf, integers } from '../array/dimensions.ts';
import { dct } from './cosine.ts';
import { checkCounts } from './lengths.ts';
import { melWeights } from './mel-filters.ts';

const MEL_DEFAULTS = {
  numMelBins: 20,
  numSpectrogramBins: 129,
  sampleRate: 8000,
  lowerEdgeHertz: 125,
  upperEdgeHertz: 3800,
  dtype: 'float32' as DType,
};

export type MelOptions = Readonly<Partial<typeof MEL_DEFAULTS>>;

/** `[numSpectrogramBins, numMelBins]`: the matrix that a spectrogram is multiplied by to put it on the mel scale. */
export function linearToMelWeightMatrix(options?: MelOptions): Tensor {
  const name = 'linearToMelWeightMatrix';
  const given = { ...MEL_DEFAULTS, ...checkOptions(name, options, Object.keys(MEL_DEFAULTS) as (keyof MelOptions)[]) };
  const { numMelBins, numSpectrogramBins, sampleRate, lowerEdgeHertz, upperEdgeHertz, dtype } = given;
  checkCounts(name, { numMelBins, numSpectrogramBins });
  try {
    const band = { sampleRate, lowestHertz: lowerEdgeHertz, highestHertz: upperEdgeHertz };
    const weights = melWeights({ filters: numMelBins, bins: numSpectrogramBins, ...band }, 1);
    return constant(weights, { dtype, shape: [numSpectrogramBins, numMelBins] });
  } catch (error) {
    throw attributeTo(name, error);
  }
}

/** Mel-frequency cepstral coefficients along the last axis, scaled as HTK does. Most uses keep the first 13. */
export function mfccsFromLogMelSpectrograms(logMelSpectrograms: TensorLike): Tensor {
  const x = toTensor(logMelSpectrograms);
  return dct(x).multiply(integers(dimOf(x, -1)).cast(x.dtype).multiply(2).rsqrt());
}
