// Cholesky and LU factors, and the solves. Each works in place.
#pragma once
#include "matrix.cuh"

template <typename T>
void cholesky(T* batch, i64 n) {
  const Matrix<T> a(batch, n, n);
  for (i64 j = 0; j < n; ++j) {
    const auto pivot = realPart(a(j, j));
    if (!(pivot > 0)) return a.assign([](i64 row, i64 column) { return column <= row ? undefined<T>() : T(0); });
    const auto root = sqrt(pivot);
    together(n, [&](i64 i) { a(i, j) = i < j ? T(0) : i == j ? T(root) : a(i, j) / root; });
    const i64 rest = n - j - 1;
    together(rest * rest, [&](i64 at) {
      const i64 row = j + 1 + at / rest, column = j + 1 + at % rest;
      if (column <= row) a(row, column) = a(row, column) - a(row, j) * conjugate(a(column, j));
    });
  }
}

template <typename T>
void lu(T* batch, i32* permutations, i32* signs, i64 n) {
  const Matrix<T> a(batch, n, n);
  i32* permutation = permutations + blockIdx.x * n;
  together(n, [&](i64 i) { permutation[i] = i32(i); });
  i32 sign = 1;
  for (i64 j = 0; j < n; ++j) {
    i64 best = j;
    for (i64 i = j + 1; i < n; ++i) best = magnitude(a(i, j)) > magnitude(a(best, j)) ? i : best;
    if (best != j) {
      sign = -sign;
      together(n, [&](i64 column) { exchange(a(j, column), a(best, column)); });
      if (threadIdx.x == 0) exchange(permutation[j], permutation[best]);
    }
    const i64 rest = n - j - 1;
    const T pivot = a(j, j);
    if (pivot != T(0)) together(rest, [&](i64 i) { a(j + 1 + i, j) = a(j + 1 + i, j) / pivot; });
    together(rest * rest, [&](i64 at) {
      const i64 row = j + 1 + at / rest, column = j + 1 + at % rest;
      a(row, column) = a(row, column) - a(row, j) * a(j, column);
    });
  }
  if (threadIdx.x == 0) signs[blockIdx.x] = sign;
}

// A block for each column of each right-hand side.
template <typename T, bool kLower, bool kUnitDiagonal>
void solveTriangular(const T* matrices, T* sides, i64 n, i64 columns) {
  const T* a = matrices + blockIdx.x / columns * n * n;
  T* x = sides + blockIdx.x / columns * n * columns + blockIdx.x % columns;
  for (i64 step = 0; step < n; ++step) {
    const i64 j = kLower ? step : n - 1 - step;
    const T solved = kUnitDiagonal ? x[j * columns] : x[j * columns] / a[j * n + j];
    together(n - step, [&](i64 distance) {
      const i64 i = kLower ? j + distance : j - distance;
      x[i * columns] = i == j ? solved : x[i * columns] - a[i * n + j] * solved;
    });
  }
}

// Elimination with partial pivoting, which widens the upper band to two. A thread for each column repeats it.
template <typename T, bool kPerturbs>
void solveTridiagonal(i64 at, const T* matrices, T* sides, T* scratch, i64 n, i64 columns) {
  using Real = decltype(magnitude(T(0)));
  const T *above = matrices + at / columns * 3 * n, *diagonal = above + n, *below = diagonal + n;
  T* x = sides + at / columns * n * columns + at % columns;
  T* upper = scratch + at * 3 * n;
  const auto band = [&](i64 i, int k) -> T& { return upper[3 * i + k]; };
  T row[3] = {diagonal[0], n > 1 ? above[0] : T(0), T(0)};
  Real largest = 0;
  for (i64 i = 0; i < n; ++i) {
    T next[3] = {T(0), T(0), T(0)};
    if (i + 1 < n) {
      next[0] = below[i + 1];
      next[1] = diagonal[i + 1];
      if (i + 2 < n) next[2] = above[i + 1];
    }
    if (magnitude(next[0]) > magnitude(row[0])) {
      for (int k = 0; k < 3; ++k) exchange(row[k], next[k]);
      exchange(x[i * columns], x[(i + 1) * columns]);
    }
    const T factor = next[0] == T(0) ? T(0) : next[0] / row[0];
    if (i + 1 < n) x[(i + 1) * columns] = x[(i + 1) * columns] - factor * x[i * columns];
    for (int k = 0; k < 3; ++k) {
      band(i, k) = row[k];
      largest = fmax(largest, magnitude(row[k]));
      row[k] = k == 2 ? T(0) : next[k + 1] - factor * row[k + 1];
    }
  }
  const Real floor = Real(sizeof(Real) == 4 ? 0x1p-23 : 0x1p-52) * (largest > 0 ? largest : 1);
  for (i64 i = n - 1; i >= 0; --i) {
    T pivot = band(i, 0), rest = x[i * columns];
    if (kPerturbs && magnitude(pivot) < floor) pivot = T(realPart(pivot) < 0 ? -floor : floor);
    if (pivot == T(0)) {
      for (i64 j = 0; j < n; ++j) x[j * columns] = undefined<T>();
      return;
    }
    for (int k = 1; k <= 2 && i + k < n; ++k) rest = rest - band(i, k) * x[(i + k) * columns];
    x[i * columns] = rest / pivot;
  }
}
