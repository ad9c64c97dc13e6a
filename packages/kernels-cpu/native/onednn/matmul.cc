#include "onednn/matmul.h"

#include <algorithm>

#include "onednn/primitive.h"

namespace tensorloom::onednn {
namespace {

bool HasDenseRowsOrColumns(int64_t rows, int64_t columns, MatrixStrides strides) {
  return (strides.column == 1 && strides.row >= columns) || (strides.row == 1 && strides.column >= rows);
}

}  // namespace

std::unique_ptr<Kernel> MakeMatmul(const BatchedShape& shape, Threads threads) {
  const auto [m, n, k, a, b, c_row] = shape.each;
  if (k == 0 || !shape.batch.empty()) return nullptr;
  if (!HasDenseRowsOrColumns(m, k, a) || !HasDenseRowsOrColumns(k, n, b)) return nullptr;
  const GemmShape& each = shape.each;
  return MakeKernel(threads, [&]() -> Description {
    const auto left = Float32({each.m, each.k}, {each.a.row, each.a.column});
    const auto right = Float32({each.k, each.n}, {each.b.row, each.b.column});
    const auto result = Float32({each.m, each.n}, {each.c_row, 1});
    return {dnnl::matmul::primitive_desc(Engine(), left, right, result, Attributes()),
            {{DNNL_ARG_SRC, left}, {DNNL_ARG_WEIGHTS, right}, {DNNL_ARG_DST, result}}};
  });
}

}  // namespace tensorloom::onednn
