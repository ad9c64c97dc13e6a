#pragma once

#include <array>
#include <vector>

#include "loop/loop.h"
#include "loop/routines/routines.h"
#include "loop/tiling.h"
#include "loop/walk.h"

namespace tensorloom::loop {

// How many numbers a value has in one tile. The first four are sets of the axes that it varies along.
enum class Extent {
  kUniform = 0,
  kRow = 1,
  kColumn = 2,
  kElement = 3,
  // One for each running total, once all tiles that feed it have gone by.
  kTotal = 4,
};

// When a value is computed: with each new batch, each new range of columns, each tile, or each finished total.
enum class Phase { kBatch, kColumns, kTile, kFinish };
inline constexpr size_t kPhases = 4;

struct Node {
  enum class Kind {
    kConstant,
    // Also an index, which is a load that reads nothing.
    kLoad,
    kApply,
    // These repeat a value that has one number for each row, or each column, over a whole tile.
    kSpreadRows,
    kSpreadColumns,
    kReduceColumns,
    // Folds its operand, or the product of its two, into running totals. It has no value.
    kAccumulate,
    // The totals of the accumulation that is its argument.
    kTotal,
    kStore,
  };

  Kind kind = Kind::kApply;
  DType type = DType::kFloat32;
  std::vector<size_t> args;
  Extent extent = Extent::kUniform;
  Phase phase = Phase::kBatch;
  // Its register holds one block, which repeats.
  bool repeats = false;

  Function function;
  Reducer reducer;
  std::array<std::byte, 16> constant = {};
  // The input of a load or the output of a store.
  size_t port = 0;
  bool is_index = false;
  Walk walk;
};

// Arguments come before the nodes that use them.
using Graph = std::vector<Node>;

// Checks types, and spells each instruction in routines over lanes. Only loads have their extents yet.
Graph Lower(const Loop& loop);

// Gives each node its extent and phase, and spreads values to the extents at which they are used.
Graph Hoist(const Graph& graph, const Tiling& tiling);

// Joins pairs of nodes for which there is one routine, and drops what no store needs.
Graph Fuse(Graph graph);

}  // namespace tensorloom::loop
