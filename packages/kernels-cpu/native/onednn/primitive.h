#pragma once

#include <dnnl.hpp>
#include <functional>
#include <memory>
#include <vector>

#include "runtime/kernel.h"

namespace tensorloom::onednn {

// Creating a primitive took 0.3 to 1 ms on a Zen 5, where smaller problems than this run in under 0.05 ms, and up to
// 3 times faster on the general path.
inline constexpr int64_t kLeastMultiplyAdds = 8'000'000;

const dnnl::engine& Engine();

// Strict float32 arithmetic, with scratch memory from the plan's arena.
dnnl::primitive_attr Attributes();

dnnl::memory::desc Float32(const Dims& shape, const Dims& strides);

// How one of a step's operands lies in memory, and which argument of the primitive it is.
struct Argument {
  int name;
  dnnl::memory::desc layout;
};

struct Description {
  dnnl::primitive_desc primitive;
  // The step's two inputs, then its output. One that the primitive wants in another layout is reordered in scratch.
  std::vector<Argument> operands;
};

// Null if oneDNN has no implementation of what `describe` returns, or only a slow one.
std::unique_ptr<Kernel> MakeKernel(Threads threads, const std::function<Description()>& describe);

}  // namespace tensorloom::onednn
