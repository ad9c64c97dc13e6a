#pragma once

#include <memory>

#include "kernels/convolution/convolution.h"
#include "runtime/kernel.h"

namespace tensorloom::onednn {

// A float32 kernel for any pass of a convolution, or null where the general path is the better one.
std::unique_ptr<Kernel> MakeConvolution(const Convolution& convolution, const KernelSpec& spec);

}  // namespace tensorloom::onednn
