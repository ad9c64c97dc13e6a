#include "linalg/matrix.h"

#include "kernels/extents.h"
#include "kernels/gemm/complex_gemm.h"
#include "kernels/gemm/gemm.h"

namespace tensorloom::linalg {
namespace {

template <typename T>
GemmShape ShapeOf(const Matrix<T>& c, const Matrix<T>& a, const Matrix<T>& b) {
  return {c.rows, c.columns, a.columns, {a.row_stride, a.column_stride}, {b.row_stride, b.column_stride}, c.row_stride};
}

template <typename T>
Matrix<T> Unconjugated(const Matrix<T>& matrix, Workspace<T>& space) {
  if (!matrix.conjugated) return matrix;
  const Matrix<T> copy = space.Take(matrix.rows, matrix.columns);
  Copy(matrix, copy);
  return copy;
}

template <typename T>
void Substitute(const Matrix<T>& a, Triangle triangle, const Matrix<T>& b) {
  for (int64_t step = 0; step < a.rows; ++step) {
    const int64_t i = triangle.lower ? step : a.rows - 1 - step;
    const int64_t first = triangle.lower ? 0 : i + 1;
    for (int64_t j = first; j < first + step; ++j) AddScaled(b.columns, -a.Value(i, j), b.Row(j), b.Row(i));
    if (!triangle.unit_diagonal) Divide(b.columns, a.Value(i, i), b.Row(i));
  }
}

template <typename T>
void SolveByHalves(const Matrix<T>& a, Triangle triangle, const Matrix<T>& b) {
  const int64_t n = a.rows;
  if (n <= (b.columns >= 32 ? 6 : 16)) return Substitute(a, triangle, b);
  const int64_t half = n > 16 ? SplitPoint(n) : n / 2;
  Interval first{0, half};
  Interval second{half, n};
  if (!triangle.lower) std::swap(first, second);
  const auto block = [&](Interval i, Interval j) { return a.Block(i.begin, j.begin, i.size(), j.size()); };
  const auto rows = [&](Interval i) { return b.Block(i.begin, 0, i.size(), b.columns); };
  SolveByHalves(block(first, first), triangle, rows(first));
  Multiply(Update::kSubtract, rows(second), block(second, first), rows(first), Threads(1));
  SolveByHalves(block(second, second), triangle, rows(second));
}

}  // namespace

template <typename T>
void Multiply(Update update, const Matrix<T>& c, const Matrix<T>& a, const Matrix<T>& b, Threads threads) {
  if (c.rows == 0 || c.columns == 0) return;
  if constexpr (kIsComplex<T>) {
    Workspace<T> spaces[3];
    Workspace<std::byte> scratch;
    const Matrix<T> left = Unconjugated(a, spaces[0]);
    const Matrix<T> right = Unconjugated(b, spaces[1]);
    const Matrix<T> product = update == Update::kAssign ? c : spaces[2].Take(c.rows, c.columns);
    const ComplexGemm<RealOf<T>> gemm(ShapeOf(product, left, right), threads);
    gemm.Run(left.data, right.data, product.data, scratch.Take(1, gemm.ScratchBytes()).data);
    if (update == Update::kAssign) return;
    const RealOf<T> sign = update == Update::kAdd ? 1 : -1;
    for (int64_t i = 0; i < c.rows; ++i) {
      for (int64_t j = 0; j < c.columns; ++j) c(i, j) += sign * product(i, j);
    }
  } else {
    // Packed panels are bounded by the cache's size, and a factorisation makes hundreds of products.
    thread_local Workspace<std::byte> scratch;
    const Gemm<T> gemm(ShapeOf(c, a, b), threads);
    gemm.Run(a.data, b.data, c.data, scratch.Take(1, gemm.ScratchBytes()).data, update);
  }
}

template <typename T>
void SolveTriangular(const Matrix<T>& a, Triangle triangle, const Matrix<T>& b, Threads threads) {
  constexpr int64_t kUnit = 16;
  if (a.rows <= 6 && b.columns <= kUnit) return Substitute(a, triangle, b);
  const int64_t grain = CeilDivide(2 * kMultiplyAddsPerThread, kUnit * a.rows * a.rows + 1);
  const int parts = threads.Parts(CeilDivide(b.columns, kUnit), grain);
  threads.Run(parts, [&](int part) {
    const Interval columns = EvenPart(b.columns, parts, part, kUnit);
    SolveByHalves(a, triangle, b.Block(0, columns.begin, b.rows, columns.size()));
  });
}

#define TENSORLOOM_INSTANTIATE(T)                                                                \
  template void Multiply(Update, const Matrix<T>&, const Matrix<T>&, const Matrix<T>&, Threads); \
  template void SolveTriangular(const Matrix<T>&, Triangle, const Matrix<T>&, Threads);
TENSORLOOM_INSTANTIATE(float)
TENSORLOOM_INSTANTIATE(double)
TENSORLOOM_INSTANTIATE(std::complex<float>)
TENSORLOOM_INSTANTIATE(std::complex<double>)

}  // namespace tensorloom::linalg
