#pragma once

#include <complex>
#include <cstdint>
#include <span>

#include "kernels/element_types.h"

// Arithmetic on contiguous rows, which is all that the unblocked parts of the factorisations do.
namespace tensorloom::linalg {

template <typename T>
using RealOf = decltype(std::abs(T{}));

template <typename T>
T Conjugate(T value) {
  if constexpr (kIsComplex<T>) return std::conj(value);
  return value;
}

// A product without std::complex's recovery of infinities, which keeps a loop from being vectorised.
template <typename T>
T Times(T a, T b) {
  if constexpr (kIsComplex<T>) {
    return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
  }
  return a * b;
}

// Replaces two rows x and y with `cosine x + sine y` and `cosine y - sine x`.
template <typename T>
struct Rotation {
  int64_t first;
  int64_t second;
  T cosine;
  T sine;
};

template <typename T>
struct RowRoutines {
  void (*add_scaled)(int64_t count, T factor, const T* x, T* y);
  void (*add_scaled_pairs)(int64_t count, std::complex<T> factor, const std::complex<T>* x, std::complex<T>* y);
  T (*dot)(int64_t count, const T* x, const T* y);
  void (*divide)(int64_t count, T divisor, T* x);
  // Applies rotations, in order, to `width` columns, which are whole cache lines.
  void (*rotate)(std::span<const Rotation<T>> rotations, T* rows, int64_t stride, int64_t width);
};

struct AllRowRoutines : RowRoutines<float>, RowRoutines<double> {
  AllRowRoutines();
};

// The routines for this processor.
template <typename T>
const RowRoutines<T>& Simd() {
  static const AllRowRoutines routines;
  return routines;
}

// A shorter row does not repay a call.
inline constexpr int64_t kShortRow = 8;

// y += factor x
template <typename T>
inline void AddScaled(int64_t count, T factor, const T* x, T* y) {
  if (count < kShortRow) {
    for (int64_t i = 0; i < count; ++i) y[i] += Times(factor, x[i]);
  } else if constexpr (kIsComplex<T>) {
    Simd<RealOf<T>>().add_scaled_pairs(count, factor, x, y);
  } else {
    Simd<T>().add_scaled(count, factor, x, y);
  }
}

// The sum of conj(x) y.
template <typename T>
inline T Dot(int64_t count, const T* x, const T* y) {
  if constexpr (!kIsComplex<T>) {
    if (count >= kShortRow) return Simd<T>().dot(count, x, y);
  }
  T sum{};
  for (int64_t i = 0; i < count; ++i) sum += Times(Conjugate(x[i]), y[i]);
  return sum;
}

template <typename T>
inline void Divide(int64_t count, T divisor, T* x) {
  if constexpr (kIsComplex<T>) {
    const T inverse = T{1} / divisor;
    for (int64_t i = 0; i < count; ++i) x[i] = Times(x[i], inverse);
  } else if (count >= kShortRow) {
    Simd<T>().divide(count, divisor, x);
  } else {
    for (int64_t i = 0; i < count; ++i) x[i] /= divisor;
  }
}

}  // namespace tensorloom::linalg
