import { NO_GRADIENT, complex, ints, positive, uniform } from './inputs.ts';

/** The transforms of one rank. The real ones crop their input to an even and to an odd length. */
function transforms(suffix, outer) {
  const cropped = (draw, attrs) =>
    [4, 5].map((last) => ({ input: draw([2, ...outer, 6]), fft_length: ints([...outer, last]), ...attrs }));
  return {
    [`FFT${suffix}`]: [{ input: complex([2, ...outer, 6]) }],
    [`IFFT${suffix}`]: [{ input: complex([...outer, 5]) }],
    [`RFFT${suffix}`]: cropped(uniform, { Tcomplex: 'complex128' }),
    [`IRFFT${suffix}`]: cropped(complex, { Treal: 'float64' }),
  };
}

export default {
  ...transforms('', []),
  ...transforms('2D', [3]),
  ...transforms('3D', [2, 3]),
  AudioSpectrogram: [false, true].map((squared) => ({
    input: uniform([14, 2]),
    window_size: 6,
    stride: 4,
    magnitude_squared: squared,
  })),
  Mfcc: [
    {
      spectrogram: positive([1, 2, 17]),
      sample_rate: ints(8000),
      filterbank_channel_count: 5,
      dct_coefficient_count: 3,
    },
  ],
  EncodeWav: NO_GRADIENT,
};
