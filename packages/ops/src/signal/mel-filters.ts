import { invalidArgument } from '@tensorloom/core';

/** The most weights in a filter bank, which is built in JavaScript and held by plans. */
const MAX_WEIGHTS = 2 ** 26;

export interface MelBank {
  readonly filters: number;
  /** Spectrogram bins, from 0 Hz to half the sample rate. */
  readonly bins: number;
  readonly sampleRate: number;
  readonly lowestHertz: number;
  readonly highestHertz: number;
}

const toMel = (hertz: number): number => 1127 * Math.log1p(hertz / 700);

/** `[bins, filters]`: triangles of height 1, evenly spaced on HTK's mel scale. Bins below `firstBin` are left out. */
export function melWeights(bank: MelBank, firstBin: number): Float64Array {
  const { filters, bins, sampleRate, lowestHertz, highestHertz } = bank;
  if (!(lowestHertz >= 0 && lowestHertz < highestHertz && highestHertz <= sampleRate / 2)) {
    const rule = `the band must rise, from 0 Hz or more to at most half the sample rate of ${sampleRate}`;
    throw invalidArgument(`${rule}, got ${lowestHertz} to ${highestHertz} Hz.`);
  }
  if (bins * filters > MAX_WEIGHTS) {
    throw invalidArgument(`a filter bank may have ${MAX_WEIGHTS} weights, got ${bins} bins by ${filters} filters.`);
  }
  const spacing = (toMel(highestHertz) - toMel(lowestHertz)) / (filters + 1);
  const weights = new Float64Array(bins * filters);
  for (let bin = firstBin; bin < bins; bin++) {
    const position = (toMel((bin * sampleRate) / 2 / (bins - 1)) - toMel(lowestHertz)) / spacing - 1;
    for (const filter of [Math.floor(position), Math.floor(position) + 1]) {
      if (filter >= 0 && filter < filters) weights[bin * filters + filter] = 1 - Math.abs(position - filter);
    }
  }
  return weights;
}
