#pragma once

#include <complex>
#include <memory>

#include "kernels/closure_kernel.h"
#include "kernels/element_types.h"
#include "kernels/extents.h"
#include "linalg/matrix.h"

namespace tensorloom::linalg {

// One member of a batch. Operands are `[batch, rows, columns]`, or `[batch, columns]` for a single row.
struct Item {
  const KernelSpec& spec;
  const KernelCall& call;
  int64_t index;
  // The threads that are left for work within the item.
  Threads threads;

  template <typename T>
  Matrix<T> input(int position) const {
    const Operand& operand = spec.inputs[position];
    T* data = const_cast<T*>(call.input<T>(position)) + index * operand.strides[0];
    return {data, operand.shape[1], operand.shape[2], operand.strides[1], operand.strides[2]};
  }

  template <typename T>
  Matrix<T> output(int position) const {
    const Dims& shape = spec.outputs[position].shape;
    const int64_t rows = shape.size() == 3 ? shape[1] : 1;
    return {call.output<T>(position) + index * rows * shape.back(), rows, shape.back()};
  }
};

// A kernel in which each thread makes one `Worker(spec)`, and has it `Run` a share of the batch.
template <typename Worker>
std::unique_ptr<Kernel> BatchKernel(const KernelSpec& spec) {
  const Dims& shape = spec.inputs[0].shape;
  const int64_t count = shape[0];
  const int64_t work = 8 * (shape[1] + 2) * (shape[2] + 2) * (spec.inputs.back().shape[2] + 2);
  const Threads across(spec.threads.Parts(count, CeilDivide(kMultiplyAddsPerThread, work)));
  const Threads within = across.count() > 1 ? Threads(1) : spec.threads;
  return ClosureKernel([=](const KernelCall& call) {
    across.Split(count, 1, [&](int64_t begin, int64_t end, int) {
      Worker worker(spec);
      for (int64_t index = begin; index < end; ++index) worker.Run({spec, call, index, within});
    });
  });
}

// `BatchKernel` for the first input's dtype, which is real or complex.
template <template <typename> typename Worker>
std::unique_ptr<Kernel> InexactBatchKernel(const KernelSpec& spec) {
  const DType dtype = spec.inputs[0].dtype;
  if (dtype == DType::kComplex64) return BatchKernel<Worker<std::complex<float>>>(spec);
  if (dtype == DType::kComplex128) return BatchKernel<Worker<std::complex<double>>>(spec);
  return WithFloat(dtype, [&]<typename T>() { return BatchKernel<Worker<T>>(spec); });
}

}  // namespace tensorloom::linalg
