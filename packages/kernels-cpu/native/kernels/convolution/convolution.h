#pragma once

#include <cstdint>
#include <memory>

#include "kernels/gemm/epilogue.h"
#include "kernels/window/geometry.h"
#include "runtime/kernel.h"

namespace tensorloom {

// Which of a convolution's three tensors a kernel computes, from the other two.
enum class ConvolutionPass { kForward, kInputGradient, kFilterGradient };

// No extent is 0. Channels count all groups.
struct Convolution {
  ConvolutionPass pass;
  WindowGeometry geometry;
  int64_t input_channels;
  int64_t output_channels;
  int64_t groups;
  EpilogueSpec epilogue;

  int64_t group_inputs() const { return input_channels / groups; }
  int64_t group_outputs() const { return output_channels / groups; }
  int64_t filter_size() const { return geometry.taps() * group_inputs() * output_channels; }
  int64_t multiply_adds() const { return geometry.output_pixels() * filter_size(); }
  bool depthwise() const { return groups > 1 && groups == input_channels && groups == output_channels; }
};

// The forward pass or the input gradient, for any geometry.
template <typename T>
std::unique_ptr<Kernel> MakeDirectConvolution(const Convolution& convolution, Threads threads);

// The input gradient of one group with very few input channels.
template <typename T>
std::unique_ptr<Kernel> MakeNarrowInputGradient(const Convolution& convolution, Threads threads);

// The filter gradient, for any geometry.
template <typename T>
std::unique_ptr<Kernel> MakeDirectFilterGradient(const Convolution& convolution, Threads threads);

// Whether the convolution is a plain 3 by 3 one of the sizes at which Winograd's method is faster.
bool SuitsWinograd(const Convolution& convolution);

// Any pass, in float32. A run whose result is not all finite is done again by `direct`.
std::unique_ptr<Kernel> MakeWinograd(const Convolution& convolution, Threads threads, std::unique_ptr<Kernel> direct);

}  // namespace tensorloom
