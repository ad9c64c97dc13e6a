#pragma once

#include <algorithm>

#include "kernels/gemm/epilogue.h"
#include "kernels/gemm/gemm.h"
#include "runtime/kernel.h"

namespace tensorloom {

// One matrix product of a step's first two operands. If the second turns out to be a weight, it is packed only once.
template <typename T>
class WeightedProduct final : public Kernel {
 public:
  WeightedProduct(const GemmShape& shape, const EpilogueSpec& epilogue, Threads threads)
      : shape_(shape),
        threads_(threads),
        epilogue_(epilogue),
        keeps_(Gemm<T>(shape, threads, {.whole_sums = epilogue.present()}).gains_by_packing()),
        plain_(shape, threads, {.whole_sums = epilogue.present(), .like_prepacked = keeps_}),
        prepacked_(shape, threads, {.whole_sums = epilogue.present(), .prepacked = true}) {}

  size_t ScratchBytes() const override { return std::max(plain_.ScratchBytes(), prepacked_.ScratchBytes()); }

  void Run(const KernelCall& call) const override {
    const T* packed =
        keeps_ ? KeptPanels(call.packed_forms(1), call.input<T>(1), {1, 0, shape_.k, shape_.n, shape_.b}, threads_)
               : nullptr;
    const Gemm<T>& gemm = packed != nullptr ? prepacked_ : plain_;
    gemm.Run(call.input<T>(0), packed != nullptr ? packed : call.input<T>(1), call.output<T>(0), call.scratch,
             Update::kAssign, epilogue_.Bind<T>(call));
  }

 private:
  GemmShape shape_;
  Threads threads_;
  EpilogueSpec epilogue_;
  bool keeps_;
  Gemm<T> plain_;
  Gemm<T> prepacked_;
};

}  // namespace tensorloom
