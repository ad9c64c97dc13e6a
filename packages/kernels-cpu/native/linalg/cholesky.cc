#include <cmath>

#include "linalg/batch.h"

namespace tensorloom::linalg {
namespace {

// Subtracts `b^H b` from the upper triangle of `a`, and from little else.
template <typename T>
void SubtractGram(const Matrix<T>& a, const Matrix<T>& b, Threads threads) {
  const Matrix<T> adjoint = b.Transposed().Conjugated();
  if (a.rows <= 128) return Multiply(Update::kSubtract, a, adjoint, b, threads);
  const int64_t half = SplitPoint(a.rows);
  SubtractGram(a.Block(0, 0, half, half), b.Block(0, 0, b.rows, half), threads);
  Multiply(Update::kSubtract, a.Block(0, half, half, a.rows - half), adjoint.Block(0, 0, half, b.rows), b.From(0, half),
           threads);
  SubtractGram(a.From(half, half), b.From(0, half), threads);
}

// Overwrites the upper triangle with the U of `U^H U`, whose steps run along rows. False unless positive definite.
template <typename T>
bool FactorUpper(const Matrix<T>& a, Threads threads) {
  const int64_t n = a.rows;
  if (n > 16) {
    const int64_t half = SplitPoint(n);
    const Matrix<T> corner = a.Block(0, 0, half, half);
    const Matrix<T> right = a.Block(0, half, half, n - half);
    if (!FactorUpper(corner, threads)) return false;
    SolveTriangular(corner.Transposed().Conjugated(), {.lower = true}, right, threads);
    SubtractGram(a.From(half, half), right, threads);
    return FactorUpper(a.From(half, half), threads);
  }
  for (int64_t i = 0; i < n; ++i) {
    T* row = a.Row(i);
    if (std::real(row[i]) <= 0) return false;
    row[i] = std::sqrt(std::real(row[i]));
    Divide(n - i - 1, row[i], row + i + 1);
    for (int64_t j = i + 1; j < n; ++j) AddScaled(n - j, -Conjugate(row[j]), row + j, a.Row(j) + j);
  }
  return true;
}

template <typename T>
class Cholesky {
 public:
  explicit Cholesky(const KernelSpec&) {}

  void Run(const Item& item) {
    const Matrix<T> lower = item.output<T>(0);
    const Matrix<T> upper = space_.Take(lower.rows, lower.rows);
    Copy(item.input<T>(0).Transposed(), upper);
    if (!FactorUpper(upper, item.threads)) Fill(upper, NotANumber<T>());
    Copy(upper.Transposed(), lower);
    ClearAboveDiagonal(lower);
  }

 private:
  Workspace<T> space_;
};

const KernelRegistration kCholesky("cholesky", InexactBatchKernel<Cholesky>);

}  // namespace
}  // namespace tensorloom::linalg
