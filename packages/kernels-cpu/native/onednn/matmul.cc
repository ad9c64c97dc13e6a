#include "onednn/matmul.h"

#include "onednn/primitive.h"

namespace tensorloom::onednn {

std::unique_ptr<Kernel> MakeMatmul(const BatchedShape& shape, Threads threads) {
  const GemmShape& each = shape.each;
  if (!shape.batch.empty() || each.m * each.n * each.k < kLeastMultiplyAdds) return nullptr;
  // On a Zen 5, oneDNN at best matched the general path with a transposed operand, and took up to 3.5 times as long.
  const bool row_major = each.a.column == 1 && each.a.row >= each.k && each.b.column == 1 && each.b.row >= each.n;
  if (!row_major) return nullptr;
  return MakeKernel(threads, [&]() -> Description {
    const auto a = Float32({each.m, each.k}, {each.a.row, 1});
    const auto b = Float32({each.k, each.n}, {each.b.row, 1});
    const auto c = Float32({each.m, each.n}, {each.c_row, 1});
    return {dnnl::matmul::primitive_desc(Engine(), a, b, c, Attributes()),
            {{DNNL_ARG_SRC, a}, {DNNL_ARG_WEIGHTS, b}, {DNNL_ARG_DST, c}}};
  });
}

}  // namespace tensorloom::onednn
