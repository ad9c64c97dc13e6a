// With very few input channels, the direct input gradient leaves most of each vector empty. Here the product's columns
// are all taps of all channels: each output pixel gives a whole window of gradients, which is then added into the
// image.

#include <algorithm>

#include "kernels/convolution/convolution.h"
#include "kernels/gemm/panels.h"
#include "kernels/window/window_map.h"

namespace tensorloom {
namespace {

// The output pixels whose windows are held at once.
constexpr int64_t kPixelsAtOnce = 48;

template <typename T>
class NarrowInputGradient final : public Kernel {
 public:
  NarrowInputGradient(const Convolution& convolution, Threads threads)
      : convolution_(convolution),
        threads_(threads.Parts(
            convolution.geometry.batch,
            CeilDivide(kMultiplyAddsPerThread * convolution.geometry.batch, convolution.multiply_adds()))),
        map_(WindowMap::FromInputs(convolution.geometry)),
        columns_(convolution.geometry.taps() * convolution.input_channels),
        window_stride_(WholeLines<T>(columns_)),
        panels_(convolution.output_channels, columns_) {}

  size_t ScratchBytes() const override {
    return (panels_.size() + threads_.count() * kPixelsAtOnce * window_stride_) * sizeof(T);
  }

  void Run(const KernelCall& call) const override {
    const int64_t outputs = convolution_.output_channels;
    T* filter = reinterpret_cast<T*>(call.scratch);
    panels_.Pack(call.input<T>(1), {1, outputs}, outputs, columns_, filter);
    const int64_t batch = convolution_.geometry.batch;
    const int64_t image_size = convolution_.geometry.input_pixels() / batch * convolution_.input_channels;
    // Windows overlap, so a thread takes whole images.
    threads_.Split(batch, 1, [&](int64_t begin, int64_t end, int part) {
      T* windows = filter + panels_.size() + part * kPixelsAtOnce * window_stride_;
      const int64_t images_at_once = CeilDivide(2048 * batch, convolution_.geometry.output_pixels());
      for (int64_t first = begin; first < end; first += images_at_once) {
        const Interval images{first, std::min(end, first + images_at_once)};
        std::fill_n(call.output<T>(0) + first * image_size, images.size() * image_size, T{0});
        map_.ForEachPatch(map_.Images(images), [&](const Patch& patch) { AddPatch(call, patch, filter, windows); });
      }
    });
  }

 private:
  void AddPatch(const KernelCall& call, const Patch& patch, const T* filter, T* windows) const {
    const Patch::Axis& line = patch.LineAxis();
    const int64_t channels = convolution_.input_channels;
    const int64_t image_step = line.source_step * channels;
    const Stretch block{0, 0, convolution_.output_channels};
    int64_t gradient_rows[kPixelsAtOnce];
    int64_t window_rows[kPixelsAtOnce];
    for (int64_t i = 0; i < kPixelsAtOnce; ++i) {
      gradient_rows[i] = i * line.target_step * block.depth;
      window_rows[i] = i * window_stride_;
    }
    patch.ForEachLine(line, [&](int64_t input, int64_t output) {
      for (int64_t first = 0; first < line.count; first += kPixelsAtOnce) {
        const int64_t rows = std::min(kPixelsAtOnce, line.count - first);
        MultiplyBlocks(BlockProduct<T>{
            .rows = rows,
            .columns = columns_,
            .blocks = {&block, 1},
            .a = call.input<T>(0) + (output + first * line.target_step) * block.depth,
            .a_rows = gradient_rows,
            .a_step = 1,
            .b = filter,
            .b_step = panels_.row_stride(),
            .b_panel = panels_.panel_stride(),
            .c = windows,
            .c_rows = window_rows,
        });
        for (const Tap& tap : patch.taps) {
          const T* from = windows + tap.index * channels;
          T* to = call.output<T>(0) + (input + tap.offset) * channels + first * image_step;
          for (int64_t channel = 0; channel < channels; ++channel) {
            for (int64_t i = 0; i < rows; ++i) to[i * image_step + channel] += from[i * window_stride_ + channel];
          }
        }
      }
    });
  }

  Convolution convolution_;
  Threads threads_;
  WindowMap map_;
  int64_t columns_;
  int64_t window_stride_;
  Panels<T> panels_;
};

}  // namespace

template <typename T>
std::unique_ptr<Kernel> MakeNarrowInputGradient(const Convolution& convolution, Threads threads) {
  return std::make_unique<NarrowInputGradient<T>>(convolution, threads);
}

template std::unique_ptr<Kernel> MakeNarrowInputGradient<float>(const Convolution&, Threads);
template std::unique_ptr<Kernel> MakeNarrowInputGradient<double>(const Convolution&, Threads);

}  // namespace tensorloom
