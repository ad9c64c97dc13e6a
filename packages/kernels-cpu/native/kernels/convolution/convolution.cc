// Reads a convolution step, and chooses the method that runs it.

#include "kernels/convolution/convolution.h"

#include <algorithm>
#include <cstring>

#include "kernels/closure_kernel.h"
#include "kernels/element_types.h"
#include "kernels/gemm/weighted_product.h"

#ifdef TENSORLOOM_ONEDNN
#include "onednn/convolution.h"
#endif

namespace tensorloom {
namespace {

using enum ConvolutionPass;

bool IsPointwise(const Convolution& convolution) {
  const auto& axes = convolution.geometry.axes;
  return convolution.groups == 1 && std::all_of(axes.begin(), axes.end(), [](const WindowAxis& axis) {
           return axis.window == 1 && axis.stride == 1 && axis.pad_before == 0 && axis.input == axis.output;
         });
}

GemmShape PointwiseShape(const Convolution& convolution) {
  const int64_t pixels = convolution.geometry.input_pixels();
  const int64_t inputs = convolution.input_channels;
  const int64_t outputs = convolution.output_channels;
  if (convolution.pass == kForward) return {pixels, outputs, inputs, {inputs, 1}, {outputs, 1}, outputs};
  if (convolution.pass == kInputGradient) return {pixels, inputs, outputs, {outputs, 1}, {1, outputs}, inputs};
  return {inputs, outputs, pixels, {1, inputs}, {outputs, 1}, outputs};
}

// Adding windows into the image is scalar work for each input channel, which takes enough output channels to repay. On
// a Zen 5 it was 2.9 times as fast as the direct method from 1 channel to 32, and slower from 3 to 16.
template <typename T>
bool IsNarrow(const Convolution& convolution) {
  const int64_t inputs = convolution.input_channels;
  return convolution.groups == 1 && 2 * inputs < VectorColumns<T>() && convolution.output_channels >= 10 * inputs;
}

template <typename T>
std::unique_ptr<Kernel> MakeGeneral(const Convolution& convolution, Threads threads) {
  if (IsPointwise(convolution)) {
    return std::make_unique<WeightedProduct<T>>(PointwiseShape(convolution), convolution.epilogue, threads);
  }
  if (convolution.pass == kFilterGradient) return MakeDirectFilterGradient<T>(convolution, threads);
  if (convolution.pass == kInputGradient && IsNarrow<T>(convolution) && !convolution.epilogue.present()) {
    return MakeNarrowInputGradient<T>(convolution, threads);
  }
  return MakeDirectConvolution<T>(convolution, threads);
}

template <ConvolutionPass kPass>
std::unique_ptr<Kernel> MakeConvolution(const KernelSpec& spec) {
  const Operand& result = spec.outputs[0];
  if (spec.inputs[0].size() == 0 || spec.inputs[1].size() == 0) {
    const size_t bytes = result.size() * SizeOf(result.dtype);
    return ClosureKernel([bytes](const KernelCall& call) { std::memset(call.outputs[0], 0, bytes); });
  }
  const Dims& input = (kPass == kInputGradient ? result : spec.inputs[0]).shape;
  const Dims& filter = (kPass == kFilterGradient ? result : spec.inputs[1]).shape;
  const Dims& output = (kPass == kForward ? result : spec.inputs[kPass == kInputGradient ? 0 : 1]).shape;
  Convolution convolution{kPass,
                          WindowGeometry(input, output, filter, spec.attrs.Ints("dilations"), spec.attrs),
                          input.back(),
                          output.back(),
                          spec.attrs.Int("groups"),
                          {}};
#ifdef TENSORLOOM_ONEDNN
  if (spec.attrs.Has("narrow")) return onednn::MakeConvolution(convolution, spec);
#endif
  convolution.epilogue = EpilogueSpec(spec);
  if (result.dtype == DType::kFloat32 && SuitsWinograd(convolution)) {
    return MakeWinograd(convolution, spec.threads, MakeGeneral<float>(convolution, spec.threads));
  }
#ifdef TENSORLOOM_ONEDNN
  if (result.dtype == DType::kFloat32 && !convolution.epilogue.present()) {
    if (auto kernel = onednn::MakeConvolution(convolution, spec)) return kernel;
  }
#endif
  return WithFloat(result.dtype, [&]<typename T>() { return MakeGeneral<T>(convolution, spec.threads); });
}

const KernelRegistration kConvolution("convolution", MakeConvolution<kForward>);
const KernelRegistration kConvolutionInputGradient("convolutionInputGradient", MakeConvolution<kInputGradient>);
const KernelRegistration kConvolutionFilterGradient("convolutionFilterGradient", MakeConvolution<kFilterGradient>);

}  // namespace
}  // namespace tensorloom
