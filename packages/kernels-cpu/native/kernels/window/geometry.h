#pragma once

#include <array>
#include <cstdint>

#include "runtime/kernel.h"

namespace tensorloom {

struct WindowAxis {
  int64_t input = 1;
  int64_t output = 1;
  int64_t window = 1;
  int64_t stride = 1;
  int64_t dilation = 1;
  int64_t pad_before = 0;

  // How many inputs lie from a window's first tap to its last.
  int64_t span() const { return (window - 1) * dilation + 1; }
};

// How windows slide over a batch of images. There are always three spatial axes: missing ones lead, with size 1.
struct WindowGeometry {
  // `input` and `output` are whole shapes. `window` and `dilations` start with an entry for each spatial dimension.
  WindowGeometry(const Dims& input, const Dims& output, const Dims& window, const Dims& dilations, const Attrs& attrs)
      : batch(input[0]) {
    const size_t rank = input.size() - 2;
    if (rank < 1 || rank > axes.size()) throw InvalidArgument("an image must have 1 to 3 spatial dimensions.");
    const Dims& strides = attrs.Ints("strides");
    const Dims& pad_before = attrs.Ints("padBefore");
    for (size_t i = 0; i < rank; ++i) {
      axes[axes.size() - rank + i] = {input[i + 1], output[i + 1], window[i], strides[i], dilations[i], pad_before[i]};
    }
  }

  int64_t input_pixels() const { return batch * axes[0].input * axes[1].input * axes[2].input; }
  int64_t output_pixels() const { return batch * axes[0].output * axes[1].output * axes[2].output; }
  int64_t taps() const { return axes[0].window * axes[1].window * axes[2].window; }

  int64_t batch;
  std::array<WindowAxis, 3> axes;
};

}  // namespace tensorloom
