// 3 by 3 convolution and its gradients with 16 multiplications for each 2 by 2 tile, in place of 36. A thread takes a
// slab of target channels, and passes chunks of tiles through transform, product and transform while they are in cache.

#include <algorithm>
#include <atomic>
#include <cstring>
#include <utility>
#include <vector>

#include "kernels/convolution/convolution.h"
#include "kernels/convolution/winograd_transforms.h"
#include "kernels/gemm/matrix_rows.h"
#include "kernels/gemm/panels.h"
#include "kernels/gemm/partial_sums.h"

namespace tensorloom {
namespace {

using winograd::kPlanes;
using winograd::Planes;
using winograd::TiledImages;

// Transforming the filter is a fixed cost, which fewer pixels repay only if its result is kept.
constexpr int64_t kPixelsThatRepayFilter = 128;
constexpr int64_t kLeastPixels = 36;

std::vector<int64_t> RowOffsets(int64_t rows, int64_t stride) {
  std::vector<int64_t> offsets(rows);
  for (int64_t row = 0; row < rows; ++row) offsets[row] = row * stride;
  return offsets;
}

class Winograd final : public Kernel {
 public:
  Winograd(const Convolution& convolution, Threads threads, std::unique_ptr<Kernel> direct)
      : pass_(convolution.pass),
        epilogue_(convolution.epilogue),
        few_pixels_(convolution.geometry.output_pixels() < kPixelsThatRepayFilter),
        threads_(threads.Parts(convolution.multiply_adds(), 4 * kMultiplyAddsPerThread)),
        direct_(std::move(direct)),
        transforms_(winograd::BestTransforms()) {
    const WindowAxis& down = convolution.geometry.axes[1];
    const WindowAxis& across = convolution.geometry.axes[2];
    sources_ = {down.input, across.input, convolution.input_channels, down.pad_before, across.pad_before, 0, 0};
    targets_ = {down.output, across.output, convolution.output_channels, 0, 0, 0, 0};
    if (pass_ == ConvolutionPass::kInputGradient) {
      std::swap(sources_, targets_);
      sources_.top = 2 - std::exchange(targets_.top, 0);
      sources_.left = 2 - std::exchange(targets_.left, 0);
    }
    sources_.tiles_down = targets_.tiles_down = CeilDivide(targets_.height, 2);
    sources_.tiles_across = targets_.tiles_across = CeilDivide(targets_.width, 2);
    tiles_ = convolution.geometry.batch * targets_.tiles_down * targets_.tiles_across;
    ChooseBlocks();
  }

  size_t ScratchBytes() const override {
    const int64_t partials = pass_ == ConvolutionPass::kFilterGradient ? (shares_ - 1) * FilterSize() : 0;
    return std::max(direct_->ScratchBytes(), (threads_.count() * WorkspaceSize() + partials) * sizeof(float));
  }

  void Run(const KernelCall& call) const override {
    const float* kept = pass_ == ConvolutionPass::kFilterGradient ? nullptr : KeptFilter(call);
    if (few_pixels_ && kept == nullptr) return direct_->Run(WithoutForms(call));
    float* scratch = reinterpret_cast<float*>(call.scratch);
    float* partials = scratch + threads_.count() * WorkspaceSize();
    std::atomic<bool> finite = true;
    threads_.Split(shares_ * slabs_, 1, [&](int64_t begin, int64_t end, int part) {
      for (int64_t item = begin; item < end; ++item) {
        const int64_t share = item / slabs_;
        Work work = Prepare(item % slabs_, share, scratch + part * WorkspaceSize());
        if (kept != nullptr) {
          work.filter.data = const_cast<float*>(kept) + item % slabs_ * SlabSize();
        } else if (pass_ != ConvolutionPass::kFilterGradient) {
          TransformFilter(call.input<float>(1), work);
        }
        float* sums = share == 0 ? call.output<float>(0) : partials + (share - 1) * FilterSize();
        if (!(pass_ == ConvolutionPass::kFilterGradient ? SumFilter(call, work, sums)
                                                        : Convolve(call, work, kept != nullptr))) {
          finite = false;
        }
      }
    });
    // The transforms subtract, which turns an infinity into NaN and spreads it to results that it has no part in.
    if (!finite) return direct_->Run(WithoutForms(call));
    if (pass_ != ConvolutionPass::kFilterGradient) return;
    AddPartialSums(threads_, partials, shares_ - 1, FilterSize(), FilterSize(), call.output<float>(0));
  }

 private:
  struct Work {
    Interval tiles;
    int64_t first_column;
    Planes filter;
    Planes sources;
    Planes targets;
  };

  void ChooseBlocks() {
    const int64_t depth = sources_.channels;
    const int64_t pair = 2 * VectorColumns<float>();
    const int64_t fitting = (512 << 10) / (kPlanes * depth * sizeof(float)) / pair * pair;
    slab_columns_ = std::min(std::max(fitting, pair), Padded(targets_.channels));
    slabs_ = CeilDivide(targets_.channels, slab_columns_);
    shares_ = CeilDivide(threads_.count(), slabs_);
    if (slabs_ % threads_.count() != 0 && tiles_ >= 128 * threads_.count()) shares_ = threads_.count();
    // The filter gradient reads and writes all its sums for each chunk, so its chunks are longer.
    chunk_ = pass_ == ConvolutionPass::kFilterGradient ? 96 : CeilDivide(tiles_, shares_) <= 64 ? 32 : 24;
  }

  // An odd number of cache lines, so that the planes do not compete for the same cache sets.
  static int64_t PlaneStride(int64_t size) { return WholeLines<float>(size) | WholeLines<float>(1); }
  static int64_t Padded(int64_t channels) { return RoundUp(channels, VectorColumns<float>()); }
  int64_t SlabSize() const { return kPlanes * PlaneStride(sources_.channels * slab_columns_); }
  int64_t FilterSize() const { return 9 * sources_.channels * targets_.channels; }

  int64_t WorkspaceSize() const {
    return kPlanes * (PlaneStride(sources_.channels * slab_columns_) + PlaneStride(chunk_ * Padded(sources_.channels)) +
                      PlaneStride(chunk_ * slab_columns_));
  }

  Work Prepare(int64_t slab, int64_t share, float* workspace) const {
    const auto take = [&](int64_t rows, int64_t channels) {
      const Planes planes{workspace, PlaneStride(rows * Padded(channels)), Padded(channels), channels};
      workspace += kPlanes * planes.stride;
      return planes;
    };
    const int64_t first_column = slab * slab_columns_;
    const int64_t columns = std::min(slab_columns_, targets_.channels - first_column);
    return {EvenPart(tiles_, shares_, share), first_column, take(sources_.channels, columns),
            take(chunk_, sources_.channels), take(chunk_, columns)};
  }

  // Multiplies plane by plane. `product` brings the rest of the layout.
  static void MultiplyPlanes(BlockProduct<float> product, int64_t depth, const Planes& a, const Planes& b,
                             const Planes& c) {
    const Stretch block{0, 0, depth};
    product.blocks = {&block, 1};
    product.columns = product.b_step = b.columns;
    for (int plane = 0; plane < kPlanes; ++plane) {
      product.a = a.data + plane * a.stride;
      product.b = b.data + plane * b.stride;
      product.c = c.data + plane * c.stride;
      MultiplyBlocks(product);
    }
  }

  // The input gradient reads the filter transposed, and turned by half a circle.
  void TransformFilter(const float* filter, const Work& work) const {
    const bool forward = pass_ == ConvolutionPass::kForward;
    const MatrixStrides strides = forward ? MatrixStrides{targets_.channels, 1} : MatrixStrides{1, sources_.channels};
    for (int tap = 0; tap < 9; ++tap) {
      const float* from = filter + tap * sources_.channels * targets_.channels + work.first_column * strides.column;
      float* to = work.filter.data + (forward ? tap : 8 - tap) * work.filter.stride;
      if (work.filter.channels < work.filter.columns) std::fill_n(to, sources_.channels * work.filter.columns, 0.0f);
      CopyMatrix(MatrixCopy<float>{sources_.channels, work.filter.channels, from, strides, to, work.filter.columns});
    }
    transforms_.from_filter(work.filter, sources_.channels);
  }

  // The direct method runs too seldom here to keep a layout of its own.
  static KernelCall WithoutForms(KernelCall call) {
    call.forms = nullptr;
    return call;
  }

  // Each slab of the transformed filter after the other, kept with its buffer. Null if that is not worth it.
  const float* KeptFilter(const KernelCall& call) const {
    PackedForms* forms = call.packed_forms(1);
    if (forms == nullptr) return nullptr;
    const auto fill = [&](std::byte* to) {
      threads_.Split(slabs_, 1, [&](int64_t begin, int64_t end, int) {
        for (int64_t slab = begin; slab < end; ++slab) {
          TransformFilter(call.input<float>(1), Prepare(slab, 0, reinterpret_cast<float*>(to) + slab * SlabSize()));
        }
      });
    };
    const PackedForms::Key key{PackedForms::Key::Layout::kWinograd,
                               call.inputs[1],
                               {static_cast<int64_t>(pass_), sources_.channels, targets_.channels}};
    return reinterpret_cast<const float*>(forms->Obtain(key, slabs_ * SlabSize() * sizeof(float), fill));
  }

  bool Convolve(const KernelCall& call, const Work& work, bool filter_is_cold) const {
    const Epilogue<float> epilogue = epilogue_.Bind<float>(call).From(0, work.first_column);
    const std::vector<int64_t> source_rows = RowOffsets(chunk_, work.sources.columns);
    const std::vector<int64_t> target_rows = RowOffsets(chunk_, work.targets.columns);
    BlockProduct<float> product{};
    product.a_rows = source_rows.data();
    product.a_step = 1;
    product.c_rows = target_rows.data();
    const int64_t step = CeilDivide(work.tiles.size(), std::max<int64_t>(CeilDivide(work.tiles.size(), chunk_), 1));
    for (int64_t first = work.tiles.begin; first < work.tiles.end; first += step) {
      const Interval tiles{first, std::min(work.tiles.end, first + step)};
      transforms_.from_sources(call.input<float>(0), sources_, tiles, work.sources);
      product.rows = tiles.size();
      product.b_ahead = filter_is_cold && first == work.tiles.begin ? work.filter.stride : 0;
      MultiplyPlanes(product, sources_.channels, work.sources, work.filter, work.targets);
      if (!transforms_.to_targets(work.targets, targets_, tiles, call.output<float>(0) + work.first_column, epilogue))
        return false;
    }
    return true;
  }

  bool SumFilter(const KernelCall& call, const Work& work, float* sums) const {
    std::memset(work.filter.data, 0, kPlanes * work.filter.stride * sizeof(float));
    const std::vector<int64_t> channels = RowOffsets(sources_.channels, 1);
    const std::vector<int64_t> filter_rows = RowOffsets(sources_.channels, work.filter.columns);
    BlockProduct<float> product{};
    product.rows = sources_.channels;
    product.a_rows = channels.data();
    product.a_step = work.sources.columns;
    product.c_rows = filter_rows.data();
    product.update = Update::kAdd;
    for (int64_t first = work.tiles.begin; first < work.tiles.end; first += chunk_) {
      const Interval tiles{first, std::min(work.tiles.end, first + chunk_)};
      transforms_.from_sources(call.input<float>(0), sources_, tiles, work.sources);
      transforms_.from_target_gradient(call.input<float>(1) + work.first_column, targets_, tiles, work.targets);
      MultiplyPlanes(product, tiles.size(), work.sources, work.targets, work.filter);
    }
    return transforms_.to_filter_gradient(work.filter, sources_.channels, targets_.channels, sums + work.first_column);
  }

  ConvolutionPass pass_;
  EpilogueSpec epilogue_;
  bool few_pixels_;
  Threads threads_;
  std::unique_ptr<Kernel> direct_;
  winograd::Transforms transforms_;
  TiledImages sources_;
  TiledImages targets_;
  int64_t tiles_;
  int64_t slab_columns_;
  int64_t slabs_;
  // How many parts the tiles are split into. For the filter gradient, each has its own copy of the result.
  int64_t shares_;
  int64_t chunk_;
};

}  // namespace

// On a Zen 5, against the direct method, which oneDNN matches: 1.15 to 1.35 times as fast with 16 channels, about 1.5
// with 32 and up to 1.8 with 64 or 128, falling to 1.05 with 512.
bool SuitsWinograd(const Convolution& convolution) {
  const auto& [deep, down, across] = convolution.geometry.axes;
  const auto is_plain = [](const WindowAxis& axis) {
    return axis.window == 3 && axis.stride == 1 && axis.dilation == 1 && std::min(axis.input, axis.output) >= 6;
  };
  const auto fills_vectors = [](int64_t channels) { return channels >= 16 && channels <= 512; };
  const bool flat = deep.input == 1 && deep.output == 1 && deep.window == 1 && deep.pad_before == 0;
  return flat && is_plain(down) && is_plain(across) && convolution.groups == 1 &&
         fills_vectors(convolution.input_channels) && fills_vectors(convolution.output_channels) &&
         convolution.geometry.output_pixels() >= kLeastPixels;
}

std::unique_ptr<Kernel> MakeWinograd(const Convolution& convolution, Threads threads, std::unique_ptr<Kernel> direct) {
  return std::make_unique<Winograd>(convolution, threads, std::move(direct));
}

}  // namespace tensorloom
