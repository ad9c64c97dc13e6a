#pragma once

#include <algorithm>
#include <complex>
#include <cstdint>
#include <limits>
#include <vector>

#include "kernels/gemm/block_product.h"
#include "linalg/rows.h"
#include "runtime/thread_pool.h"

namespace tensorloom::linalg {

// A view of a matrix. One that is written to has contiguous rows and is not conjugated.
template <typename T>
struct Matrix {
  T* data;
  int64_t rows;
  int64_t columns;
  int64_t row_stride = columns;
  int64_t column_stride = 1;
  bool conjugated = false;

  T* Row(int64_t row) const { return data + row * row_stride; }
  T& operator()(int64_t row, int64_t column) const { return Row(row)[column * column_stride]; }
  T Value(int64_t row, int64_t column) const {
    return conjugated ? Conjugate((*this)(row, column)) : (*this)(row, column);
  }

  Matrix Block(int64_t row, int64_t column, int64_t height, int64_t width) const {
    return {Row(row) + column * column_stride, height, width, row_stride, column_stride, conjugated};
  }
  // Everything from one element down and to the right.
  Matrix From(int64_t row, int64_t column) const { return Block(row, column, rows - row, columns - column); }
  Matrix Transposed() const { return {data, columns, rows, column_stride, row_stride, conjugated}; }
  Matrix Conjugated() const { return {data, rows, columns, row_stride, column_stride, !conjugated}; }
};

// Working memory that the matrices of a batch use in turn.
template <typename T>
class Workspace {
 public:
  // A matrix of undefined values, valid until the next call. Rows start on cache lines. Long ones lie an odd number of
  // lines apart, so that a column does not fall into one cache set.
  Matrix<T> Take(int64_t rows, int64_t columns) {
    constexpr int64_t kLine = 64 / sizeof(T);
    const int64_t stride = ((columns + kLine - 1) / kLine | 1) * kLine;
    if (lines_.size() < static_cast<size_t>(rows * stride / kLine)) lines_.resize(rows * stride / kLine);
    return {reinterpret_cast<T*>(lines_.data()), rows, columns, stride};
  }

 private:
  struct alignas(64) Line {
    Line() {}
    std::byte bytes[64];
  };
  std::vector<Line> lines_;
};

template <typename T>
void Copy(const Matrix<T>& from, const Matrix<T>& to) {
  const bool rows_are_runs = from.column_stride == 1 && to.column_stride == 1 && !from.conjugated;
  if (rows_are_runs && from.columns >= kShortRow) {
    for (int64_t i = 0; i < from.rows; ++i) std::copy_n(from.Row(i), from.columns, to.Row(i));
    return;
  }
  // Narrow strips keep the lines of a transposed source in the cache.
  for (int64_t strip = 0; strip < from.columns; strip += 8) {
    const int64_t end = std::min(strip + 8, from.columns);
    for (int64_t i = 0; i < from.rows; ++i) {
      for (int64_t j = strip; j < end; ++j) to(i, j) = from.Value(i, j);
    }
  }
}

template <typename T>
void Fill(const Matrix<T>& matrix, T value) {
  for (int64_t i = 0; i < matrix.rows; ++i) std::fill_n(matrix.Row(i), matrix.columns, value);
}

template <typename T>
void SetIdentity(const Matrix<T>& matrix) {
  Fill(matrix, T{0});
  for (int64_t i = 0; i < std::min(matrix.rows, matrix.columns); ++i) matrix(i, i) = 1;
}

template <typename T>
void ClearAboveDiagonal(const Matrix<T>& matrix) {
  for (int64_t i = 0; i < std::min(matrix.rows, matrix.columns); ++i) {
    std::fill(matrix.Row(i) + i + 1, matrix.Row(i) + matrix.columns, T{0});
  }
}

template <typename T>
T NotANumber() {
  constexpr RealOf<T> kNan = std::numeric_limits<RealOf<T>>::quiet_NaN();
  if constexpr (kIsComplex<T>) return {kNan, kNan};
  return kNan;
}

// Where a recursive algorithm halves more than 16 rows: on a multiple of 16, so that blocks fill vectors.
inline int64_t SplitPoint(int64_t size) { return (size / 2 + 15) / 16 * 16; }

// Assigns `a b` to `c`, adds it or subtracts it.
template <typename T>
void Multiply(Update update, const Matrix<T>& c, const Matrix<T>& a, const Matrix<T>& b, Threads threads);

struct Triangle {
  bool lower;
  bool unit_diagonal = false;
};

// Overwrites `b` with the solution of `a x = b`, reading one triangle of `a`.
template <typename T>
void SolveTriangular(const Matrix<T>& a, Triangle triangle, const Matrix<T>& b, Threads threads);

}  // namespace tensorloom::linalg
