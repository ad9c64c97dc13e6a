#include <algorithm>
#include <cstring>
#include <vector>

#include "kernels/closure_kernel.h"
#include "kernels/row_copy.h"

namespace tensorloom {
namespace {

// Input position i lands at `before + i * step`. Strides are in bytes.
struct PadAxis {
  int64_t input;
  int64_t output;
  int64_t before;
  int64_t step;
  int64_t input_stride;
  int64_t output_stride;

  bool unpadded() const { return input == output; }

  int64_t InputsBelow(int64_t at) const {
    const int64_t past_first = std::max<int64_t>(at - before, 0);
    return std::min(input, step == 1 ? past_first : CeilDivide(past_first, step));
  }
};

class Pad final : public Kernel {
 public:
  explicit Pad(const KernelSpec& spec) : threads_(spec.threads), element_bytes_(SizeOf(spec.outputs[0].dtype)) {
    const Dims& input = spec.inputs[0].shape;
    const Dims& output = spec.outputs[0].shape;
    int64_t input_stride = element_bytes_;
    int64_t output_stride = element_bytes_;
    for (int64_t i = std::ssize(input) - 1; i >= 0; --i) {
      const int64_t step = input[i] > 1 ? spec.attrs.Ints("interior")[i] + 1 : 1;
      const PadAxis axis{input[i], output[i], spec.attrs.Ints("before")[i], step, input_stride, output_stride};
      // Trailing axes without padding move as one row, and an axis of size 1 needs no loop.
      if (!axis.unpadded() || (!axes_.empty() && axis.output > 1)) axes_.insert(axes_.begin(), axis);
      input_stride *= input[i];
      output_stride *= output[i];
    }
    if (axes_.empty()) axes_.push_back({input_stride, output_stride, 0, 1, 1, 1});
  }

  void Run(const KernelCall& call) const override {
    const PadAxis& first = axes_.front();
    threads_.Split(first.output, StreamingGrain(first.output_stride), [&](int64_t begin, int64_t end, int) {
      const int64_t band = CeilDivide(kBandBytes, first.output_stride);
      for (int64_t at = begin; at < end; at += band) {
        Write(call, 0, {at, std::min(end, at + band)}, call.input<std::byte>(0), call.output<std::byte>(0), false);
      }
    });
  }

 private:
  static constexpr int64_t kBandBytes = 16 << 10;

  // Writes a range of one axis's output positions. `filled` says that they already hold the scalar.
  void Write(const KernelCall& call, size_t depth, Interval range, const std::byte* from, std::byte* to,
             bool filled) const {
    const PadAxis axis = axes_[depth];
    const bool last = depth + 1 == axes_.size();
    const Interval inputs{axis.InputsBelow(range.begin), axis.InputsBelow(range.end)};
    const auto fill = [&](int64_t begin, int64_t end) {
      Fill(call.input<std::byte>(1), (end - begin) * axis.output_stride, to + begin * axis.output_stride);
    };
    // Filling a small range and then copying into it is still one trip through memory, as it stays in the cache.
    const bool small = range.size() * axis.output_stride <= 2 * kBandBytes;
    if (!filled && (inputs.size() == 0 || axis.step > 1 || (small && !last))) {
      fill(range.begin, range.end);
      filled = true;
    }
    if (inputs.size() == 0) return;
    if (!filled) {
      fill(range.begin, axis.before + inputs.begin);
      fill(axis.before + inputs.end, range.end);
    }

    from += inputs.begin * axis.input_stride;
    to += (axis.before + inputs.begin * axis.step) * axis.output_stride;
    const int64_t to_step = axis.step * axis.output_stride;
    if (!last) {
      for (int64_t i = 0; i < inputs.size(); ++i) {
        Write(call, depth + 1, {0, axes_[depth + 1].output}, from + i * axis.input_stride, to + i * to_step, filled);
      }
    } else if (axis.step == 1) {
      std::memcpy(to, from, inputs.size() * axis.input_stride);
    } else {
      WithRowBytes(axis.input_stride, [=](auto bytes) {
        for (int64_t i = 0; i < inputs.size(); ++i) std::memcpy(to + i * to_step, from + i * bytes, bytes);
      });
    }
  }

  void Fill(const std::byte* scalar, int64_t bytes, std::byte* to) const {
    constexpr int64_t kPatternBytes = 16;
    std::byte pattern[kPatternBytes];
    for (int64_t i = 0; i < kPatternBytes; ++i) pattern[i] = scalar[i & (element_bytes_ - 1)];
    for (; bytes >= kPatternBytes; bytes -= kPatternBytes, to += kPatternBytes) std::memcpy(to, pattern, kPatternBytes);
    std::memcpy(to, pattern, bytes);
  }

  Threads threads_;
  int64_t element_bytes_;
  std::vector<PadAxis> axes_;
};

const KernelRegistration kPad("pad", [](const KernelSpec& spec) -> std::unique_ptr<Kernel> {
  return std::make_unique<Pad>(spec);
});

}  // namespace
}  // namespace tensorloom
