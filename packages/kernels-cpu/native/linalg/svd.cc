// Reduction to a real bidiagonal matrix, then implicit QR steps: Golub and Van Loan, "Matrix Computations", 8.6.

#include <numeric>

#include "linalg/batch.h"
#include "linalg/reflectors.h"
#include "linalg/rotations.h"

namespace tensorloom::linalg {
namespace {

// For matrices that are at least as tall as they are wide.
template <typename T>
class Svd {
  using Real = RealOf<T>;
  static constexpr double kEpsilon = std::numeric_limits<Real>::epsilon() / 4;

 public:
  explicit Svd(const KernelSpec& spec) : has_vectors_(spec.outputs.size() > 1), order_(spec.inputs[0].shape[2]) {}

  void Run(const Item& item) {
    const Matrix<T> a = item.input<T>(0);
    const int64_t n = a.columns;
    const Matrix<Real> values = item.output<Real>(0);
    const Matrix<T> columns = space_.Take(n, a.rows);
    Copy(a.Transposed(), columns);
    const Real scale = ScaleToUnit(columns);
    if (IsNan(scale)) {
      Fill(values, scale);
      for (int output = 1; has_vectors_ && output <= 2; ++output) Fill(item.output<T>(output), NotANumber<T>());
      return;
    }
    Bidiagonalize(columns);
    left_rotations_.Reset(has_vectors_ ? n : 0, item.threads);
    right_rotations_.Reset(has_vectors_ ? n : 0, item.threads);
    bands_.Diagonalize(kEpsilon, [&](int64_t first, int64_t last) { Step(first, last); });

    const auto rank = [&](int i) { return std::pair(-std::abs(bands_.diagonal[i]), i); };
    std::iota(order_.begin(), order_.end(), 0);
    std::sort(order_.begin(), order_.end(), [&](int i, int j) { return rank(i) < rank(j); });
    for (int64_t i = 0; i < n; ++i) values.data[i] = std::abs(bands_.diagonal[order_[i]]) * scale;
    if (has_vectors_) WriteVectors(item.output<T>(1), item.output<T>(2), item.threads);
  }

 private:
  void Bidiagonalize(const Matrix<T>& columns) {
    const int64_t n = columns.rows;
    bands_.Resize(n);
    left_.Reset(n, columns.columns);
    right_.Reset(std::max<int64_t>(n - 1, 0), std::max<int64_t>(n - 1, 0));
    for (int64_t j = 0; j < n; ++j) {
      bands_.diagonal[j] = left_.Make(j, &columns(j, j));
      if (j + 1 == n) break;
      left_.Apply(j, j + 1, columns.From(j + 1, 0), Threads(1));
      bands_.band[j] = right_.Make(j, &columns(j + 1, j), columns.row_stride);
      right_.ApplyToColumns(j, columns.From(j + 1, j + 1));
    }
  }

  void Step(int64_t first, int64_t last) {
    double* d = bands_.diagonal.data();
    double* e = bands_.band.data();
    for (int64_t k = first; k < last; ++k) {
      if (std::abs(d[k]) <= kEpsilon * std::abs(e[k])) return ClearRow(k, last);
    }
    const double above = last - 1 > first ? e[last - 2] : 0;
    const double shift = WilkinsonShift(d[last - 1] * d[last - 1] + above * above, d[last - 1] * e[last - 1],
                                        d[last] * d[last] + e[last - 1] * e[last - 1]);
    double x = d[first] * d[first] - shift;
    double bulge = d[first] * e[first];
    for (int64_t k = first; k < last; ++k) {
      const Givens right(x, bulge);
      if (k > first) e[k - 1] = right.length;
      const double beside = right.cosine * e[k] - right.sine * d[k];
      const double next = right.cosine * d[k + 1];
      const Givens left(right.cosine * d[k] + right.sine * e[k], right.sine * d[k + 1]);
      d[k] = left.length;
      x = e[k] = left.cosine * beside + left.sine * next;
      d[k + 1] = left.cosine * next - left.sine * beside;
      if (k + 1 < last) {
        bulge = left.sine * e[k + 1];
        e[k + 1] *= left.cosine;
      }
      right_rotations_.Rotate(k, k + 1, right);
      left_rotations_.Rotate(k, k + 1, left);
    }
  }

  // A zero on the diagonal would stall the steps. Rotating the rest of its row away splits the block there.
  void ClearRow(int64_t row, int64_t last) {
    double* d = bands_.diagonal.data();
    double* e = bands_.band.data();
    double bulge = e[row];
    d[row] = e[row] = 0;
    for (int64_t k = row + 1; k <= last; ++k) {
      const Givens by(d[k], bulge);
      d[k] = by.length;
      if (k < last) {
        bulge = -by.sine * e[k];
        e[k] *= by.cosine;
      }
      left_rotations_.Rotate(k, row, by);
    }
  }

  void WriteVectors(const Matrix<T>& u, const Matrix<T>& v, Threads threads) {
    const int64_t n = v.rows;
    const Matrix<T> left = space_.Take(u.columns, u.rows);
    SetIdentity(left);
    for (int64_t i = 0; i < n; ++i) {
      const Real sign = bands_.diagonal[order_[i]] < 0 ? -1 : 1;
      const Real* row = left_rotations_.Row(order_[i]);
      for (int64_t j = 0; j < n; ++j) left(i, j) = sign * row[j];
    }
    left_.Undo(left, threads);
    Copy(left.Transposed(), u);
    if (n == 0) return;
    const Matrix<T> right = space_.Take(n, n);
    for (int64_t i = 0; i < n; ++i) std::copy_n(right_rotations_.Row(order_[i]), n, right.Row(i));
    right_.Undo(right.From(0, 1), threads);
    Copy(right.Transposed().Conjugated(), v);
  }

  bool has_vectors_;
  std::vector<int> order_;
  Workspace<T> space_;
  Reflectors<T> left_;
  Reflectors<T> right_;
  TwoBands bands_;
  RotationProduct<Real> left_rotations_;
  RotationProduct<Real> right_rotations_;
};

const KernelRegistration kSvd("svd", InexactBatchKernel<Svd>);

}  // namespace
}  // namespace tensorloom::linalg
