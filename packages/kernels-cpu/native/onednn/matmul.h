#pragma once

#include <memory>

#include "kernels/gemm/batched_shape.h"
#include "runtime/kernel.h"

namespace tensorloom::onednn {

// A float32 matmul kernel, or null where the general path is the better one.
std::unique_ptr<Kernel> MakeMatmul(const BatchedShape& shape, Threads threads);

}  // namespace tensorloom::onednn
