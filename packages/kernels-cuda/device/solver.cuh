// The work around cuSOLVER, whose matrices are column-major.
#pragma once
#include "matrix.cuh"

// cuSOLVER must not see what is not finite. Zeroes such an element, and flags its matrix.
template <typename T, bool kLowerOnly>
void screen(i64 at, T* batch, i32* flags, i64 rows, i64 columns) {
  if (isfinite(realPart(batch[at])) && isfinite(imaginaryPart(batch[at]))) return;
  batch[at] = T(0);
  if (!kLowerOnly || at % rows >= at / rows % columns) flags[at / (rows * columns)] = 1;
}

template <typename T>
void spoilFlagged(i64 at, T* batch, const i32* flags, i64 size) {
  if (flags[at / size] != 0) batch[at] = undefined<T>();
}

inline void checkConverged(i64 at, const i32* statuses, Site site) {
  if (statuses[at] != 0) site.fail();
}

template <typename T>
void takeLower(i64 at, const T* factors, const i32* statuses, T* output, i64 n) {
  const i64 matrix = at / (n * n), row = at / n % n, column = at % n;
  output[at] = column > row ? T(0) : statuses[matrix] != 0 ? undefined<T>() : factors[(matrix * n + column) * n + row];
}

// `factors` has `stored` columns of `m` elements for each matrix.
template <typename T>
void takeUpper(i64 at, const T* factors, T* output, i64 m, i64 stored, i64 rows, i64 n) {
  const i64 matrix = at / (rows * n), row = at / n % rows, column = at % n;
  output[at] = column < row ? T(0) : factors[(matrix * stored + column) * m + row];
}

template <typename T>
void conjugateAll(i64 at, const T* input, T* output) {
  output[at] = conjugate(input[at]);
}

// Turns a list of row exchanges, counted from 1, into a permutation and its sign.
inline void applyPivots(i64 at, const i64* pivots, i32* permutations, i32* signs, i64 n) {
  i32* permutation = permutations + at * n;
  for (i64 i = 0; i < n; ++i) permutation[i] = i32(i);
  i32 sign = 1;
  for (i64 i = 0; i < n; ++i) {
    const i64 other = pivots[at * n + i] - 1;
    if (other <= i || other >= n) continue;
    exchange(permutation[i], permutation[other]);
    sign = -sign;
  }
  signs[at] = sign;
}
