#pragma once

#include <cmath>
#include <limits>
#include <vector>

#include "linalg/matrix.h"

namespace tensorloom::linalg {

// Divides a matrix by a power of two, so that sums of its squares stay in range. Returns that power, or NaN if some
// element is not finite.
template <typename T>
RealOf<T> ScaleToUnit(const Matrix<T>& matrix) {
  using Real = RealOf<T>;
  // Magnitudes are ordered as their bits are, with NaN greatest, and a maximum of integers vectorises.
  using Bits = std::conditional_t<sizeof(Real) == 4, int32_t, int64_t>;
  const int64_t width = matrix.columns * (kIsComplex<T> ? 2 : 1);
  Bits most = 0;
  for (int64_t i = 0; i < matrix.rows; ++i) {
    const Real* row = reinterpret_cast<Real*>(matrix.Row(i));
    for (int64_t j = 0; j < width; ++j) most = std::max(most, __builtin_bit_cast(Bits, std::abs(row[j])));
  }
  const Real largest = __builtin_bit_cast(Real, most);
  if (!std::isfinite(largest)) return NotANumber<Real>();
  if (largest < std::numeric_limits<Real>::min() || (largest > Real{0.125} && largest < 16)) return 1;
  const Real scale = std::ldexp(Real{1}, std::ilogb(largest));
  for (int64_t i = 0; i < matrix.rows; ++i) Divide(width, scale, reinterpret_cast<Real*>(matrix.Row(i)));
  return scale;
}

// A sequence of Householder reflections `H = I - tau v v^H`, of which the j-th leaves the first j elements alone. They
// act on vectors that are stored as the rows of a matrix.
template <typename T>
class Reflectors {
 public:
  // How many are applied at once, as matrix products.
  static constexpr int64_t kBlock = 32;

  void Reset(int64_t count, int64_t length) {
    vectors_ = space_.Take(count, length);
    taus_.resize(count);
  }

  // The j-th vector, from its element j on.
  const T* vector(int64_t j) const { return vectors_.Row(j) + j; }
  T tau(int64_t j) const { return taus_[j]; }

  // Sets the j-th reflection to the one that maps `x`, whose elements are `stride` apart, to a real multiple of the
  // first axis. Returns that multiple.
  RealOf<T> Make(int64_t j, const T* x, int64_t stride = 1) {
    using Limits = std::numeric_limits<RealOf<T>>;
    const int64_t length = vectors_.columns - j;
    T* v = vectors_.Row(j) + j;
    std::fill(v - j % kBlock, v, T{0});
    for (int64_t i = 0; i < length; ++i) v[i] = x[i * stride];
    const T head = v[0];
    const RealOf<T> rest = std::real(Dot(length - 1, v + 1, v + 1)) + std::imag(head) * std::imag(head);
    if (rest <= Limits::min() / Limits::epsilon()) {
      // The identity, with a tau that can be divided by.
      std::fill_n(v, length, T{0});
      taus_[j] = 1;
      return std::real(head);
    }
    const RealOf<T> norm = std::sqrt(std::real(head) * std::real(head) + rest);
    const RealOf<T> image = std::real(head) >= 0 ? -norm : norm;
    Divide(length - 1, head - image, v + 1);
    v[0] = 1;
    taus_[j] = Conjugate((image - head) / image);
    return image;
  }

  // Applies reflections `begin` to `end`, which lie in one block, to each row. `undo` applies their inverse.
  void Apply(int64_t begin, int64_t end, const Matrix<T>& rows, Threads threads, bool undo = false) {
    const int64_t count = end - begin;
    const auto factor = [&](int64_t j) { return undo ? Conjugate(taus_[j]) : taus_[j]; };
    if (count < 8 || rows.rows < 16) {
      for (int64_t step = 0; step < count; ++step) {
        const int64_t j = undo ? end - 1 - step : begin + step;
        const int64_t length = rows.columns - j;
        for (int64_t i = 0; i < rows.rows; ++i) {
          T* row = rows.Row(i) + j;
          AddScaled(length, -Times(factor(j), Dot(length, vector(j), row)), vector(j), row);
        }
      }
      return;
    }
    // The multiples of the vectors that each row loses solve a triangular system in the vectors' inner products.
    const Matrix<T> v = vectors_.Block(begin, begin, count, rows.columns - begin);
    const Matrix<T> x = rows.From(0, begin);
    const Matrix<T> gram = gram_space_.Take(count, count);
    const Matrix<T> multiples = multiples_space_.Take(count, x.rows);
    const Matrix<T> products = products_space_.Take(x.rows, count);
    Multiply(Update::kAssign, gram, v.Conjugated(), v.Transposed(), threads);
    for (int64_t j = 0; j < count; ++j) gram(j, j) = T{1} / factor(begin + j);
    Multiply(Update::kAssign, products, x, v.Transposed().Conjugated(), threads);
    Copy(products.Transposed(), multiples);
    SolveTriangular(gram, {.lower = !undo}, multiples, threads);
    Multiply(Update::kSubtract, x, multiples.Transposed(), v, threads);
  }

  // Applies the j-th reflection to the columns of `rest`, which hold the elements that it changes.
  void ApplyToColumns(int64_t j, const Matrix<T>& rest) {
    const T* v = vector(j);
    sum_.assign(rest.columns, T{0});
    for (int64_t i = 0; i < rest.rows; ++i) AddScaled(rest.columns, Conjugate(v[i]), rest.Row(i), sum_.data());
    for (int64_t i = 0; i < rest.rows; ++i) AddScaled(rest.columns, -Times(taus_[j], v[i]), sum_.data(), rest.Row(i));
  }

  // Applies the inverse of the whole sequence. Rows that start as the identity's need only the earlier reflections.
  void Undo(const Matrix<T>& rows, Threads threads, bool from_identity = false) {
    for (int64_t end = vectors_.rows; end > 0;) {
      const int64_t begin = (end - 1) / kBlock * kBlock;
      Apply(begin, end, rows.From(from_identity ? begin : 0, 0), threads, true);
      end = begin;
    }
  }

 private:
  Workspace<T> space_;
  Workspace<T> gram_space_;
  Workspace<T> multiples_space_;
  Workspace<T> products_space_;
  Matrix<T> vectors_{};
  std::vector<T> taus_;
  std::vector<T> sum_;
};

}  // namespace tensorloom::linalg
