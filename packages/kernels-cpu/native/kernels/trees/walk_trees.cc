#include <algorithm>
#include <span>

#include "kernels/closure_kernel.h"
#include "kernels/trees/tree.h"

namespace tensorloom::trees {
namespace {

// Rows that stay in cache while every tree is walked.
constexpr int64_t kBlock = 256;
// Rows that walk side by side, with no branch, to hide one another's loads.
constexpr int64_t kLanes = 8;
constexpr int64_t kWalksPerThread = 4096;

// Children come after their parent, so every walk ends.
void Check(std::span<const Node> nodes, std::span<const int32_t> roots, int64_t columns) {
  const int64_t count = nodes.size();
  for (int64_t i = 0; i < count; ++i) {
    const Node& node = nodes[i];
    const bool is_leaf =
        node.left == i && std::ranges::all_of(node.left_bins, [](uint32_t word) { return word == ~0u; });
    if ((is_leaf || (node.left > i && node.left < count - 1)) && node.feature >= 0 && node.feature < columns) continue;
    throw InvalidArgument("each node must be a leaf or point on to two others, got a broken one at " +
                          std::to_string(i) + ".");
  }
  if (std::ranges::all_of(roots, [&](int32_t root) { return root >= 0 && root < count; })) return;
  throw InvalidArgument("each root must be one of the nodes, got one outside them.");
}

struct Walk {
  const uint8_t* bins;
  const Node* nodes;
  const double* values;
  int64_t columns;
  int64_t outputs;

  void AddTree(int32_t root, int64_t begin, int64_t end, double* sums) const {
    for (int64_t first = begin; first < end; first += kLanes) {
      const uint8_t* rows[kLanes];
      int32_t at[kLanes];
      for (int64_t lane = 0; lane < kLanes; ++lane) {
        rows[lane] = bins + std::min(first + lane, end - 1) * columns;
        at[lane] = root;
      }
      for (int32_t moved = 1; moved != 0;) {
        moved = 0;
#pragma GCC unroll 8
        for (int64_t lane = 0; lane < kLanes; ++lane) {
          const int32_t next = nodes[at[lane]].Next(rows[lane]);
          moved |= next ^ at[lane];
          at[lane] = next;
        }
      }
      for (int64_t lane = 0; lane < std::min(kLanes, end - first); ++lane)
        sums[(first + lane) * outputs] += values[at[lane]];
    }
  }
};

std::unique_ptr<Kernel> MakeWalkTrees(const KernelSpec& spec) {
  const int64_t rows = spec.inputs[0].shape[0], columns = spec.inputs[0].shape[1], outputs = spec.outputs[0].shape[1];
  const size_t node_count = spec.inputs[1].shape[0], trees = spec.inputs[3].size();
  return ClosureKernel([=, threads = spec.threads](const KernelCall& call) {
    const Walk walk{call.input<uint8_t>(0), call.input<Node>(1), call.input<double>(2), columns, outputs};
    const std::span roots(call.input<int32_t>(3), trees);
    Check({walk.nodes, node_count}, roots, columns);
    double* sums = call.output<double>(0);
    threads.Split(rows, kWalksPerThread / (trees + 1), [&](int64_t begin, int64_t end, int) {
      for (int64_t first = begin; first < end; first += kBlock) {
        const int64_t last = std::min(first + kBlock, end);
        std::fill(sums + first * outputs, sums + last * outputs, 0.0);
        for (size_t tree = 0; tree < trees; ++tree) walk.AddTree(roots[tree], first, last, sums + tree % outputs);
      }
    });
  });
}

const KernelRegistration kWalkTrees("walkTrees", MakeWalkTrees);

}  // namespace
}  // namespace tensorloom::trees
