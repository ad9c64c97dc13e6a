#include "loop/program.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <tuple>

namespace tensorloom::loop {
namespace {

using Kind = Node::Kind;

// How many values a partial takes before it is flushed. This bounds the rounding error of a sum of any length.
constexpr int64_t kFoldDepth = 128;

size_t PadToLine(size_t bytes) { return (bytes + 63) / 64 * 64; }

class Assembler {
 public:
  Assembler(const Graph& graph, const Tiling& tiling, const Loop& loop) : graph_(graph), loop_(loop) {
    program_.tiling = tiling;
    program_.frame_bytes = PadToLine(graph.size() * sizeof(void*));
    ChooseFolding();
    Order();
    for (size_t id = 0; id < graph.size(); ++id) operations_.push_back(Describe(id));
    for (const size_t id : order_) AssignRegister(id);
    for (const size_t id : order_) {
      if (graph[id].kind == Kind::kStore) ShortenStore(graph[id]);
    }
    for (const size_t id : order_) program_.phases[static_cast<size_t>(graph[id].phase)].push_back(operations_[id]);
  }

  Program program() && { return std::move(program_); }

 private:
  // Registers of one shape can stand in for each other, even as the result and an operand of one routine.
  using Shape = std::tuple<Extent, size_t, bool>;

  int64_t TotalColumns() const {
    return program_.tiling.accumulation == Accumulation::kRows ? program_.tiling.tile_columns : 1;
  }

  void ChooseFolding() {
    const int64_t tile = program_.tiling.tile_size();
    program_.fold_width = std::min(std::lcm(TotalColumns(), kBlock), tile);
    program_.tiles_per_flush = std::max<int64_t>(kFoldDepth * program_.fold_width / tile, 1);
  }

  bool Overwrites(const Node& store, const Node& load) const {
    return store.kind == Kind::kStore && load.kind == Kind::kLoad && !load.is_index &&
           loop_.outputs[store.port].Overlaps(loop_.inputs[load.port]);
  }

  bool IsInPlace(const Node& store) const {
    return std::ranges::any_of(graph_, [&](const Node& load) { return Overwrites(store, load); });
  }

  // A store over an input goes last, after everything that reads the tile.
  void Order() {
    order_.resize(graph_.size());
    std::iota(order_.begin(), order_.end(), 0);
    std::ranges::stable_partition(order_,
                                  [&](size_t id) { return graph_[id].kind != Kind::kStore || !IsInPlace(graph_[id]); });
    time_.resize(graph_.size());
    last_use_.resize(graph_.size());
    for (size_t time = 0; time < order_.size(); ++time) {
      time_[order_[time]] = last_use_[order_[time]] = time;
      for (const size_t arg : graph_[order_[time]].args) last_use_[arg] = time;
    }
  }

  Operation Describe(size_t id) {
    const Node& node = graph_[id];
    Operation operation;
    operation.kind = node.kind;
    operation.extent = node.extent;
    operation.repeats = node.repeats;
    operation.may_borrow = node.kind == Kind::kLoad && !node.is_index;
    operation.element_size = static_cast<uint8_t>(SizeOf(node.type));
    operation.arity = static_cast<uint8_t>(node.args.size());
    operation.slot = static_cast<uint32_t>(id);
    for (size_t i = 0; i < node.args.size(); ++i) {
      operation.args[i] = static_cast<uint32_t>(node.args[i]);
      operation.steps[i] = graph_[node.args[i]].repeats ? 0 : kBlock;
    }
    operation.port = static_cast<uint32_t>(node.port);
    operation.routine = node.function.routine;
    operation.mover = FindMover(operation.element_size);
    if (node.is_index) operation.mover.gather = FindIndexWriter(node.type);
    operation.reducer = node.reducer;
    operation.walk = node.walk;
    operation.constant = node.constant;

    if (node.kind == Kind::kAccumulate) {
      operation.totals_offset = program_.totals_bytes;
      program_.totals_bytes += PadToLine(TotalColumns() * node.reducer.total_size);
    } else if (node.kind == Kind::kTotal) {
      operation.totals_offset = operations_[node.args[0]].totals_offset;
      operation.reducer = operations_[node.args[0]].reducer;
    }
    if (node.phase != Phase::kTile) {
      program_.varies_by_batch |= node.walk.batch.varies();
    } else if (node.extent == Extent::kElement) {
      program_.cost += node.kind == Kind::kLoad && !node.walk.is_dense ? 4 : node.function.cost;
    }
    return operation;
  }

  int64_t CapacityOf(const Node& node) const {
    if (node.kind == Kind::kAccumulate) return program_.fold_width;
    if (node.repeats) return 0;
    if (node.extent == Extent::kRow) return program_.tiling.tile_rows;
    if (node.extent == Extent::kTotal) return TotalColumns();
    return node.extent == Extent::kColumn ? program_.tiling.tile_columns : program_.tiling.tile_size();
  }

  void AssignRegister(size_t id) {
    const auto is_temporary = [](const Node& node) {
      return node.phase == Phase::kTile && node.kind != Kind::kAccumulate;
    };
    const auto shape_of = [](const Node& node) { return Shape(node.extent, SizeOf(node.type), node.repeats); };
    const Node& node = graph_[id];
    for (auto arg = node.args.begin(); arg != node.args.end(); ++arg) {
      const bool ends_here = last_use_[*arg] == time_[id] && std::find(node.args.begin(), arg, *arg) == arg;
      if (ends_here && is_temporary(graph_[*arg])) unused_[shape_of(graph_[*arg])].push_back(operations_[*arg].offset);
    }
    if (node.kind == Kind::kStore) return;
    std::vector<size_t>& unused = unused_[shape_of(node)];
    if (is_temporary(node) && !unused.empty()) {
      operations_[id].offset = unused.back();
      unused.pop_back();
      return;
    }
    operations_[id].offset = program_.frame_bytes;
    // The spare block takes what a spread writes too many.
    program_.frame_bytes += (PadToBlock(CapacityOf(node)) + kBlock) * SizeOf(node.type);
  }

  // Lets the stored value be computed straight into its output, if by then nothing needs what lies there.
  void ShortenStore(const Node& store) {
    const size_t id = store.args[0];
    const Node& value = graph_[id];
    Operation& producer = operations_[id];
    if (std::ranges::any_of(graph_, [&](const Node& other) { return Overwrites(other, value); })) {
      // A borrowed tile could be overwritten before this store has read it.
      producer.may_borrow = false;
      return;
    }
    if (value.extent != Extent::kElement || (value.kind != Kind::kApply && value.kind != Kind::kLoad)) return;
    for (size_t load = 0; load < graph_.size(); ++load) {
      if (Overwrites(store, graph_[load]) && last_use_[load] > time_[id]) return;
    }
    producer.destination = static_cast<int32_t>(store.port);
    producer.writes_in_place = IsInPlace(store);
  }

  const Graph& graph_;
  const Loop& loop_;
  Program program_;
  // The nodes in the order they run, and for each node its place in that order and that of its last use.
  std::vector<size_t> order_;
  std::vector<size_t> time_;
  std::vector<size_t> last_use_;
  std::vector<Operation> operations_;
  std::map<Shape, std::vector<size_t>> unused_;
};

}  // namespace

Program Compile(Loop loop) {
  const Tiling tiling = Tile(loop);
  return Assembler(Fuse(Hoist(Lower(loop), tiling)), tiling, loop).program();
}

}  // namespace tensorloom::loop
