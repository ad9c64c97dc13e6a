#pragma once

#include <cstdint>

#include "kernels/window/window_map.h"
#include "runtime/dtype.h"

namespace tensorloom {

enum class Pooling { kAverage, kAverageGradient, kMax, kMaxGradient, kMaxSelect };

// The most taps that float32 counts exactly, when it looks for a winner's position.
inline constexpr int64_t kMostTaps = 1 << 24;

// A range of the channels of some images. Pointers are at the tensors' first elements.
struct PoolingOperands {
  int64_t channels;
  Interval range;
  // The pooled input, if the kernel has one.
  const void* input;
  // The output's gradient, or the values to select from.
  const void* values;
  int64_t value_bytes;
  void* result;
  // Whether a gradient adds to the result, because windows overlap, or sets it.
  bool accumulates;
};

// Does one patch of a `WindowMap::FromInputs`.
using PatchPooler = void (*)(const Patch& patch, const PoolingOperands& operands);

PatchPooler ChoosePatchPooler(Pooling pooling, DType dtype);

}  // namespace tensorloom
