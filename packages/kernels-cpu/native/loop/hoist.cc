#include <map>

#include "loop/graph.h"

namespace tensorloom::loop {
namespace {

using Kind = Node::Kind;

Extent Join(Extent a, Extent b) {
  const int both = static_cast<int>(a) | static_cast<int>(b);
  if (both > static_cast<int>(Extent::kTotal))
    throw Internal("the reduction of a long row may feed only per-row values.");
  return static_cast<Extent>(both);
}

Phase PhaseOf(Extent extent) {
  if (extent == Extent::kUniform) return Phase::kBatch;
  if (extent == Extent::kColumn) return Phase::kColumns;
  return extent == Extent::kTotal ? Phase::kFinish : Phase::kTile;
}

class Hoisting {
 public:
  Hoisting(const Graph& graph, const Tiling& tiling) : tiling_(tiling) {
    std::vector<size_t> moved;
    for (Node node : graph) {
      for (size_t& arg : node.args) arg = moved[arg];
      moved.push_back(Place(std::move(node)));
    }
  }

  Graph graph() && { return std::move(graph_); }

 private:
  size_t Place(Node node) {
    const bool has_long_rows = tiling_.accumulation == Accumulation::kColumns;
    switch (node.kind) {
      case Kind::kLoad: {
        // Along an axis of one position, there is nothing to hoist out of.
        const bool is_whole = (node.extent == Extent::kRow && tiling_.columns == 1) ||
                              (node.extent == Extent::kColumn && tiling_.rows == 1);
        if (is_whole) node.extent = Extent::kElement;
        break;
      }
      case Kind::kApply:
        for (const size_t arg : node.args) node.extent = Join(node.extent, graph_[arg].extent);
        for (size_t& arg : node.args) arg = Spread(arg, node.extent);
        break;
      case Kind::kReduceColumns:
        if (has_long_rows) return ReduceLongRow(std::move(node));
        node.extent = Extent::kRow;
        node.args[0] = Materialize(node.args[0], Extent::kElement);
        break;
      case Kind::kAccumulate:
        node.extent = Extent::kElement;
        node.args[0] = Spread(node.args[0], Extent::kElement);
        break;
      case Kind::kTotal:
        node.extent = Extent::kTotal;
        break;
      case Kind::kStore:
        if (has_long_rows && node.extent == Extent::kRow) node.extent = Extent::kTotal;
        node.args[0] = Materialize(node.args[0], node.extent);
        break;
      default:
        break;
    }
    return Add(std::move(node));
  }

  size_t Add(Node node) {
    node.phase = PhaseOf(node.extent);
    node.repeats = node.extent == Extent::kUniform;
    graph_.push_back(std::move(node));
    return graph_.size() - 1;
  }

  size_t Derive(Kind kind, size_t value, Extent extent) {
    Node node;
    node.kind = kind;
    node.type = graph_[value].type;
    node.args = {value};
    node.extent = extent;
    return Add(std::move(node));
  }

  size_t ReduceLongRow(Node node) {
    node.kind = Kind::kAccumulate;
    return Derive(Kind::kTotal, Place(std::move(node)), Extent::kTotal);
  }

  // A form of the value that a routine working at `extent` can read.
  size_t Spread(size_t value, Extent extent) {
    const Extent own = graph_[value].extent;
    if (Join(own, extent) != extent) throw Internal("a value that is stored once a row must not vary along it.");
    if (own == extent || own == Extent::kUniform) return value;
    if (own == Extent::kColumn && tiling_.tile_rows == 1) return value;
    const auto [entry, is_new] = spreads_.try_emplace(value);
    if (!is_new) return entry->second;
    entry->second = Derive(own == Extent::kRow ? Kind::kSpreadRows : Kind::kSpreadColumns, value, extent);
    Node& spread = graph_[entry->second];
    spread.phase = PhaseOf(own);
    spread.repeats =
        own == Extent::kRow ? tiling_.tile_rows == 1 : tiling_.has_whole_rows() && kBlock % tiling_.columns == 0;
    return entry->second;
  }

  // As `Spread`, but with every number in its place.
  size_t Materialize(size_t value, Extent extent) {
    value = Spread(value, extent);
    if (!graph_[value].repeats) return value;
    const size_t id = Derive(Kind::kApply, value, extent);
    Node& copy = graph_[id];
    copy.function = {"copy", FindMover(SizeOf(copy.type)).copy, 1, copy.type};
    return id;
  }

  const Tiling& tiling_;
  Graph graph_;
  std::map<size_t, size_t> spreads_;
};

}  // namespace

Graph Hoist(const Graph& graph, const Tiling& tiling) { return Hoisting(graph, tiling).graph(); }

}  // namespace tensorloom::loop
