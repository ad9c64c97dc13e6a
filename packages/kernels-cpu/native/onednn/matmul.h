#pragma once

#include <memory>

#include "kernels/gemm/gemm.h"
#include "runtime/kernel.h"

namespace tensorloom::onednn {

// One product in bfloat16. In float32, oneDNN at best matched our own kernel.
std::unique_ptr<Kernel> MakeNarrowMatmul(const GemmShape& shape, const KernelSpec& spec);

}  // namespace tensorloom::onednn
