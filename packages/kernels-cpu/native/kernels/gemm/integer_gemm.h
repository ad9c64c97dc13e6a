#pragma once

#include <algorithm>
#include <cstddef>
#include <type_traits>

#include "kernels/gemm/gemm.h"

namespace tensorloom {

// `Gemm` for an unsigned type. It wraps, so it serves the signed type of the same size too.
template <typename T>
class IntegerGemm {
 public:
  IntegerGemm(const GemmShape& shape, Threads threads) : shape_(shape), threads_(threads) {}

  size_t ScratchBytes() const { return shape_.b.column == 1 ? 0 : WholeLines<T>(shape_.k * shape_.n) * sizeof(T); }

  void Run(const T* a, const T* b, T* c, std::byte* scratch) const {
    const GemmShape shape = shape_;
    int64_t b_row = shape.b.row;
    if (shape.b.column != 1) {
      T* dense = reinterpret_cast<T*>(scratch);
      for (int64_t k = 0; k < shape.k; ++k) {
        for (int64_t j = 0; j < shape.n; ++j) dense[k * shape.n + j] = b[k * shape.b.row + j * shape.b.column];
      }
      b = dense;
      b_row = shape.n;
    }
    threads_.Split(shape.m, StreamingGrain(shape.k * shape.n * sizeof(T)), [=](int64_t begin, int64_t end, int) {
      for (int64_t i = begin; i < end; ++i) {
        T* sums = c + i * shape.c_row;
        std::fill_n(sums, shape.n, T{0});
        for (int64_t k = 0; k < shape.k; ++k) {
          AddMultiple(a[i * shape.a.row + k * shape.a.column], b + k * b_row, shape.n, sums);
        }
      }
    });
  }

 private:
  // A narrow type would be promoted to int, which may not overflow.
  static void AddMultiple(std::common_type_t<T, unsigned> factor, const T* row, int64_t count, T* sums) {
    for (int64_t j = 0; j < count; ++j) sums[j] += factor * row[j];
  }

  GemmShape shape_;
  Threads threads_;
};

}  // namespace tensorloom
