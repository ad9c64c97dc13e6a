// What follows from the Schur form `U T U^H` of a general matrix. Eigen is slow to compile, so it is given one dtype.

#include <Eigen/Eigenvalues>

#include "linalg/batch.h"
#include "linalg/real_schur.h"

namespace tensorloom::linalg {
namespace {

using Complex = std::complex<double>;
using Dense = Eigen::MatrixXcd;

Matrix<Complex> ViewOf(const Dense& dense) {
  return {const_cast<Complex*>(dense.data()), dense.rows(), dense.cols(), 1, dense.rows()};
}

// False, with every output NaN, for a matrix that is not finite.
bool Load(const Item& item, Dense& dense) {
  const Matrix<Complex> a = item.input<Complex>(0);
  dense.resize(a.rows, a.columns);
  Copy(a, ViewOf(dense));
  if (dense.allFinite()) return true;
  for (size_t i = 0; i < item.spec.outputs.size(); ++i) Fill(item.output<Complex>(i), NotANumber<Complex>());
  return false;
}

void CheckConverged(Eigen::ComputationInfo info) {
  if (info != Eigen::Success) throw InvalidArgument("the iteration must converge, got a matrix on which it does not.");
}

class Eig {
 public:
  explicit Eig(const KernelSpec& spec) : has_vectors_(spec.outputs.size() > 1) {}

  void Run(const Item& item) {
    if (!Load(item, dense_)) return;
    CheckConverged(solver_.compute(dense_, has_vectors_).info());
    std::copy_n(solver_.eigenvalues().data(), dense_.rows(), item.output<Complex>(0).data);
    if (has_vectors_) Copy(ViewOf(solver_.eigenvectors()), item.output<Complex>(1));
  }

 private:
  bool has_vectors_;
  Dense dense_;
  Eigen::ComplexEigenSolver<Dense> solver_;
};

// Björck and Hammarling, "A Schur method for the square root of a matrix" (1983).
class SquareRoot {
 public:
  explicit SquareRoot(const KernelSpec& spec) : schur_(spec.inputs[0].shape[1]) {}

  void Run(const Item& item) {
    if (!Load(item, dense_)) return;
    Decompose(item.threads);
    const int64_t n = dense_.rows();
    const Matrix<Complex> root = root_space_.Take(n, n);
    Copy(ViewOf(t_), root);
    for (int64_t i = n - 1; i >= 0; --i) {
      Complex* row = root.Row(i);
      std::fill_n(row, i, Complex{0});
      row[i] = std::sqrt(row[i]);
      for (int64_t j = i + 1; j < n; ++j) {
        if (row[j] != Complex{0}) row[j] /= row[i] + root(j, j);
        AddScaled(n - j - 1, -row[j], root.Row(j) + j + 1, row + j + 1);
      }
    }
    const Matrix<Complex> u = ViewOf(u_);
    const Matrix<Complex> product = product_space_.Take(n, n);
    Multiply(Update::kAssign, product, u, root, item.threads);
    Multiply(Update::kAssign, item.output<Complex>(0), product, u.Transposed().Conjugated(), item.threads);
  }

 private:
  void Decompose(Threads threads) {
    if (dense_.imag().isZero(0) && DecomposeReal(threads)) return;
    CheckConverged(schur_.compute(dense_).info());
    t_ = schur_.matrixT();
    u_ = schur_.matrixU();
  }

  // Real arithmetic is several times cheaper, but leaves 2 by 2 blocks, which one rotation each then splits.
  bool DecomposeReal(Threads threads) {
    const int64_t n = dense_.rows();
    const Matrix<double> t = real_schur_.Reset(n);
    Copy(Matrix<double>{reinterpret_cast<double*>(dense_.data()), n, n, 2, 2 * n}, t);
    if (!real_schur_.Compute(threads)) return false;
    t_ = Dense::NullaryExpr(n, n, [&](int64_t i, int64_t j) { return Complex(t(i, j)); });
    u_ = Dense::NullaryExpr(n, n, [u = real_schur_.u()](int64_t i, int64_t j) { return Complex(u(i, j)); });
    for (int64_t i = 0; i + 1 < n; ++i) {
      if (t(i + 1, i) == 0) continue;
      const double size = std::max({std::abs(t(i, i) - t(i + 1, i + 1)), std::abs(t(i, i + 1)), std::abs(t(i + 1, i))});
      const double half_gap = (t(i, i) - t(i + 1, i + 1)) / size / 2;
      const double below = t(i + 1, i) / size;
      const Complex spread = std::sqrt(Complex(half_gap * half_gap + t(i, i + 1) / size * below));
      Eigen::JacobiRotation<Complex> to_eigenvector;
      to_eigenvector.makeGivens(half_gap + std::copysign(1.0, half_gap) * spread, Complex(below));
      t_.applyOnTheLeft(i, i + 1, to_eigenvector.adjoint());
      t_.applyOnTheRight(i, i + 1, to_eigenvector);
      u_.applyOnTheRight(i, i + 1, to_eigenvector);
    }
    return true;
  }

  Dense dense_;
  Dense t_;
  Dense u_;
  Eigen::ComplexSchur<Dense> schur_;
  RealSchur real_schur_;
  Workspace<Complex> root_space_;
  Workspace<Complex> product_space_;
};

std::unique_ptr<Kernel> MakeSchur(const KernelSpec& spec) {
  if (spec.inputs[0].dtype != DType::kComplex128) throw UnsupportedDType(spec.inputs[0].dtype);
  return spec.attrs.String("result") == "squareRoot" ? BatchKernel<SquareRoot>(spec) : BatchKernel<Eig>(spec);
}

const KernelRegistration kSchur("schur", MakeSchur);

}  // namespace
}  // namespace tensorloom::linalg
