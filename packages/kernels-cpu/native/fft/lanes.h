#pragma once

#include <complex>
#include <cstdint>
#include <span>

// Fourier transforms of as many sequences at once as a vector has lanes, and the passes that go around them.
namespace tensorloom::fft {

// Complex sequences. Swapping the parts of both its input and its output turns a transform into its inverse.
template <typename T>
struct Lines {
  std::complex<T>* data;
  int64_t line_stride;
  int64_t step = 1;
  bool swapped = false;

  Lines From(int64_t line) const { return {data + line * line_stride, line_stride, step, swapped}; }
};

// Length `n` is split by these, in this order, for as long as each divides it.
inline constexpr int kRadices[] = {8, 4, 2, 3, 5, 7, 11, 13};

// A transform as a convolution: the line times `chirp`, convolved at a longer length, and times `chirp` again.
template <typename T>
struct Convolution {
  std::span<const std::complex<T>> chirp;
  // The spectrum to multiply by, and the roots of its length.
  std::span<const std::complex<T>> filter;
  const std::complex<T>* roots;
};

template <typename T>
struct Routines {
  int64_t lanes;
  // Transforms at most `lanes` lines and multiplies them by `scale`. `roots[k]` is exp(-2 pi i k / n). `work` is
  // aligned and holds `4 n lanes` numbers.
  void (*transform)(int64_t n, const std::complex<T>* roots, int64_t count, Lines<T> in, Lines<T> out, T scale,
                    T* work);
  // As `transform`, with `work` for the filter's length.
  void (*convolve)(const Convolution<T>& by, int64_t count, Lines<T> in, Lines<T> out, T scale, T* work);
  // x[k] *= factors[k]
  void (*multiply)(int64_t n, const std::complex<T>* factors, std::complex<T>* x);
  // For 0 < k < n: out[k] = c + factors[k] (x[k] - c), where c is the conjugate of x[n - k].
  void (*mix_mirrored)(int64_t n, const std::complex<T>* factors, const std::complex<T>* x, std::complex<T>* out);
};

// The routines for this processor.
template <typename T>
Routines<T> ChooseRoutines();

}  // namespace tensorloom::fft
