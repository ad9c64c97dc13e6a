// The work around cuFFT.
#pragma once
#include "scalar.cuh"

// cuFFT overwrites the spectrum of a real signal, and leaves its result undefined unless the ends of that are real.
template <typename T>
__forceinline__ void copySpectrum(i64 at, const T* input, T* output, i64 length) {
  const i64 bin = at % (length / 2 + 1);
  output[at] = bin == 0 || 2 * bin == length ? T(input[at].re) : input[at];
}

template <typename Real>
__forceinline__ void divideBy(i64 at, Real* values, i64 divisor) {
  values[at] /= Real(divisor);
}
