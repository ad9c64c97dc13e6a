#include "onednn/convolution.h"

#include <algorithm>
#include <span>

#include "onednn/primitive.h"

namespace tensorloom::onednn {
namespace {

// oneDNN lists dimensions as `[batch, channels, ...spatial]`, whatever their order in memory.
dnnl::memory::desc Images(int64_t batch, int64_t channels, const Dims& spatial, dnnl::memory::data_type type) {
  using enum dnnl::memory::format_tag;
  Dims shape{batch, channels};
  shape.insert(shape.end(), spatial.begin(), spatial.end());
  return {shape, type, spatial.size() == 2 ? nhwc : ndhwc};
}

// A filter's are `[groups, outputs, inputs, ...window]`, where one group is left out.
dnnl::memory::desc Filter(const Convolution& convolution, const Dims& window, dnnl::memory::data_type type) {
  using enum dnnl::memory::format_tag;
  Dims shape{convolution.group_outputs(), convolution.group_inputs()};
  shape.insert(shape.end(), window.begin(), window.end());
  if (convolution.groups == 1) return {shape, type, window.size() == 2 ? hwio : dhwio};
  shape.insert(shape.begin(), convolution.groups);
  return {shape, type, window.size() == 2 ? hwigo : dhwigo};
}

Description Describe(const Convolution& convolution, const KernelSpec& spec) {
  std::span<const WindowAxis> axes = convolution.geometry.axes;
  if (axes[0].input == 1 && axes[0].output == 1 && axes[0].window == 1 && axes[0].pad_before == 0) axes = axes.last(2);
  Dims inputs, outputs, window, strides, gaps, before, after;
  for (const WindowAxis& axis : axes) {
    inputs.push_back(axis.input);
    outputs.push_back(axis.output);
    window.push_back(axis.window);
    strides.push_back(axis.stride);
    gaps.push_back(axis.dilation - 1);
    before.push_back(axis.pad_before);
    after.push_back(std::max<int64_t>((axis.output - 1) * axis.stride + axis.span() - axis.input - axis.pad_before, 0));
  }
  using enum ConvolutionPass;
  const ConvolutionPass pass = convolution.pass;
  const Operand& result = spec.outputs[0];
  const auto input = Images(convolution.geometry.batch, convolution.input_channels, inputs,
                            TypeOf(pass == kInputGradient ? result : spec.inputs[0]));
  const auto output = Images(convolution.geometry.batch, convolution.output_channels, outputs,
                             TypeOf(pass == kForward ? result : spec.inputs[pass == kInputGradient ? 0 : 1]));
  const auto filter = Filter(convolution, window, TypeOf(pass == kFilterGradient ? result : spec.inputs[1]));
  const auto arithmetic = TypeOf(spec.inputs[0]);
  const auto any = [](const dnnl::memory::desc& like, dnnl::memory::data_type type) {
    return dnnl::memory::desc(like.get_dims(), type, dnnl::memory::format_tag::any);
  };
  const auto any_filter = any(filter, arithmetic);

  constexpr auto kDirect = dnnl::algorithm::convolution_direct;
  const auto forward = [&](const dnnl::memory::desc& from, const dnnl::memory::desc& to,
                           const dnnl::primitive_attr& attributes) {
    return dnnl::convolution_forward::primitive_desc(Engine(), dnnl::prop_kind::forward_training, kDirect, from,
                                                     any_filter, to, strides, gaps, before, after, attributes);
  };
  if (pass == kForward) {
    std::vector<Argument> operands{{DNNL_ARG_SRC, input}, {DNNL_ARG_WEIGHTS, filter}};
    const dnnl::primitive_attr attributes = WithEpilogue(spec, output, 1, operands);
    operands.push_back({DNNL_ARG_DST, output});
    return {forward(input, output, attributes), operands};
  }
  const auto hint = forward(any(input, arithmetic), any(output, arithmetic), Attributes());
  if (pass == kInputGradient) {
    return {dnnl::convolution_backward_data::primitive_desc(Engine(), kDirect, input, any_filter, output, strides, gaps,
                                                            before, after, hint, Attributes()),
            {{DNNL_ARG_DIFF_DST, output}, {DNNL_ARG_WEIGHTS, filter}, {DNNL_ARG_DIFF_SRC, input}}};
  }
  return {dnnl::convolution_backward_weights::primitive_desc(Engine(), kDirect, input, any(filter, TypeOf(result)),
                                                             output, strides, gaps, before, after, hint, Attributes()),
          {{DNNL_ARG_SRC, input}, {DNNL_ARG_DIFF_DST, output}, {DNNL_ARG_DIFF_WEIGHTS, filter}}};
}

// Measured on a Zen 5, where the two were otherwise within 15% or oneDNN was ahead.
bool GeneralPathWins(const Convolution& convolution) {
  if (convolution.multiply_adds() < kLeastMultiplyAdds) return true;
  if (convolution.groups > 1) return false;
  const WindowGeometry& geometry = convolution.geometry;
  // oneDNN took up to 2.2 times as long on strided gradients, and 1.6 times on images of 1 or 3 channels.
  const bool strided = std::ranges::any_of(geometry.axes, [](const WindowAxis& axis) { return axis.stride > 1; });
  if (strided || convolution.input_channels <= 4) return true;
  // It reorders the whole filter in every run, which took up to 3.5 times as long when few pixels repay that.
  const bool few_pixels = geometry.output_pixels() < convolution.output_channels;
  return geometry.taps() == 1 || (few_pixels && convolution.pass != ConvolutionPass::kFilterGradient);
}

}  // namespace

std::unique_ptr<Kernel> MakeConvolution(const Convolution& convolution, const KernelSpec& spec) {
  const Fallback fallback = spec.attrs.Has("narrow") ? Fallback::kNone : Fallback::kOurs;
  if (fallback == Fallback::kOurs && GeneralPathWins(convolution)) return nullptr;
  return MakeKernel(spec.threads, fallback, [&] { return Describe(convolution, spec); });
}

}  // namespace tensorloom::onednn
