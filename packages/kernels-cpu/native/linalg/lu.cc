// LU with partial pivoting, by halving the columns: Toledo, "Locality of reference in LU decomposition" (1997).

#include <numeric>

#include "linalg/batch.h"

namespace tensorloom::linalg {
namespace {

template <typename T>
int64_t LargestMagnitude(const T* values, int64_t begin, int64_t end) {
  int64_t best = begin;
  RealOf<T> largest = std::abs(values[begin]);
  for (int64_t i = begin + 1; i < end; ++i) {
    if (std::abs(values[i]) > largest) [[unlikely]] {
      largest = std::abs(values[i]);
      best = i;
    }
  }
  return best;
}

template <typename T>
class Lu {
 public:
  explicit Lu(const KernelSpec&) {}

  void Run(const Item& item) {
    const Matrix<T> a = item.output<T>(0);
    permutation_ = item.output<int32_t>(1).data;
    parity_ = 1;
    std::iota(permutation_, permutation_ + a.rows, 0);
    Copy(item.input<T>(0), a);
    Factor(a, 0, a.rows, item.threads);
    *item.output<int32_t>(2).data = parity_;
  }

 private:
  // Factors `width` columns from the diagonal element `start` down.
  void Factor(const Matrix<T>& a, int64_t start, int64_t width, Threads threads) {
    if (width <= 16) return FactorPanel(a, start, width);
    const int64_t half = SplitPoint(width);
    const int64_t middle = start + half;
    const Matrix<T> right = a.Block(start, middle, half, width - half);
    Factor(a, start, half, threads);
    SolveTriangular(a.Block(start, start, half, half), {.lower = true, .unit_diagonal = true}, right, threads);
    Multiply(Update::kSubtract, a.Block(middle, middle, a.rows - middle, width - half),
             a.Block(middle, start, a.rows - middle, half), right, threads);
    Factor(a, middle, width - half, threads);
  }

  // Works on a transposed copy, in which the long columns are contiguous.
  void FactorPanel(const Matrix<T>& a, int64_t start, int64_t width) {
    const int64_t height = a.rows - start;
    const Matrix<T> panel = a.Block(start, start, height, width);
    const Matrix<T> columns = space_.Take(width, height);
    Copy(panel.Transposed(), columns);
    for (int64_t j = 0; j < width; ++j) {
      T* column = columns.Row(j);
      const int64_t pivot = LargestMagnitude(column, j, height);
      if (pivot != j) {
        for (int64_t k = 0; k < width; ++k) std::swap(columns(k, j), columns(k, pivot));
        if (width < a.columns) std::swap_ranges(a.Row(start + j), a.Row(start + j) + a.columns, a.Row(start + pivot));
        std::swap(permutation_[start + j], permutation_[start + pivot]);
        parity_ = -parity_;
      }
      const int64_t below = height - j - 1;
      if (column[j] != T{0}) Divide(below, column[j], column + j + 1);
      for (int64_t k = j + 1; k < width; ++k) AddScaled(below, -columns(k, j), column + j + 1, columns.Row(k) + j + 1);
    }
    Copy(columns.Transposed(), panel);
  }

  Workspace<T> space_;
  int32_t* permutation_ = nullptr;
  int32_t parity_ = 1;
};

const KernelRegistration kLu("lu", InexactBatchKernel<Lu>);

}  // namespace
}  // namespace tensorloom::linalg
