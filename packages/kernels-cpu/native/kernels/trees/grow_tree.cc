#include <algorithm>
#include <vector>

#include "kernels/closure_kernel.h"
#include "kernels/trees/split.h"

namespace tensorloom::trees {
namespace {

constexpr int64_t kRowsPerThread = 4096;
constexpr int64_t kPrefetchDistance = 32;

struct Leaf {
  int32_t node;
  int64_t depth;
  std::span<int32_t> rows;
  Totals totals;
  Histogram histogram = {};
  Split split = {};
};

// Always splits the leaf that gains the most.
class Grower {
 public:
  Grower(const KernelSpec& spec, const KernelCall& call)
      : threads_(spec.threads),
        rules_{spec.attrs.Float("l1"), spec.attrs.Float("l2"), std::max(1.0, spec.attrs.Float("minSamplesLeaf"))},
        max_depth_(spec.attrs.Int("maxDepth")),
        capacity_(spec.outputs[0].shape[0]),
        samples_{call.input<uint8_t>(0), spec.inputs[0].shape[1], call.input<float>(1), {}},
        nodes_(call.output<Node>(0)),
        values_(call.output<double>(1)),
        gains_(call.output<double>(2)),
        spare_(reinterpret_cast<int32_t*>(call.scratch)) {
    const int32_t* widths = call.input<int32_t>(3);
    int64_t offset = 0;
    for (int32_t column = 0; column < samples_.columns; ++column) {
      const int32_t bins = std::abs(std::clamp(widths[column], -kBins, kBins));
      if (bins < 2) continue;
      samples_.features.push_back({column, bins, widths[column] < 0, offset});
      offset += bins;
    }
  }

  void Grow(const uint8_t* chosen, int64_t row_count) {
    for (int32_t node = 0; node < capacity_; ++node) nodes_[node] = Node::Leaf(node);
    std::fill_n(values_, capacity_, 0.0);
    std::fill_n(gains_, capacity_, 0.0);
    Leaf root = Root(chosen, row_count);
    if (MaySplit(root)) root.histogram = BuildHistogram(samples_, root.rows, threads_);
    Add(std::move(root));
    for (int32_t next = 1; next < capacity_ && !open_.empty(); next += 2) {
      const auto best = std::ranges::max_element(open_, {}, [](const Leaf& leaf) { return leaf.split.gain; });
      Leaf parent = std::move(*best);
      open_.erase(best);
      Divide(std::move(parent), next);
    }
  }

 private:
  Leaf Root(const uint8_t* chosen, int64_t row_count) const {
    int32_t* rows = spare_ + row_count;
    size_t count = 0;
    Totals totals;
    for (int64_t row = 0; row < row_count; ++row) {
      if (!chosen[row]) continue;
      rows[count++] = row;
      totals = totals + Totals{samples_.derivatives[2 * row], samples_.derivatives[2 * row + 1], 1};
    }
    return {0, 0, {rows, count}, totals};
  }

  bool MaySplit(const Leaf& leaf) const {
    return !samples_.features.empty() && leaf.depth < max_depth_ && leaf.totals.count >= 2 * rules_.min_leaf_rows;
  }

  void Add(Leaf leaf) {
    values_[leaf.node] = rules_.Value(leaf.totals);
    if (leaf.histogram.empty() || !MaySplit(leaf)) return;
    leaf.split = FindSplit(samples_, leaf.histogram, leaf.totals, rules_, threads_);
    if (leaf.split.gain > 0) open_.push_back(std::move(leaf));
  }

  void Divide(Leaf parent, int32_t first_child) {
    Node& node = nodes_[parent.node] = parent.split.node;
    node.left = first_child;
    gains_[parent.node] = parent.split.gain;
    const size_t on_left = Partition(parent.rows, node);
    Leaf left{first_child, parent.depth + 1, parent.rows.first(on_left), parent.split.left};
    Leaf right{first_child + 1, parent.depth + 1, parent.rows.subspan(on_left), parent.totals - parent.split.left};
    Leaf& smaller = left.rows.size() < right.rows.size() ? left : right;
    Leaf& larger = &smaller == &left ? right : left;
    if (first_child + 2 < capacity_ && MaySplit(larger)) {
      // Only the smaller side is read. The larger has what remains of the parent.
      smaller.histogram = BuildHistogram(samples_, smaller.rows, threads_);
      larger.histogram = std::move(parent.histogram);
      std::ranges::transform(larger.histogram, smaller.histogram, larger.histogram.begin(), std::minus());
    }
    Add(std::move(left));
    Add(std::move(right));
  }

  // Puts the rows that go left first, each side still in order, and gives their number.
  size_t Partition(std::span<int32_t> rows, const Node node) const {
    const int64_t size = rows.size(), stride = samples_.columns;
    const uint8_t* column = samples_.bins + node.feature;
    std::vector<int64_t> lefts(threads_.Parts(size, kRowsPerThread) + 1);
    threads_.Split(size, kRowsPerThread, [&](int64_t begin, int64_t end, int part) {
      int64_t front = begin, back = end - 1;
      for (int64_t i = begin; i < end; ++i) {
        __builtin_prefetch(column + rows[std::min(i + kPrefetchDistance, end - 1)] * stride);
        const bool goes_left = node.SendsLeft(column[rows[i] * stride]);
        spare_[front] = spare_[back] = rows[i];
        front += goes_left;
        back -= !goes_left;
      }
      lefts[part + 1] = front - begin;
    });
    for (size_t part = 1; part < lefts.size(); ++part) lefts[part] += lefts[part - 1];
    threads_.Split(size, kRowsPerThread, [&](int64_t begin, int64_t end, int part) {
      int32_t* middle = spare_ + begin + lefts[part + 1] - lefts[part];
      std::copy(spare_ + begin, middle, rows.data() + lefts[part]);
      std::reverse_copy(middle, spare_ + end, rows.data() + lefts.back() + begin - lefts[part]);
    });
    return lefts.back();
  }

  const Threads threads_;
  const Regularization rules_;
  const int64_t max_depth_;
  const int64_t capacity_;
  Samples samples_;
  Node* const nodes_;
  double* const values_;
  double* const gains_;
  int32_t* const spare_;
  std::vector<Leaf> open_;
};

std::unique_ptr<Kernel> MakeGrowTree(const KernelSpec& spec) {
  const int64_t rows = spec.inputs[0].shape[0];
  return ClosureKernel(2 * rows * sizeof(int32_t),
                       [=](const KernelCall& call) { Grower(spec, call).Grow(call.input<uint8_t>(2), rows); });
}

const KernelRegistration kGrowTree("growTree", MakeGrowTree);

}  // namespace
}  // namespace tensorloom::trees
