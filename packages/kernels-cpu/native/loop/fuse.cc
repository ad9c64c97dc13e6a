#include "loop/graph.h"
#include "loop/prune.h"

namespace tensorloom::loop {
namespace {

using Kind = Node::Kind;

Graph KeepStored(Graph graph) {
  return Prune(std::move(graph), [](const Node& node) { return node.kind == Kind::kStore; });
}

// Makes `outer` compute its operand at `position` itself, if there is a routine for that.
bool Absorb(Node& outer, size_t position, const Node& inner) {
  if (outer.kind == Kind::kAccumulate) {
    if (inner.function.name != "multiply" || outer.reducer.fold_products == nullptr) return false;
    outer.reducer.fold = outer.reducer.fold_products;
  } else {
    Function fused = FindFused(inner.function.name, outer.function.name, static_cast<int>(position));
    if (!fused) return false;
    fused.name = "fused";
    fused.cost = std::max(inner.function.cost, outer.function.cost);
    outer.function = fused;
  }
  outer.args.erase(outer.args.begin() + position);
  outer.args.insert(outer.args.begin(), inner.args.begin(), inner.args.end());
  return true;
}

}  // namespace

Graph Fuse(Graph graph) {
  graph = KeepStored(std::move(graph));
  std::vector<int> uses(graph.size());
  for (const Node& node : graph) {
    for (const size_t arg : node.args) ++uses[arg];
  }
  for (Node& outer : graph) {
    const bool can_absorb = outer.kind == Kind::kApply || outer.kind == Kind::kAccumulate;
    if (!can_absorb || outer.extent != Extent::kElement || outer.type != DType::kFloat32) continue;
    for (size_t position = 0; position < outer.args.size(); ++position) {
      const Node& inner = graph[outer.args[position]];
      const bool is_candidate = inner.kind == Kind::kApply && inner.extent == Extent::kElement &&
                                uses[outer.args[position]] == 1 && graph[inner.args[0]].type == DType::kFloat32;
      if (is_candidate && Absorb(outer, position, inner)) break;
    }
  }
  return KeepStored(std::move(graph));
}

}  // namespace tensorloom::loop
