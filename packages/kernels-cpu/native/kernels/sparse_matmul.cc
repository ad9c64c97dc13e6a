#include <algorithm>
#include <numeric>

#include "kernels/closure_kernel.h"
#include "kernels/element_types.h"
#include "kernels/indices.h"
#include "kernels/sparse_rows.h"

namespace tensorloom {
namespace {

// Finds where each of `m` rows starts, and tells whether the entries are in order of row, without which that is junk.
template <typename Index>
bool FindSplits(const Index* rows, int64_t count, int64_t m, int64_t* splits) {
  std::fill_n(splits, m + 1, 0);
  Index falls = 0;
  for (int64_t i = 1; i < count; ++i) falls |= rows[i] - rows[i - 1];
  if (falls < 0) return false;
  for (int64_t i = 0; i < count; ++i) splits[rows[i] + int64_t{1}] = i + 1;
  for (int64_t row = 0; row < m; ++row) splits[row + 1] = std::max(splits[row + 1], splits[row]);
  return true;
}

// A stable counting sort, into `splits` that hold zeros and the two arrays after them.
template <typename T, typename Index>
void SortByRow(const Index* rows, int64_t count, SparseRows<T, Index>& product, int64_t* splits, Index* columns,
               T* weights) {
  int64_t* next = splits + 1;
  for (int64_t i = 0; i < count; ++i) ++next[rows[i]];
  std::exclusive_scan(next, next + product.m, next, int64_t{0});
  for (int64_t i = 0; i < count; ++i) {
    const int64_t at = next[rows[i]]++;
    columns[at] = product.columns[i];
    weights[at] = product.weights[i];
  }
  product.columns = columns;
  product.weights = weights;
}

template <typename T, typename Index>
std::unique_ptr<Kernel> MakeSparseMatmulOf(const KernelSpec& spec) {
  const Dims& shape = spec.inputs[3].shape;
  const int64_t outer = shape[0], n = shape[1], inner = shape[2];
  const int64_t count = spec.inputs[0].size(), m = spec.outputs[0].shape[1];
  const int64_t columns_at = WholeLines<int64_t>(m + 1) * sizeof(int64_t);
  const int64_t weights_at = columns_at + WholeLines<Index>(count) * sizeof(Index);
  const int64_t row_bytes = (1 + count / std::max<int64_t>(m, 1)) * WholeLines<T>(inner) * sizeof(T);
  return ClosureKernel(weights_at + count * sizeof(T), [=, threads = spec.threads](const KernelCall& call) {
    const Index* rows = call.input<Index>(0);
    CheckIndices(threads, rows, count, m, false);
    CheckIndices(threads, call.input<Index>(1), count, n, false);
    int64_t* splits = reinterpret_cast<int64_t*>(call.scratch);
    SparseRows<T, Index> product = {
        splits, call.input<Index>(1), call.input<T>(2), call.input<T>(3), call.output<T>(0), m, n, inner};
    if (!FindSplits(rows, count, m, splits)) {
      SortByRow(rows, count, product, splits, reinterpret_cast<Index*>(call.scratch + columns_at),
                reinterpret_cast<T*>(call.scratch + weights_at));
    }
    const int parts = threads.Parts(outer * m, StreamingGrain(row_bytes));
    const bool by_slice = outer % parts == 0 || outer >= 8 * parts;
    threads.Run(parts, [&](int part) {
      if (by_slice) return MultiplySparseRows(product, EvenPart(outer, parts, part), {0, m});
      MultiplySparseRows(product, {0, outer}, EvenPart(m, parts, part));
    });
  });
}

std::unique_ptr<Kernel> MakeSparseMatmul(const KernelSpec& spec) {
  return WithFloat(spec.inputs[3].dtype, [&]<typename T>() {
    return WithIndex(spec.inputs[0].dtype, [&]<typename Index>() { return MakeSparseMatmulOf<T, Index>(spec); });
  });
}

const KernelRegistration kSparseMatmul("sparseMatmul", MakeSparseMatmul);

}  // namespace
}  // namespace tensorloom
