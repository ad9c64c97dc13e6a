// Shares a pooling step among threads.

#include <algorithm>
#include <cstring>

#include "kernels/closure_kernel.h"
#include "kernels/pooling/patch_pooling.h"

namespace tensorloom {
namespace {

WindowGeometry GeometryOf(const Dims& input, const Dims& output, const Attrs& attrs) {
  const Dims& window = attrs.Ints("window");
  return {input, output, window, Dims(window.size(), 1), attrs};
}

void RequireCountableTaps(const WindowGeometry& geometry) {
  if (geometry.taps() <= kMostTaps) return;
  throw Unimplemented("a window must have at most 2^24 elements, got " + std::to_string(geometry.taps()) + ".");
}

int64_t BytesRead(const WindowGeometry& geometry, const Operand& result) {
  return geometry.output_pixels() * geometry.taps() * result.shape.back() * SizeOf(result.dtype);
}

template <Pooling kPooling>
std::unique_ptr<Kernel> MakePool(const KernelSpec& spec) {
  const Operand& result = spec.outputs[0];
  const WindowGeometry geometry = GeometryOf(spec.inputs[0].shape, result.shape, spec.attrs);
  if (kPooling == Pooling::kMaxSelect) RequireCountableTaps(geometry);
  const WindowMap map = WindowMap::FromInputs(geometry);
  const Threads threads(spec.threads.Parts(BytesRead(geometry, result), kBytesPerThread));
  // The edges of a box are done apart from its middle, so it is small enough to stay in the cache meanwhile.
  const int64_t channels = result.shape.back(), bytes = SizeOf(result.dtype);
  const BoxGrid boxes(map.targets(), (256 << 10) / (geometry.taps() * channels * bytes), threads.count());
  const PatchPooler pool = ChoosePatchPooler(kPooling, spec.inputs[0].dtype);
  return ClosureKernel([=](const KernelCall& call) {
    const void* values = kPooling == Pooling::kMaxSelect ? call.inputs[1] : nullptr;
    const PoolingOperands operands{channels, {0, channels}, call.inputs[0], values, bytes, call.outputs[0], false};
    threads.Split(boxes.count(), 1, [&](int64_t begin, int64_t end, int) {
      for (int64_t box = begin; box < end; ++box) {
        map.ForEachPatch(boxes[box], [&](const Patch& patch) { pool(patch, operands); });
      }
    });
  });
}

// A thread takes whole images, or a range of their channels when images are few, so no two write the same element.
class PoolGradient final : public Kernel {
 public:
  PoolGradient(const KernelSpec& spec, Pooling pooling)
      : geometry_(GeometryOf(spec.outputs[0].shape, spec.inputs.back().shape, spec.attrs)),
        windows_(WindowMap::FromInputs(geometry_)),
        coverage_(WindowMap::FromOutputs(geometry_)),
        threads_(spec.threads.Parts(BytesRead(geometry_, spec.outputs[0]), kBytesPerThread)),
        pool_(ChoosePatchPooler(pooling, spec.outputs[0].dtype)),
        gradient_input_(spec.inputs.size() - 1),
        channels_(spec.outputs[0].shape.back()),
        bytes_(SizeOf(spec.outputs[0].dtype)),
        image_pixels_(geometry_.input_pixels() / geometry_.batch),
        channel_parts_(std::min(CeilDivide(threads_.count(), geometry_.batch), CeilDivide(channels_ * bytes_, 64))) {
    if (pooling == Pooling::kMaxGradient) RequireCountableTaps(geometry_);
    for (const WindowAxis& axis : geometry_.axes) {
      overlapping_ |= axis.window > axis.stride && axis.output > 1;
      const bool gaps = axis.window < axis.stride || axis.output == 0;
      uncovered_ |= gaps || (axis.output - 1) * axis.stride + axis.window < axis.pad_before + axis.input;
    }
  }

  void Run(const KernelCall& call) const override {
    const int64_t images_at_once = CeilDivide(128 << 10, image_pixels_ * channels_ * bytes_);
    threads_.Split(channel_parts_ * geometry_.batch, 1, [&](int64_t begin, int64_t end, int) {
      ForEachRowIn({begin, end}, geometry_.batch, [&](int64_t part, Interval images) {
        const PoolingOperands operands{channels_,      EvenPart(channels_, channel_parts_, part, 64 / bytes_),
                                       call.inputs[0], call.inputs[gradient_input_],
                                       bytes_,         call.outputs[0],
                                       overlapping_};
        for (int64_t image = images.begin; image < images.end; image += images_at_once) {
          Spread({image, std::min(images.end, image + images_at_once)}, operands);
        }
      });
    });
  }

 private:
  void Spread(Interval images, const PoolingOperands& operands) const {
    if (overlapping_) {
      Clear(images.begin * image_pixels_, images.size() * image_pixels_, 1, operands);
    } else if (uncovered_) {
      coverage_.ForEachPatch(coverage_.Images(images), [&](const Patch& patch) {
        if (!patch.taps.empty()) return;
        const Patch::Axis& line = patch.LineAxis();
        patch.ForEachLine(line, [&](int64_t, int64_t pixel) { Clear(pixel, line.count, line.target_step, operands); });
      });
    }
    windows_.ForEachPatch(windows_.Images(images), [&](const Patch& patch) { pool_(patch, operands); });
  }

  void Clear(int64_t pixel, int64_t count, int64_t step, const PoolingOperands& operands) const {
    std::byte* to = static_cast<std::byte*>(operands.result) + (pixel * channels_ + operands.range.begin) * bytes_;
    const int64_t width = operands.range.size() * bytes_;
    if (step == 1 && channel_parts_ == 1) {
      std::memset(to, 0, count * width);
    } else {
      for (int64_t i = 0; i < count; ++i) std::memset(to + i * step * channels_ * bytes_, 0, width);
    }
  }

  WindowGeometry geometry_;
  WindowMap windows_;
  WindowMap coverage_;
  Threads threads_;
  PatchPooler pool_;
  int gradient_input_;
  int64_t channels_;
  int64_t bytes_;
  int64_t image_pixels_;
  int64_t channel_parts_;
  bool overlapping_ = false;
  // Some inputs are in no window.
  bool uncovered_ = false;
};

template <Pooling kPooling>
std::unique_ptr<Kernel> MakePoolGradient(const KernelSpec& spec) {
  return std::make_unique<PoolGradient>(spec, kPooling);
}

const KernelRegistration kAveragePool("averagePool", MakePool<Pooling::kAverage>);
const KernelRegistration kAveragePoolGradient("averagePoolGradient", MakePoolGradient<Pooling::kAverageGradient>);
const KernelRegistration kMaxPool("maxPool", MakePool<Pooling::kMax>);
const KernelRegistration kMaxPoolGradient("maxPoolGradient", MakePoolGradient<Pooling::kMaxGradient>);
const KernelRegistration kMaxPoolSelect("maxPoolSelect", MakePool<Pooling::kMaxSelect>);

}  // namespace
}  // namespace tensorloom
