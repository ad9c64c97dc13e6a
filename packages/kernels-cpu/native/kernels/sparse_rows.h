#pragma once

#include <cstdint>

#include "kernels/extents.h"

namespace tensorloom {

// The product of a sparse matrix of `m` rows with each slice of a dense `[outer, n, inner]`. The entries of row `j` are
// those from `splits[j]` up to `splits[j + 1]`.
template <typename T, typename Index>
struct SparseRows {
  const int64_t* splits;
  const Index* columns;
  const T* weights;
  const T* dense;
  T* result;
  int64_t m;
  int64_t n;
  int64_t inner;
};

// Writes some rows of some slices of the result.
template <typename T, typename Index>
void MultiplySparseRows(const SparseRows<T, Index>& product, Interval slices, Interval rows);

}  // namespace tensorloom
