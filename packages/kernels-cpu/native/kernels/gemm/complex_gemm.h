#pragma once

#include <complex>
#include <cstddef>

#include "kernels/gemm/gemm.h"

namespace tensorloom {

// `Gemm` for complex numbers, as one real product: A and C are read as pairs of reals, and each element of B becomes
// the 2 by 2 matrix that multiplies by it.
template <typename T>
class ComplexGemm {
 public:
  using Complex = std::complex<T>;

  ComplexGemm(const GemmShape& shape, Threads threads)
      : shape_(shape),
        threads_(threads),
        real_({shape.m, 2 * shape.n, 2 * shape.k, {2 * shape.k, 1}, {2 * shape.n, 1}, 2 * shape.c_row}, threads) {}

  size_t ScratchBytes() const { return (SizeOfA() + SizeOfB()) * sizeof(Complex) + real_.ScratchBytes(); }

  void Run(const Complex* a, const Complex* b, Complex* c, std::byte* scratch) const {
    const GemmShape& shape = shape_;
    Complex* dense_a = reinterpret_cast<Complex*>(scratch);
    Complex* real_b = dense_a + SizeOfA();
    threads_.Split(shape.m, StreamingGrain(shape.k * sizeof(Complex)), [&](int64_t begin, int64_t end, int) {
      for (int64_t i = begin; i < end; ++i) {
        for (int64_t k = 0; k < shape.k; ++k) dense_a[i * shape.k + k] = a[i * shape.a.row + k * shape.a.column];
      }
    });
    threads_.Split(shape.k, StreamingGrain(shape.n * sizeof(Complex)), [&](int64_t begin, int64_t end, int) {
      for (int64_t k = begin; k < end; ++k) {
        for (int64_t j = 0; j < shape.n; ++j) {
          const Complex value = b[k * shape.b.row + j * shape.b.column];
          real_b[2 * k * shape.n + j] = value;
          real_b[(2 * k + 1) * shape.n + j] = {-value.imag(), value.real()};
        }
      }
    });
    real_.Run(reinterpret_cast<T*>(dense_a), reinterpret_cast<T*>(real_b), reinterpret_cast<T*>(c),
              reinterpret_cast<std::byte*>(real_b + SizeOfB()));
  }

 private:
  int64_t SizeOfA() const { return WholeLines<Complex>(shape_.m * shape_.k); }
  int64_t SizeOfB() const { return WholeLines<Complex>(2 * shape_.k * shape_.n); }

  GemmShape shape_;
  Threads threads_;
  Gemm<T> real_;
};

}  // namespace tensorloom
