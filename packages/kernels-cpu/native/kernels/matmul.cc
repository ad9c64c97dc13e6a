#include <type_traits>

#include "kernels/closure_kernel.h"
#include "kernels/element_types.h"
#include "kernels/gemm/batched_shape.h"
#include "kernels/gemm/complex_gemm.h"
#include "kernels/gemm/gemm.h"
#include "kernels/gemm/integer_gemm.h"
#include "kernels/gemm/weighted_product.h"

#ifdef TENSORLOOM_ONEDNN
#include "onednn/matmul.h"
#endif

namespace tensorloom {
namespace {

BatchedShape ShapeOf(const Operand& a, const Operand& b) {
  const size_t row = a.shape.size() - 2;
  const size_t column = row + 1;
  BatchedShape shape{{},
                     {a.shape[row],
                      b.shape[column],
                      a.shape[column],
                      {a.strides[row], a.strides[column]},
                      {b.strides[row], b.strides[column]},
                      b.shape[column]}};
  for (size_t axis = 0; axis < row; ++axis) {
    if (a.shape[axis] != 1) shape.batch.push_back({a.shape[axis], a.strides[axis], b.strides[axis]});
  }
  // Products that share B, and whose rows of A follow each other, are one taller product.
  for (GemmShape& each = shape.each; !shape.batch.empty(); shape.batch.pop_back()) {
    const BatchAxis& axis = shape.batch.back();
    if (axis.b_stride != 0 || (each.m > 1 && axis.a_stride != each.m * each.a.row)) break;
    if (each.m == 1) each.a.row = axis.a_stride;
    each.m *= axis.size;
  }
  return shape;
}

template <typename T, typename Product>
std::unique_ptr<Kernel> MakeBatched(const BatchedShape& shape, Threads threads) {
  const int64_t count = shape.count();
  const int64_t work = shape.each.m * RoundUp(shape.each.n, 16) * (shape.each.k + 1);
  // Threads take whole products, unless those are large and too few to go round evenly.
  const bool whole = count % threads.count() == 0 || count >= 8 * threads.count() || work < 2 * kMultiplyAddsPerThread;
  const Threads across(whole ? threads.Parts(count, CeilDivide(kMultiplyAddsPerThread, work)) : 1);
  const Product product(shape.each, across.count() > 1 ? Threads(1) : threads);
  const size_t scratch = product.ScratchBytes();
  return ClosureKernel(across.count() * scratch, [=](const KernelCall& call) {
    across.Split(count, 1, [&](int64_t begin, int64_t end, int part) {
      for (int64_t index = begin; index < end; ++index) {
        const T* a = call.input<T>(0);
        const T* b = call.input<T>(1);
        int64_t rest = index;
        for (auto axis = shape.batch.rbegin(); axis != shape.batch.rend(); rest /= axis->size, ++axis) {
          a += rest % axis->size * axis->a_stride;
          b += rest % axis->size * axis->b_stride;
        }
        product.Run(a, b, call.output<T>(0) + index * shape.each.m * shape.each.n, call.scratch + part * scratch);
      }
    });
  });
}

std::unique_ptr<Kernel> MakeMatmul(const KernelSpec& spec) {
  const BatchedShape shape = ShapeOf(spec.inputs[0], spec.inputs[1]);
  const DType dtype = spec.outputs[0].dtype;
#ifdef TENSORLOOM_ONEDNN
  if (spec.attrs.Has("narrow") && shape.batch.empty()) return onednn::MakeNarrowMatmul(shape.each, spec);
#endif
  const EpilogueSpec epilogue(spec);
  if (epilogue.present() && (!shape.batch.empty() || shape.each.k == 0)) {
    throw Internal("a product with an epilogue must be of two matrices that are not empty.");
  }
  return WithNumber(dtype, [&]<typename T>() -> std::unique_ptr<Kernel> {
    if constexpr (kIsComplex<T>) {
      return MakeBatched<T, ComplexGemm<typename T::value_type>>(shape, spec.threads);
    } else if constexpr (std::is_integral_v<T>) {
      return MakeBatched<std::make_unsigned_t<T>, IntegerGemm<std::make_unsigned_t<T>>>(shape, spec.threads);
    } else {
      if (shape.batch.empty()) return std::make_unique<WeightedProduct<T>>(shape.each, epilogue, spec.threads);
      return MakeBatched<T, Gemm<T>>(shape, spec.threads);
    }
  });
}

const KernelRegistration kMatmul("matmul", MakeMatmul);

}  // namespace
}  // namespace tensorloom
