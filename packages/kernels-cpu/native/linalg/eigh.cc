// Reduction to a real tridiagonal matrix, then implicit QR steps: Golub and Van Loan, "Matrix Computations", 8.3.

#include <numeric>

#include "linalg/batch.h"
#include "linalg/reflectors.h"
#include "linalg/rotations.h"

namespace tensorloom::linalg {
namespace {

template <typename T>
class Eigh {
  using Real = RealOf<T>;

 public:
  explicit Eigh(const KernelSpec& spec) : has_vectors_(spec.outputs.size() > 1), order_(spec.inputs[0].shape[1]) {}

  void Run(const Item& item) {
    const int64_t n = order_.size();
    const Matrix<Real> values = item.output<Real>(0);
    const Matrix<T> columns = space_.Take(n, n);
    Copy(item.input<T>(0).Transposed(), columns);
    for (int64_t i = 0; i < n; ++i) std::fill_n(columns.Row(i), i, T{0});
    const Real scale = ScaleToUnit(columns);
    if (IsNan(scale)) {
      Fill(values, scale);
      if (has_vectors_) Fill(item.output<T>(1), NotANumber<T>());
      return;
    }
    Tridiagonalize(columns);
    rotations_.Reset(has_vectors_ ? n : 0, item.threads);
    bands_.Diagonalize(std::numeric_limits<Real>::epsilon() / 4, [&](int64_t i, int64_t j) { Step(i, j); });

    const std::vector<double>& found = bands_.diagonal;
    std::iota(order_.begin(), order_.end(), 0);
    std::sort(order_.begin(), order_.end(),
              [&](int i, int j) { return std::tie(found[i], i) < std::tie(found[j], j); });
    for (int64_t i = 0; i < n; ++i) values.data[i] = found[order_[i]] * scale;
    if (!has_vectors_) return;
    for (int64_t i = 0; i < n; ++i) std::copy_n(rotations_.Row(order_[i]), n, columns.Row(i));
    reflectors_.Undo(columns.From(0, 1), item.threads);
    Copy(columns.Transposed(), item.output<T>(1));
  }

 private:
  // Row i of `columns` holds column i of the matrix from the diagonal down.
  void Tridiagonalize(const Matrix<T>& columns) {
    const int64_t n = columns.rows;
    bands_.Resize(n);
    reflectors_.Reset(n - 1, n - 1);
    for (int64_t j = 0; j + 1 < n; ++j) {
      bands_.band[j] = reflectors_.Make(j, &columns(j, j + 1));
      ReflectBothSides(columns.From(j + 1, j + 1), reflectors_.vector(j), reflectors_.tau(j));
    }
    for (int64_t j = 0; j < n; ++j) bands_.diagonal[j] = std::real(columns(j, j));
  }

  // `H A H^H`, as `A - v w^H - w v^H`.
  void ReflectBothSides(const Matrix<T>& columns, const T* v, T tau) {
    const int64_t n = columns.rows;
    w_.assign(n, T{0});
    T* w = w_.data();
    for (int64_t i = 0; i < n; ++i) {
      const T* below = columns.Row(i) + i + 1;
      AddScaled(n - i - 1, v[i], below, w + i + 1);
      w[i] = Times(Conjugate(tau), w[i] + std::real(columns(i, i)) * v[i] + Dot(n - i - 1, below, v + i + 1));
    }
    AddScaled(n, Times(tau, Dot(n, v, w)) / Real{-2}, v, w);
    for (int64_t i = 0; i < n; ++i) {
      AddScaled(n - i, -Conjugate(w[i]), v + i, &columns(i, i));
      AddScaled(n - i, -Conjugate(v[i]), w + i, &columns(i, i));
    }
  }

  // Chases a bulge from the top of a block to its bottom.
  void Step(int64_t first, int64_t last) {
    double* d = bands_.diagonal.data();
    double* e = bands_.band.data();
    double x = d[first] - WilkinsonShift(d[last - 1], e[last - 1], d[last]);
    double bulge = e[first];
    for (int64_t k = first; k < last; ++k) {
      const Givens by(x, bulge);
      const auto [length, c, s] = by;
      if (k > first) e[k - 1] = length;
      const double mixed = s * (d[k + 1] - d[k]) + 2 * c * e[k];
      d[k] += s * mixed;
      d[k + 1] -= s * mixed;
      x = e[k] = c * mixed - e[k];
      if (k + 1 < last) {
        bulge = s * e[k + 1];
        e[k + 1] *= c;
      }
      rotations_.Rotate(k, k + 1, by);
    }
  }

  bool has_vectors_;
  std::vector<int> order_;
  std::vector<T> w_;
  Workspace<T> space_;
  Reflectors<T> reflectors_;
  TwoBands bands_;
  RotationProduct<Real> rotations_;
};

const KernelRegistration kEigh("eigh", InexactBatchKernel<Eigh>);

}  // namespace
}  // namespace tensorloom::linalg
