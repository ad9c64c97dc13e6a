#pragma once

#include <cstdint>

// SIMD passes over the rows of a matrix that go with the microkernel, for float and double.
namespace tensorloom {

struct MatrixStrides {
  int64_t row;
  int64_t column;
};

// Copies a matrix of any strides into rows that are `to_row` apart.
template <typename T>
struct MatrixCopy {
  int64_t rows;
  int64_t columns;
  const T* from;
  MatrixStrides strides;
  T* to;
  int64_t to_row;
};

void CopyMatrix(const MatrixCopy<float>& copy);
void CopyMatrix(const MatrixCopy<double>& copy);

// Sets result[i] to the dot product of a contiguous row of the matrix with a contiguous vector.
template <typename T>
struct RowDots {
  int64_t rows;
  int64_t depth;
  const T* matrix;
  int64_t matrix_row;
  const T* vector;
  T* result;
};

void DotRows(const RowDots<float>& dots);
void DotRows(const RowDots<double>& dots);

}  // namespace tensorloom
