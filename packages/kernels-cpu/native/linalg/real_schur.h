#pragma once

#include <cmath>
#include <limits>

#include "linalg/reflectors.h"
#include "linalg/rotations.h"

namespace tensorloom::linalg {

// `A = U T U^T`, where T is upper triangular but for 2 by 2 blocks. Reduction to Hessenberg form, then Francis's
// double-shift steps: Golub and Van Loan, "Matrix Computations", 7.5.
class RealSchur {
 public:
  // The matrix to fill with A. `Compute` leaves T in it.
  Matrix<double> Reset(int64_t order) {
    t_ = t_space_.Take(order, RoundUp(order, kLine));
    Fill(t_, 0.0);
    return t_.Block(0, 0, order, order);
  }

  // False if the iteration does not converge.
  bool Compute(Threads threads) {
    const int64_t n = t_.rows;
    const double scale = ScaleToUnit(t_);
    ReduceToHessenberg();
    rotations_.Reset(n, threads);
    if (!Iterate()) return false;
    for (int64_t i = 0; i < n; ++i) Divide(n, 1 / scale, t_.Row(i));
    basis_ = basis_space_.Take(n, n);
    for (int64_t i = 0; i < n; ++i) std::copy_n(rotations_.Row(i), n, basis_.Row(i));
    reflectors_.Undo(basis_.From(0, 1), threads);
    return true;
  }

  Matrix<double> u() const { return basis_.Transposed(); }

 private:
  static constexpr int64_t kLine = 64 / sizeof(double);

  void ReduceToHessenberg() {
    const int64_t n = t_.rows;
    reflectors_.Reset(n - 1, n - 1);
    for (int64_t j = 0; j + 1 < n; ++j) {
      t_(j + 1, j) = reflectors_.Make(j, &t_(j + 1, j), t_.row_stride);
      for (int64_t i = j + 2; i < n; ++i) t_(i, j) = 0;
      reflectors_.ApplyToColumns(j, t_.Block(j + 1, j + 1, n - j - 1, n - j - 1));
      reflectors_.Apply(j, j + 1, t_.Block(0, 1, n, n - 1), Threads(1));
    }
  }

  bool Iterate() {
    constexpr double kEpsilon = std::numeric_limits<double>::epsilon();
    const auto couples = [&](int64_t i) {
      const double beside = std::abs(t_(i, i)) + std::abs(t_(i - 1, i - 1));
      if (std::abs(t_(i, i - 1)) <= kEpsilon * (beside + kEpsilon)) t_(i, i - 1) = 0;
      return t_(i, i - 1) != 0;
    };
    for (int64_t last = t_.rows - 1, steps = 0; last > 1;) {
      int64_t first = last;
      while (first > 0 && couples(first)) --first;
      if (last - first < 2) {
        last = first - 1;
        steps = 0;
      } else if (++steps > 30) {
        return false;
      } else {
        Step(first, last);
      }
    }
    return true;
  }

  // The shifts are the eigenvalues of the block's last 2 by 2 corner.
  void Step(int64_t first, int64_t last) {
    const Matrix<double> top = t_.From(first, first);
    const double gaps[] = {top(0, 0) - t_(last - 1, last - 1), top(0, 0) - t_(last, last)};
    double x = gaps[0] * gaps[1] - t_(last, last - 1) * t_(last - 1, last) + top(0, 1) * top(1, 0);
    double y = top(1, 0) * (gaps[0] + (top(1, 1) - t_(last, last)));
    double z = top(1, 0) * top(2, 1);
    for (int64_t k = first; k < last; ++k) {
      const bool is_tall = k + 2 <= last;
      const Givens lower(y, z);
      const Givens upper(x, is_tall ? lower.length : y);
      if (is_tall) Rotate(k + 1, lower, k, std::min(k + 3, last));
      Rotate(k, upper, k, std::min(k + 3, last));
      if (k > first) {
        t_(k + 1, k - 1) = 0;
        if (is_tall) t_(k + 2, k - 1) = 0;
      }
      x = t_(k + 1, k);
      y = is_tall ? t_(k + 2, k) : 0;
      z = k + 3 <= last ? t_(k + 3, k) : 0;
    }
  }

  // Rotates rows and columns i and i + 1, which are zero before column `step - 1` and after `last_row`.
  void Rotate(int64_t i, const Givens& by, int64_t step, int64_t last_row) {
    const Rotation<double> rotation{i, i + 1, by.cosine, by.sine};
    const int64_t start = std::max<int64_t>(step - 1, 0) / kLine * kLine;
    Simd<double>().rotate({&rotation, 1}, t_.data + start, t_.row_stride, t_.columns - start);
    for (int64_t row = 0; row <= last_row; ++row) {
      double* pair = t_.Row(row) + i;
      const double left = pair[0];
      pair[0] = rotation.cosine * left + rotation.sine * pair[1];
      pair[1] = rotation.cosine * pair[1] - rotation.sine * left;
    }
    rotations_.Rotate(i, i + 1, by);
  }

  Workspace<double> t_space_;
  Workspace<double> basis_space_;
  // Padded with zeros to whole cache lines.
  Matrix<double> t_{};
  Matrix<double> basis_{};
  Reflectors<double> reflectors_;
  RotationProduct<double> rotations_;
};

}  // namespace tensorloom::linalg
