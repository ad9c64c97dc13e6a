#include <cstring>

#include "kernels/closure_kernel.h"

namespace tensorloom {
namespace {

std::unique_ptr<Kernel> MakeCheck(const KernelSpec& spec) {
  return ClosureKernel([size = spec.inputs[0].size(), message = spec.attrs.String("message")](const KernelCall& call) {
    if (size > 0 && std::memchr(call.inputs[0], 0, size) != nullptr) throw InvalidArgument(message);
  });
}

const KernelRegistration kCheck("check", MakeCheck);

}  // namespace
}  // namespace tensorloom
