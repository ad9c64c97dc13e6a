// The forward pass and the input gradient are the same sum: each target pixel is its source pixels times the filter,
// which the gradient reads transposed. A patch of pixels is one call of the microkernel, with a block for each tap.

#include <algorithm>
#include <vector>

#include "kernels/convolution/convolution.h"
#include "kernels/gemm/panels.h"
#include "kernels/window/window_map.h"

namespace tensorloom {
namespace {

// A box's pixels stay in the second-level cache beside a slab of the filter, and its row tables in the first.
constexpr int64_t kBoxBytes = 256 << 10;
constexpr int64_t kMostBoxPixels = 1024;
constexpr int64_t kLeastBoxPixels = 64;

template <typename T>
class DirectConvolution final : public Kernel {
 public:
  DirectConvolution(const Convolution& convolution, Threads threads)
      : convolution_(convolution),
        forward_(convolution.pass == ConvolutionPass::kForward),
        depthwise_(convolution.depthwise()),
        threads_(threads.Parts(convolution.multiply_adds() * (depthwise_ ? 8 : 1), kMultiplyAddsPerThread)),
        map_(forward_ ? WindowMap::FromInputs(convolution.geometry) : WindowMap::FromOutputs(convolution.geometry)),
        source_channels_(forward_ ? convolution.input_channels : convolution.output_channels),
        target_channels_(forward_ ? convolution.output_channels : convolution.input_channels),
        groups_(depthwise_ ? 1 : convolution.groups),
        depth_(source_channels_ / convolution.groups),
        columns_(target_channels_ / groups_),
        slabs_(CountSlabs()),
        boxes_(map_.targets(), BoxPixels(), CeilDivide(threads_.count(), groups_ * slabs_)) {
    // A filter that is one aligned panel wide is already in the microkernel's order.
    const bool one_panel = target_channels_ <= PanelColumns<T>() && columns_ % VectorColumns<T>() == 0;
    if (!depthwise_ && !(forward_ && one_panel)) {
      panels_ = Panels<T>(convolution.geometry.taps() * depth_, std::min(columns_, WidestSlab()));
    }
  }

  size_t ScratchBytes() const override { return threads_.count() * panels_.size() * sizeof(T); }

  void Run(const KernelCall& call) const override {
    const bool may_keep = panels_.size() > 0 && groups_ == 1;
    const T* kept = may_keep ? KeptPanels(call.packed_forms(1), call.input<T>(1), Filter(), threads_) : nullptr;
    threads_.Split(groups_ * slabs_ * boxes_.count(), 1, [&](int64_t begin, int64_t end, int part) {
      Worker worker{reinterpret_cast<T*>(call.scratch) + part * panels_.size()};
      for (int64_t item = begin; item < end; ++item) {
        const int64_t box = item % boxes_.count();
        if (item == begin || box == 0) StartSlab(call, kept, item / boxes_.count(), worker);
        map_.ForEachPatch(boxes_[box], [this, &worker](const Patch& patch) { MultiplyPatch(patch, worker); });
      }
    });
  }

 private:
  struct Worker {
    explicit Worker(T* packed) : packed(packed) {}

    T* packed;
    BlockProduct<T> product{};
    std::vector<Stretch> blocks;
    int64_t source_rows[kMostBoxPixels];
    int64_t target_rows[kMostBoxPixels];
  };

  int64_t CountSlabs() const {
    if (depthwise_) return 1;
    const int64_t slabs = CeilDivide(columns_, SlabColumns<T>(convolution_.geometry.taps() * depth_));
    // When the filter outweighs the image, threads share the image and each reads its own part of the filter.
    const bool heavy_filter = convolution_.geometry.taps() * columns_ > convolution_.geometry.output_pixels();
    if (groups_ > 1 || (slabs == 1 && !heavy_filter)) return slabs;
    return std::min(RoundUp(slabs, threads_.count()), CeilDivide(columns_, PanelColumns<T>()));
  }

  // One group's filter, with a column for each target channel.
  StackedMatrix Filter() const {
    const int64_t row = convolution_.output_channels;
    const MatrixStrides strides = forward_ ? MatrixStrides{row, 1} : MatrixStrides{1, row};
    return {convolution_.geometry.taps(), convolution_.group_inputs() * row, depth_, columns_, strides};
  }

  int64_t WidestSlab() const { return RoundUp(CeilDivide(columns_, slabs_), PanelColumns<T>()); }

  int64_t BoxPixels() const {
    const int64_t pixel_bytes = (source_channels_ / groups_ + columns_ / slabs_) * sizeof(T);
    return std::clamp(kBoxBytes / pixel_bytes, kLeastBoxPixels, kMostBoxPixels);
  }

  // Points the worker's product at a range of one group's target channels, and packs their part of the filter.
  void StartSlab(const KernelCall& call, const T* kept, int64_t slab, Worker& worker) const {
    const int64_t group = slab / slabs_;
    const Interval columns = EvenPart(columns_, slabs_, slab % slabs_, PanelColumns<T>());
    const StackedMatrix matrix = Filter();
    const T* filter = call.input<T>(1) + group * convolution_.group_outputs() + columns.begin * matrix.strides.column;
    const bool packs = panels_.size() > 0;
    if (kept != nullptr) {
      filter = kept + columns.begin / panels_.row_stride() * panels_.panel_stride();
    } else if (packs) {
      for (int64_t tap = 0; tap < matrix.taps; ++tap) {
        panels_.Pack(filter + tap * matrix.tap_stride, matrix.strides, depth_, columns.size(),
                     worker.packed + tap * depth_ * panels_.row_stride());
      }
      filter = worker.packed;
    }
    worker.product = {
        .rows = 0,
        .columns = columns.size(),
        .blocks = {},
        .a = call.input<T>(0) + group * depth_,
        .a_rows = worker.source_rows,
        .a_step = depthwise_ ? source_channels_ : 1,
        .b = filter,
        .b_step = packs ? panels_.row_stride() : convolution_.output_channels,
        .b_panel = panels_.panel_stride(),
        .c = call.output<T>(0) + group * columns_ + columns.begin,
        .c_rows = worker.target_rows,
        .epilogue = convolution_.epilogue.Bind<T>(call).From(0, group * columns_ + columns.begin),
    };
  }

  void MultiplyPatch(const Patch& patch, Worker& worker) const {
    BlockProduct<T>& product = worker.product;
    worker.blocks.clear();
    for (const Tap& tap : patch.taps) {
      const Stretch block{tap.offset * source_channels_, tap.index * depth_ * product.b_step, depth_};
      Stretch* last = worker.blocks.empty() ? nullptr : &worker.blocks.back();
      if (last && block.a == last->a + last->depth * product.a_step &&
          block.b == last->b + last->depth * product.b_step) {
        last->depth += depth_;
      } else {
        worker.blocks.push_back(block);
      }
    }
    product.blocks = worker.blocks;

    const Patch::Axis& line = patch.LineAxis();
    const int64_t count = line.count;
    const int64_t source_step = line.source_step * source_channels_;
    const int64_t target_step = line.target_step * target_channels_;
    int64_t rows = 0;
    patch.ForEachLine(line, [&](int64_t source, int64_t target) {
      source *= source_channels_;
      target *= target_channels_;
      for (int64_t i = 0; i < count; ++i, source += source_step, target += target_step) {
        worker.source_rows[rows + i] = source;
        worker.target_rows[rows + i] = target;
      }
      rows += count;
    });
    product.rows = rows;
    depthwise_ ? MultiplyBlocksByColumn(product) : MultiplyBlocks(product);
  }

  Convolution convolution_;
  bool forward_;
  bool depthwise_;
  Threads threads_;
  WindowMap map_;
  int64_t source_channels_;
  int64_t target_channels_;
  // The groups that are separate products, and each one's depth for a tap, columns, and slabs of columns.
  int64_t groups_;
  int64_t depth_;
  int64_t columns_;
  int64_t slabs_;
  BoxGrid boxes_;
  Panels<T> panels_;
};

}  // namespace

template <typename T>
std::unique_ptr<Kernel> MakeDirectConvolution(const Convolution& convolution, Threads threads) {
  return std::make_unique<DirectConvolution<T>>(convolution, threads);
}

template std::unique_ptr<Kernel> MakeDirectConvolution<float>(const Convolution&, Threads);
template std::unique_ptr<Kernel> MakeDirectConvolution<double>(const Convolution&, Threads);

}  // namespace tensorloom
