import {
  FINITE,
  FLAG,
  NON_NEGATIVE,
  POSITIVE,
  POSITIVE_COUNT,
  invalidArgument,
  oneOf,
  type Tensor,
  type Defaults,
} from '@tensorloom/core';
import { linalg, matmul, signal } from '@tensorloom/ops';
import { Configured } from '../configured.ts';
import type { LayerOptions } from '../layer.ts';
import { inDType, widened } from '../tensors.ts';

const WINDOWS: Record<'hann' | 'hamming', typeof signal.hannWindow> = {
  hann: signal.hannWindow,
  hamming: signal.hammingWindow,
};

interface Settings {
  /** 2048 by default. */
  readonly fftLength: number;
  /** The samples from one frame to the next. 512 by default. */
  readonly sequenceStride: number;
  /** The samples in a frame. `fftLength` by default. */
  readonly sequenceLength: number;
  /** 'hann' by default. */
  readonly window: keyof typeof WINDOWS | null;
  /** In hertz, as are the two frequencies. 16000 by default. */
  readonly samplingRate: number;
  /** 128 by default. */
  readonly numMelBins: number;
  /** 20 by default. */
  readonly minFreq: number;
  /** Half the sampling rate by default. */
  readonly maxFreq: number;
  /** Whether the output is in decibels. True by default. */
  readonly powerToDb: boolean;
  /** How far below the loudest value of the batch the output may go. 80 by default. */
  readonly topDb: number;
  /** The power of the magnitudes. 2 by default. */
  readonly magExp: number;
  /** 1e-10 by default. */
  readonly minPower: number;
  /** The power of 0 decibels. 1 by default. */
  readonly refPower: number;
}

function defaultsFor({ fftLength = 2048, samplingRate = 16000, window }: Partial<Settings>): Defaults<Settings> {
  return {
    fftLength: [fftLength, POSITIVE_COUNT],
    sequenceStride: [512, POSITIVE_COUNT],
    sequenceLength: [fftLength, POSITIVE_COUNT],
    window: [window === null ? null : 'hann', oneOf(...Object.keys(WINDOWS), null)],
    samplingRate: [samplingRate, POSITIVE],
    numMelBins: [128, POSITIVE_COUNT],
    minFreq: [20, NON_NEGATIVE],
    maxFreq: [Math.floor(samplingRate / 2), POSITIVE],
    powerToDb: [true, FLAG],
    topDb: [80, NON_NEGATIVE],
    magExp: [2, POSITIVE],
    minPower: [1e-10, POSITIVE],
    refPower: [1, FINITE],
  };
}

/** Turns sounds `[..., samples]` into `[..., numMelBins, frames]`. */
export class MelSpectrogram extends Configured<Settings> {
  protected override autocast = false;

  constructor(options: LayerOptions & Partial<Settings> = {}) {
    super(options, defaultsFor(options));
    const { sequenceLength, fftLength } = this.settings;
    if (sequenceLength > fftLength) {
      throw invalidArgument(
        `sequenceLength must be at most fftLength, got ${sequenceLength} and ${fftLength}.`,
        this.label,
      );
    }
    this.inputSpec = { minRank: 1 };
  }

  protected call(x: Tensor): Tensor {
    const { fftLength, samplingRate, numMelBins, minFreq, maxFreq, magExp, powerToDb } = this.settings;
    const powers = this.spectra(widened(x)).abs().pow(magExp);
    const toMel = signal.linearToMelWeightMatrix({
      numMelBins,
      numSpectrogramBins: Math.floor(fftLength / 2) + 1,
      sampleRate: samplingRate,
      lowerEdgeHertz: minFreq,
      upperEdgeHertz: maxFreq,
      dtype: powers.dtype,
    });
    const mels = matmul(powers, toMel);
    return inDType(linalg.matrixTranspose(powerToDb ? this.decibels(mels) : mels), this.dtype);
  }

  /** Of frames that are centred on multiples of the stride. */
  private spectra(sounds: Tensor): Tensor {
    const { fftLength, sequenceLength, sequenceStride, window } = this.settings;
    const half = Math.floor(fftLength / 2);
    const margins = sounds.shape.map((_, axis) => (axis === sounds.rank - 1 ? [half, half] : [0, 0]));
    const frames = signal.frame(sounds.pad(margins, { mode: 'REFLECT' }), fftLength, sequenceStride);
    const { dtype } = sounds;
    const spare = fftLength - sequenceLength;
    const taper =
      window && WINDOWS[window](sequenceLength, { dtype }).pad([[Math.floor(spare / 2), Math.ceil(spare / 2)]]);
    return signal.rfft(taper ? frames.multiply(taper) : frames);
  }

  private decibels(powers: Tensor): Tensor {
    const { minPower, refPower, topDb } = this.settings;
    const reference = Math.log(Math.max(Math.abs(refPower), minPower));
    const levels = powers
      .maximum(minPower)
      .log()
      .subtract(reference)
      .multiply(10 / Math.LN10);
    return levels.maximum(levels.reduceMax().subtract(topDb));
  }
}
