// Attention and its gradient, a block of queries at a time, so that the weights stay in cache and are never all in
// memory. With a causal mask, a block goes no further than its last query.

#include <algorithm>
#include <memory>

#include "kernels/attention/score_rows.h"
#include "kernels/gemm/panels.h"
#include "runtime/kernel.h"

namespace tensorloom {
namespace {

constexpr int64_t kBlockQueries = 32;

// One head's part of a tensor like `[batch, positions, heads, width]`.
struct Matrix {
  float* data;
  MatrixStrides strides;

  Matrix Transposed() const { return {data, {strides.column, strides.row}}; }
  Matrix FromRow(int64_t row) const { return {data + row * strides.row, strides}; }
};

// A right-hand factor in the microkernel's order.
struct Factor {
  float* data;
  Panels<float> panels;

  void Pack(const Matrix& from, int64_t rows, int64_t columns) const {
    panels.Pack(from.data, from.strides, rows, columns, data);
  }
};

// `[rows, depth]` by the first `[depth, columns]` of the factor. The result has contiguous rows.
void Multiply(const Matrix& a, const Factor& b, const Matrix& c, int64_t rows, int64_t depth, int64_t columns,
              Update update = Update::kAssign) {
  int64_t a_rows[kBlockQueries], c_rows[kBlockQueries];
  for (int64_t i = 0; i < kBlockQueries; ++i) {
    a_rows[i] = i * a.strides.row;
    c_rows[i] = i * c.strides.row;
  }
  const Stretch stretch{0, 0, depth};
  for (int64_t row = 0; row < rows; row += kBlockQueries) {
    MultiplyBlocks(BlockProduct<float>{
        .rows = std::min(kBlockQueries, rows - row),
        .columns = columns,
        .blocks = {&stretch, 1},
        .a = a.FromRow(row).data,
        .a_rows = a_rows,
        .a_step = a.strides.column,
        .b = b.data,
        .b_step = b.panels.row_stride(),
        .b_panel = b.panels.panel_stride(),
        .c = c.FromRow(row).data,
        .c_rows = c_rows,
        .update = update,
    });
  }
}

// Hands out a thread's scratch. With none, it only counts.
class Carver {
 public:
  explicit Carver(float* scratch) : scratch_(scratch) {}

  Factor TakeFactor(int64_t depth, int64_t columns) {
    const Panels<float> panels(depth, columns);
    return {Take(panels.size()), panels};
  }

  Matrix TakeMatrix(int64_t rows, int64_t stride) { return {Take(WholeLines<float>(rows * stride)), {stride, 1}}; }
  int64_t used() const { return used_; }

 private:
  float* Take(int64_t size) {
    used_ += size;
    return scratch_ == nullptr ? nullptr : scratch_ + used_ - size;
  }

  float* scratch_;
  int64_t used_ = 0;
};

// The query is input `first`, and the key, the value and any mask follow it.
class AttentionKernel : public Kernel {
 protected:
  AttentionKernel(const KernelSpec& spec, int first)
      : spec_(spec),
        first_(first),
        batch_(spec.inputs[first].shape[0]),
        queries_(spec.inputs[first].shape[1]),
        heads_(spec.inputs[first].shape[2]),
        width_(spec.inputs[first].shape[3]),
        keys_(spec.inputs[first + 1].shape[1]),
        value_width_(spec.inputs[first + 2].shape[3]),
        scale_(spec.attrs.Float("scale")),
        causal_(spec.attrs.Bool("causal")),
        // An odd number of lines keeps a column's elements out of each other's cache sets.
        score_stride_(WholeLines<float>(keys_) | WholeLines<float>(1)),
        threads_(
            spec.threads.Parts(batch_ * heads_ * queries_ * keys_ * (width_ + value_width_), kMultiplyAddsPerThread)) {}

  Matrix HeadOf(const Operand& operand, const void* data, int64_t head) const {
    const int64_t offset = head / heads_ * operand.strides[0] + head % heads_ * operand.strides[2];
    return {static_cast<float*>(const_cast<void*>(data)) + offset, {operand.strides[1], operand.strides[3]}};
  }

  Matrix Input(const KernelCall& call, int index, int64_t head) const {
    return HeadOf(spec_.inputs[index], call.inputs[index], head);
  }

  Matrix Output(const KernelCall& call, int index, int64_t head) const {
    return HeadOf(spec_.outputs[index], call.outputs[index], head);
  }

  // Finds the weights of the block that starts at this query.
  ScoreRows Weigh(const KernelCall& call, int64_t head, int64_t query, const Factor& keys,
                  const Matrix& weights) const {
    const int64_t rows = std::min(kBlockQueries, queries_ - query);
    const int64_t columns = causal_ ? std::min(keys_, query + rows) : keys_;
    ScoreRows block{rows, columns, score_stride_, scale_, causal_ ? query + 1 : keys_, nullptr, 0, 0};
    if (spec_.inputs.size() > first_ + 3u) {
      const Dims& strides = spec_.inputs[first_ + 3].strides;
      block.mask = call.input<uint8_t>(first_ + 3) + head / heads_ * strides[0] + head % heads_ * strides[1] +
                   query * strides[2];
      block.mask_row = strides[2];
      block.mask_column = strides[3];
    }
    Multiply(Input(call, first_, head).FromRow(query), keys, weights, rows, width_, columns);
    ScoresToWeights(block, weights.data);
    return block;
  }

  KernelSpec spec_;
  int first_;
  int64_t batch_, queries_, heads_, width_, keys_, value_width_;
  float scale_;
  bool causal_;
  int64_t score_stride_;
  Threads threads_;
  int64_t workspace_size_ = 0;
};

class Attention final : public AttentionKernel {
 public:
  explicit Attention(const KernelSpec& spec) : AttentionKernel(spec, 0) { workspace_size_ = Carve(nullptr).size; }

  size_t ScratchBytes() const override { return threads_.count() * workspace_size_ * sizeof(float); }

  void Run(const KernelCall& call) const override {
    // Where heads do not go round, each is shared out by blocks in turn, which evens out a causal mask too.
    const int64_t shares =
        batch_ * heads_ >= 4 * threads_.count() || batch_ * heads_ % threads_.count() == 0 ? 1 : threads_.count();
    threads_.Split(batch_ * heads_ * shares, 1, [&](int64_t begin, int64_t end, int part) {
      const Workspace work = Carve(reinterpret_cast<float*>(call.scratch) + part * workspace_size_);
      for (int64_t item = begin; item < end; ++item) {
        const int64_t head = item / shares;
        work.keys.Pack(Input(call, 1, head).Transposed(), width_, keys_);
        work.values.Pack(Input(call, 2, head), keys_, value_width_);
        for (int64_t query = item % shares * kBlockQueries; query < queries_; query += shares * kBlockQueries) {
          const ScoreRows block = Weigh(call, head, query, work.keys, work.weights);
          Multiply(work.weights, work.values, Output(call, 0, head).FromRow(query), block.rows, block.columns,
                   value_width_);
        }
      }
    });
  }

 private:
  struct Workspace {
    Factor keys, values;
    Matrix weights;
    int64_t size;
  };

  Workspace Carve(float* scratch) const {
    Carver carver(scratch);
    return {carver.TakeFactor(width_, keys_), carver.TakeFactor(keys_, value_width_),
            carver.TakeMatrix(kBlockQueries, score_stride_), carver.used()};
  }
};

class AttentionGradient final : public AttentionKernel {
 public:
  explicit AttentionGradient(const KernelSpec& spec) : AttentionKernel(spec, 1) {
    workspace_size_ = Carve(nullptr).size;
  }

  size_t ScratchBytes() const override { return threads_.count() * workspace_size_ * sizeof(float); }

  void Run(const KernelCall& call) const override {
    threads_.Split(batch_ * heads_, 1, [&](int64_t begin, int64_t end, int part) {
      const Workspace work = Carve(reinterpret_cast<float*>(call.scratch) + part * workspace_size_);
      for (int64_t head = begin; head < end; ++head) PullBackHead(call, head, work);
    });
  }

 private:
  struct Workspace {
    Factor keys_across, values_across, keys, queries, upstream;
    Matrix weights, by_score, by_key, by_value;
    int64_t size;
  };

  Workspace Carve(float* scratch) const {
    Carver carver(scratch);
    return {carver.TakeFactor(width_, keys_),
            carver.TakeFactor(value_width_, keys_),
            carver.TakeFactor(keys_, width_),
            carver.TakeFactor(kBlockQueries, width_),
            carver.TakeFactor(kBlockQueries, value_width_),
            carver.TakeMatrix(kBlockQueries, score_stride_),
            carver.TakeMatrix(kBlockQueries, score_stride_),
            carver.TakeMatrix(keys_, width_),
            carver.TakeMatrix(keys_, value_width_),
            carver.used()};
  }

  void PullBackHead(const KernelCall& call, int64_t head, const Workspace& work) const {
    work.keys_across.Pack(Input(call, 2, head).Transposed(), width_, keys_);
    work.values_across.Pack(Input(call, 3, head).Transposed(), value_width_, keys_);
    work.keys.Pack(Input(call, 2, head), keys_, width_);
    std::fill_n(work.by_key.data, keys_ * width_, 0.0f);
    std::fill_n(work.by_value.data, keys_ * value_width_, 0.0f);
    for (int64_t query = 0; query < queries_; query += kBlockQueries) {
      const ScoreRows block = Weigh(call, head, query, work.keys_across, work.weights);
      const auto [rows, columns] = std::pair(block.rows, block.columns);
      const Matrix upstream = Input(call, 0, head).FromRow(query);
      work.queries.Pack(Input(call, 1, head).FromRow(query), rows, width_);
      work.upstream.Pack(upstream, rows, value_width_);
      Multiply(upstream, work.values_across, work.by_score, rows, value_width_, columns);
      PullBackThroughWeights(block, work.weights.data, work.by_score.data);
      Multiply(work.by_score, work.keys, Output(call, 0, head).FromRow(query), rows, columns, width_);
      Multiply(work.by_score.Transposed(), work.queries, work.by_key, columns, rows, width_, Update::kAdd);
      Multiply(work.weights.Transposed(), work.upstream, work.by_value, columns, rows, value_width_, Update::kAdd);
    }
    const auto put = [&](const Matrix& from, const Matrix& to, int64_t columns) {
      CopyMatrix(MatrixCopy<float>{keys_, columns, from.data, from.strides, to.data, to.strides.row});
    };
    put(work.by_key, Output(call, 1, head), width_);
    put(work.by_value, Output(call, 2, head), value_width_);
  }
};

template <typename Made>
std::unique_ptr<Kernel> Make(const KernelSpec& spec) {
  return std::make_unique<Made>(spec);
}

const KernelRegistration kAttention("attention", Make<Attention>);
const KernelRegistration kAttentionGradient("attentionGradient", Make<AttentionGradient>);

}  // namespace
}  // namespace tensorloom
