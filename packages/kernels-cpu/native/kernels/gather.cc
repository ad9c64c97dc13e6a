#include <cstring>

#include "kernels/closure_kernel.h"
#include "kernels/element_types.h"
#include "kernels/indices.h"
#include "kernels/row_copy.h"

namespace tensorloom {
namespace {

template <typename Index>
std::unique_ptr<Kernel> MakeGatherWith(const KernelSpec& spec) {
  const Dims& shape = spec.inputs[0].shape;
  const int64_t batch = shape[0], outer = shape[1], n = shape[2], m = spec.inputs[1].shape[1];
  const int64_t row_bytes = shape[3] * SizeOf(spec.inputs[0].dtype);
  return ClosureKernel([=, threads = spec.threads](const KernelCall& call) {
    CheckIndices(threads, call.input<Index>(1), batch * m, n, false);
    threads.Split(batch * outer * m, StreamingGrain(row_bytes), [&](int64_t begin, int64_t end, int) {
      WithRowBytes(row_bytes, [&](auto bytes) {
        ForEachRowIn({begin, end}, m, [&](int64_t slice, Interval picks) {
          const Index* indices = call.input<Index>(1) + (batch == 1 ? 0 : slice / outer * m);
          const std::byte* from = call.input<std::byte>(0) + slice * n * bytes;
          std::byte* to = call.output<std::byte>(0) + slice * m * bytes;
          for (int64_t i = picks.begin; i < picks.end; ++i)
            std::memcpy(to + i * bytes, from + indices[i] * bytes, bytes);
        });
      });
    });
  });
}

std::unique_ptr<Kernel> MakeGather(const KernelSpec& spec) {
  return WithIndex(spec.inputs[1].dtype, [&]<typename Index>() { return MakeGatherWith<Index>(spec); });
}

const KernelRegistration kGather("gather", MakeGather);

}  // namespace
}  // namespace tensorloom
