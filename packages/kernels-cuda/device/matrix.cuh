// What the factorisations share. One block works on each matrix of a batch, in global memory.
#pragma once
#include "ordering.cuh"

constexpr int kMatrixThreads = 64;

// Shares out a range among the block, after all earlier work and before all later work.
template <typename Visit>
__forceinline__ void together(i64 count, Visit visit) {
  __syncthreads();
  for (i64 i = threadIdx.x; i < count; i += kMatrixThreads) visit(i);
  __syncthreads();
}

// This block's matrix in a dense row-major batch.
template <typename T>
struct Matrix {
  T* data;
  i64 rows, columns;

  Matrix(T* batch, i64 height, i64 width) : data(batch + blockIdx.x * height * width), rows(height), columns(width) {}
  T& operator()(i64 row, i64 column) const { return data[row * columns + column]; }

  // Sets each element to `valueAt(row, column)`.
  template <typename ValueAt>
  void assign(ValueAt valueAt) const {
    together(rows * columns, [&](i64 i) { data[i] = valueAt(i / columns, i % columns); });
  }

  void setIdentity() const {
    assign([](i64 row, i64 column) { return T(row == column); });
  }
};

template <typename T>
T undefined() {
  if constexpr (kComplex<T>)
    return T(notANumber(), notANumber());
  else
    return notANumber();
}

template <typename T>
double squaredSize(T x) {
  return realPart(x) * realPart(x) + imaginaryPart(x) * imaginaryPart(x);
}

template <typename T>
__forceinline__ void exchange(T& a, T& b) {
  const T first = a;
  a = b;
  b = first;
}

// Divides by a power of two near the largest element, so that squares stay in range. Gives that, or NaN unless finite.
template <typename T>
double scaleToUnit(Matrix<T> a) {
  double largest = 0;
  together(a.rows * a.columns, [&](i64 i) {
    largest = maximum<double>(largest, maximum(fabs(realPart(a.data[i])), fabs(imaginaryPart(a.data[i]))));
  });
  largest = acrossGroup<kMatrixThreads, Max>(largest);
  if (!isfinite(largest)) return notANumber();
  if (largest < 1e-300) return 1;
  const double scale = ldexp(1.0, ilogb(largest));
  a.assign([&](i64 row, i64 column) { return a(row, column) / scale; });
  return scale;
}

// Sets `order[k]` to the index of the k-th least key.
template <typename KeyOf>
void rank(i64 count, i32* order, KeyOf keyOf) {
  together(count, [&](i64 i) {
    const u64 own = sortKey(keyOf(i));
    i64 place = 0;
    for (i64 j = 0; j < count; ++j) place += sortKey(keyOf(j)) < own || (sortKey(keyOf(j)) == own && j < i);
    order[place] = i32(i);
  });
}

// The unitary `[c, s; -conj(s), c]`, with a real c.
template <typename T>
struct Rotation {
  double c;
  T s;

  // Multiplies two elements of a column from the left.
  void turnRows(T& upper, T& lower) const {
    const T first = upper;
    upper = first * c + s * lower;
    lower = lower * c - conjugate(s) * first;
  }

  // Multiplies two elements of a row by the adjoint, from the right.
  void turnColumns(T& left, T& right) const { Rotation{c, conjugate(s)}.turnRows(left, right); }
};
