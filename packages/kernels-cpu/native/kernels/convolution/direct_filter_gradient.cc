// The filter gradient sums over pixels. A patch is one call of the microkernel, with a row for each tap and input
// channel, and a block for each line of pixels.

#include <algorithm>
#include <vector>

#include "kernels/convolution/convolution.h"
#include "kernels/gemm/panels.h"
#include "kernels/gemm/partial_sums.h"
#include "kernels/window/window_map.h"

namespace tensorloom {
namespace {

// A box is small enough to stay in cache while each tile of the filter reads it, and large enough to repay updating
// them.
constexpr int64_t kBoxBytes = 128 << 10;
constexpr int64_t kLeastBoxPixels = 128;
constexpr int64_t kMostBoxPixels = 1024;

template <typename T>
class DirectFilterGradient final : public Kernel {
 public:
  DirectFilterGradient(const Convolution& convolution, Threads threads)
      : convolution_(convolution),
        depthwise_(convolution.depthwise()),
        threads_(threads.Parts(convolution.multiply_adds() * (depthwise_ ? 8 : 1), kMultiplyAddsPerThread)),
        map_(WindowMap::FromInputs(convolution.geometry)),
        groups_(depthwise_ ? 1 : convolution.groups),
        columns_(convolution.output_channels / groups_),
        slabs_(CeilDivide(columns_, SlabColumns<T>(FilterRows()))),
        shares_(CeilDivide(threads_.count(), groups_ * slabs_)),
        boxes_(map_.targets(), BoxPixels(), shares_) {}

  size_t ScratchBytes() const override { return (shares_ - 1) * PartialSize() * sizeof(T); }

  void Run(const KernelCall& call) const override {
    T* partials = reinterpret_cast<T*>(call.scratch);
    threads_.Split(shares_ * groups_ * slabs_, 1, [&](int64_t begin, int64_t end, int) {
      for (int64_t item = begin; item < end; ++item) {
        const int64_t share = item / (groups_ * slabs_);
        T* sums = share == 0 ? call.output<T>(0) : partials + (share - 1) * PartialSize();
        SumSlab(call, item % (groups_ * slabs_), EvenPart(boxes_.count(), shares_, share), sums);
      }
    });
    AddPartialSums(threads_, partials, shares_ - 1, PartialSize(), convolution_.filter_size(), call.output<T>(0));
  }

 private:
  struct Worker {
    BlockProduct<T> product{};
    std::vector<Stretch> blocks;
    std::vector<int64_t> input_rows;
    std::vector<int64_t> filter_rows;
  };

  int64_t FilterRows() const { return convolution_.geometry.taps() * convolution_.group_inputs(); }
  int64_t PartialSize() const { return WholeLines<T>(convolution_.filter_size()); }

  int64_t BoxPixels() const {
    const int64_t pixel_bytes = (convolution_.input_channels / groups_ + columns_ / slabs_) * sizeof(T);
    return std::clamp(kBoxBytes / pixel_bytes, kLeastBoxPixels, kMostBoxPixels);
  }

  // Sums some boxes into a range of one group's output channels.
  void SumSlab(const KernelCall& call, int64_t slab, Interval boxes, T* sums) const {
    const int64_t group = slab / slabs_;
    const Interval columns = EvenPart(columns_, slabs_, slab % slabs_, PanelColumns<T>());
    const int64_t first_column = group * columns_ + columns.begin;
    for (int64_t row = 0; row < FilterRows(); ++row) {
      std::fill_n(sums + row * convolution_.output_channels + first_column, columns.size(), T{0});
    }
    Worker worker;
    worker.input_rows.resize(FilterRows());
    worker.filter_rows.resize(FilterRows());
    BlockProduct<T>& product = worker.product;
    product.columns = columns.size();
    product.a = call.input<T>(0) + (depthwise_ ? first_column : group * convolution_.group_inputs());
    product.a_rows = worker.input_rows.data();
    product.b = call.input<T>(1) + first_column;
    product.c = sums + first_column;
    product.c_rows = worker.filter_rows.data();
    product.update = Update::kAdd;
    for (int64_t box = boxes.begin; box < boxes.end; ++box) {
      map_.ForEachPatch(boxes_[box], [this, &worker](const Patch& patch) { AddPatch(patch, worker); });
    }
  }

  void AddPatch(const Patch& patch, Worker& worker) const {
    const int64_t inputs = convolution_.input_channels;
    const int64_t outputs = convolution_.output_channels;
    const int64_t depth = convolution_.group_inputs();
    int64_t rows = 0;
    for (const Tap tap : patch.taps) {
      for (int64_t channel = 0; channel < depth; ++channel, ++rows) {
        worker.input_rows[rows] = tap.offset * inputs + channel;
        worker.filter_rows[rows] = (tap.index * depth + channel) * outputs;
      }
    }
    const Patch::Axis& line = patch.LineAxis();
    worker.blocks.clear();
    patch.ForEachLine(line, [&](int64_t input, int64_t output) {
      worker.blocks.push_back({input * inputs, output * outputs, line.count});
    });
    BlockProduct<T>& product = worker.product;
    product.rows = rows;
    product.blocks = worker.blocks;
    product.a_step = line.source_step * inputs;
    product.b_step = line.target_step * outputs;
    depthwise_ ? MultiplyBlocksByColumn(product) : MultiplyBlocks(product);
  }

  Convolution convolution_;
  bool depthwise_;
  Threads threads_;
  WindowMap map_;
  // The groups that are separate products, and each one's columns and slabs of columns.
  int64_t groups_;
  int64_t columns_;
  int64_t slabs_;
  // When slabs are too few for the threads, pixels are shared out too, and each share has its own copy of the filter.
  int64_t shares_;
  BoxGrid boxes_;
};

}  // namespace

template <typename T>
std::unique_ptr<Kernel> MakeDirectFilterGradient(const Convolution& convolution, Threads threads) {
  return std::make_unique<DirectFilterGradient<T>>(convolution, threads);
}

template std::unique_ptr<Kernel> MakeDirectFilterGradient<float>(const Convolution&, Threads);
template std::unique_ptr<Kernel> MakeDirectFilterGradient<double>(const Convolution&, Threads);

}  // namespace tensorloom
