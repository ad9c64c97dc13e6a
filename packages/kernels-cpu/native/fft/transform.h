#pragma once

#include <complex>
#include <cstdint>
#include <memory>
#include <numbers>

#include "fft/lanes.h"
#include "runtime/thread_pool.h"

namespace tensorloom::fft {

// exp(-2 pi i k / n)
template <typename T>
std::complex<T> Root(int64_t k, int64_t n) {
  // Whole quarter turns are taken exactly.
  const int64_t quarters = 4 * (k % n) / n;
  std::complex<double> root = std::polar(1.0, -std::numbers::pi / 2 * (4 * (k % n) - quarters * n) / n);
  for (int64_t turn = 0; turn < quarters; ++turn) root = {root.imag(), -root.real()};
  return std::complex<T>(root);
}

// The forward transform of one length.
template <typename T>
class Transform {
 public:
  virtual ~Transform() = default;

  // How many lines it is best given at once.
  virtual int64_t Group() const = 0;
  // In complex numbers, and a whole number of cache lines.
  virtual int64_t ScratchSize() const = 0;
  // Transforms at most `Group()` lines, which may be in place, and multiplies them by `scale`.
  virtual void Run(int64_t count, Lines<T> in, Lines<T> out, T scale, std::complex<T>* scratch) const = 0;
};

// Picks an O(n log n) method for about `lines` sequences of length `n`. `threads` work within one sequence.
template <typename T>
std::unique_ptr<Transform<T>> PlanTransform(int64_t n, int64_t lines, Threads threads);

}  // namespace tensorloom::fft
