#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "kernels/extents.h"
#include "linalg/matrix.h"
#include "runtime/status.h"

namespace tensorloom::linalg {

// The plane rotation that takes (x, y) to (length, 0).
struct Givens {
  Givens(double x, double y) : length(std::sqrt(x * x + y * y)) {
    // The squares may have underflowed. Scaling is exact, and std::hypot would need glibc 2.35.
    if (length < 1e-140) {
      const double scaled_x = x * 0x1p600, scaled_y = y * 0x1p600;
      length = std::sqrt(scaled_x * scaled_x + scaled_y * scaled_y) * 0x1p-600;
    }
    if (length == 0) return;
    cosine = x / length;
    sine = y / length;
  }

  double length;
  double cosine = 1;
  double sine = 0;
};

// The product of the rotations that an iteration makes. They are applied in large batches, strip by strip, so that a
// strip stays in the cache and threads share the work.
template <typename T>
class RotationProduct {
 public:
  // With an order of 0, rotations are dropped.
  void Reset(int64_t order, Threads threads) {
    rows_ = space_.Take(order, RoundUp(order, kLine));
    threads_ = threads;
    // An iteration that gave up has left some.
    pending_.clear();
    SetIdentity(rows_);
  }

  void Rotate(int64_t first, int64_t second, const Givens& by) {
    if (rows_.rows == 0) return;
    pending_.push_back({first, second, static_cast<T>(by.cosine), static_cast<T>(by.sine)});
    if (pending_.size() == kBatch) Flush();
  }

  const T* Row(int64_t row) {
    if (!pending_.empty()) Flush();
    return rows_.Row(row);
  }

 private:
  static constexpr int64_t kLine = 64 / sizeof(T);
  static constexpr size_t kBatch = 8192;

  void Flush() {
    const int64_t grain = CeilDivide(kMultiplyAddsPerThread, kLine * pending_.size());
    threads_.Split(rows_.columns / kLine, grain, [&](int64_t begin, int64_t end, int) {
      Simd<T>().rotate(pending_, rows_.data + begin * kLine, rows_.row_stride, (end - begin) * kLine);
    });
    pending_.clear();
  }

  Workspace<T> space_;
  Matrix<T> rows_{};
  Threads threads_{1};
  std::vector<Rotation<T>> pending_;
};

// A real matrix that is zero but for its diagonal and one band beside it, and whose norm is near 1 or is 0.
struct TwoBands {
  std::vector<double> diagonal;
  std::vector<double> band;

  void Resize(int64_t order) {
    diagonal.resize(order);
    band.resize(order);
  }

  // Calls step(first, last) on the last block that the band still couples, until none is left.
  template <typename Step>
  void Diagonalize(double epsilon, const Step& step) {
    const auto couples = [&](int64_t i) {
      const double beside = std::abs(diagonal[i]) + std::abs(diagonal[i + 1]);
      if (std::abs(band[i]) <= epsilon * (beside + epsilon)) band[i] = 0;
      return band[i] != 0;
    };
    int64_t steps_left = 60 * diagonal.size();
    for (int64_t last = diagonal.size() - 1; last > 0;) {
      int64_t first = last;
      while (first > 0 && couples(first - 1)) --first;
      if (first == last) {
        --last;
        continue;
      }
      if (--steps_left < 0) throw InvalidArgument("the iteration must converge, got a matrix on which it does not.");
      step(first, last);
    }
  }
};

// The eigenvalue of [[a, b], [b, c]] that is nearer to c.
inline double WilkinsonShift(double a, double b, double c) {
  const double half = (a - c) / 2;
  return b == 0 ? c : c - b * b / (half + std::copysign(std::sqrt(half * half + b * b), half));
}

}  // namespace tensorloom::linalg
