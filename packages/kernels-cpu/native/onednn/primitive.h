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

// Arithmetic as wide as the operands, with scratch memory from the plan's arena.
dnnl::primitive_attr Attributes();

// Of float32 or bfloat16.
dnnl::memory::data_type TypeOf(const Operand& operand);

// How one of a step's operands lies in memory, and which argument of the primitive it is.
struct Argument {
  int name;
  dnnl::memory::desc layout;
};

struct Description {
  dnnl::primitive_desc primitive;
  // The step's inputs, then its output. One that the primitive wants in another layout or type is reordered in
  // scratch, or once and for all if it is a weight.
  std::vector<Argument> operands;
};

// Adds a step's epilogue to a primitive, and its operands to `operands`. `channel_axis` is that of the `result`.
dnnl::primitive_attr WithEpilogue(const KernelSpec& spec, const dnnl::memory::desc& result, int channel_axis,
                                  std::vector<Argument>& operands);

enum class Fallback { kOurs, kNone };

// With a fallback, null if oneDNN has no implementation of what `describe` returns, or only a slow one.
std::unique_ptr<Kernel> MakeKernel(Threads threads, Fallback fallback, const std::function<Description()>& describe);

}  // namespace tensorloom::onednn
