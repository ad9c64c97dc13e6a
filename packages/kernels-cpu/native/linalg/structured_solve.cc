#include <array>
#include <limits>
#include <vector>

#include "linalg/batch.h"

namespace tensorloom::linalg {
namespace {

template <typename T>
class TriangularSolve {
 public:
  explicit TriangularSolve(const KernelSpec& spec)
      : triangle_{spec.attrs.String("structure") == "lower", spec.attrs.Bool("unitDiagonal")} {}

  void Run(const Item& item) {
    const Matrix<T> x = item.output<T>(0);
    Copy(item.input<T>(1), x);
    SolveTriangular(item.input<T>(0), triangle_, x, item.threads);
  }

 private:
  Triangle triangle_;
};

// Gaussian elimination with partial pivoting, which widens the upper band to two.
template <typename T>
class TridiagonalSolve {
 public:
  explicit TridiagonalSolve(const KernelSpec& spec)
      : perturbs_(spec.attrs.Bool("perturbSingular")), upper_(spec.outputs[0].shape[1]) {}

  void Run(const Item& item) {
    const Matrix<T> bands = item.input<T>(0);
    const Matrix<T> x = item.output<T>(0);
    Copy(item.input<T>(1), x);
    Eliminate(bands, x);
    const RealOf<T> least = perturbs_ ? LeastPivot() : 0;
    for (int64_t i = x.rows - 1; i >= 0; --i) {
      T pivot = upper_[i][0];
      if (perturbs_ && std::abs(pivot) < least) pivot = std::real(pivot) < 0 ? -least : least;
      if (pivot == T{0}) return Fill(x, NotANumber<T>());
      for (int64_t k = 1; k <= 2 && i + k < x.rows; ++k) AddScaled(x.columns, -upper_[i][k], x.Row(i + k), x.Row(i));
      Divide(x.columns, pivot, x.Row(i));
    }
  }

 private:
  // A row's elements from the column that is being eliminated.
  using Band = std::array<T, 3>;

  void Eliminate(const Matrix<T>& bands, const Matrix<T>& x) {
    const int64_t n = x.rows;
    const auto super = [&](int64_t i) { return i + 1 < n ? bands(0, i) : T{0}; };
    Band row{bands(1, 0), super(0), T{0}};
    for (int64_t i = 0; i + 1 < n; ++i) {
      Band next{bands(2, i + 1), bands(1, i + 1), super(i + 1)};
      if (std::abs(next[0]) > std::abs(row[0])) {
        std::swap(row, next);
        std::swap_ranges(x.Row(i), x.Row(i + 1), x.Row(i + 1));
      }
      const T factor = next[0] == T{0} ? T{0} : next[0] / row[0];
      AddScaled(x.columns, -factor, x.Row(i), x.Row(i + 1));
      upper_[i] = row;
      row = {next[1] - Times(factor, row[1]), next[2] - Times(factor, row[2]), T{0}};
    }
    upper_[n - 1] = row;
  }

  RealOf<T> LeastPivot() const {
    RealOf<T> largest = 0;
    for (const Band& band : upper_) {
      for (const T value : band) largest = std::max(largest, std::abs(value));
    }
    return std::numeric_limits<RealOf<T>>::epsilon() * (largest > 0 ? largest : 1);
  }

  bool perturbs_;
  std::vector<Band> upper_;
};

std::unique_ptr<Kernel> MakeStructuredSolve(const KernelSpec& spec) {
  if (spec.attrs.String("structure") == "tridiagonal") return InexactBatchKernel<TridiagonalSolve>(spec);
  return InexactBatchKernel<TriangularSolve>(spec);
}

const KernelRegistration kStructuredSolve("structuredSolve", MakeStructuredSolve);

}  // namespace
}  // namespace tensorloom::linalg
