#include "loop/tiling.h"

#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <optional>
#include <utility>

#include "loop/routines/routine.h"

namespace tensorloom::loop {
namespace {

using Op = Instruction::Op;

// Large enough to hide the cost of interpreting, and small enough for a few registers to share the L1 cache.
constexpr int64_t kRegisterBytes = 8192;
// A transposing tile reads this many neighbours at a time, which is whole cache lines.
constexpr int64_t kTransposeRows = 32;

bool HasAccess(const Instruction& instruction) { return instruction.op == Op::kLoad || instruction.op == Op::kIndex; }

void Prepend(Dims& to, Dims& from, size_t count) {
  to.insert(to.begin(), from.end() - count, from.end());
  from.resize(from.size() - count);
}

// Drops extents of 1, and joins neighbours that every access walks as one. `first` is the group's first axis.
void Coalesce(Loop& loop, Dims& group, size_t first) {
  const auto erase = [&](size_t axis) {
    group.erase(group.begin() + axis);
    for (Instruction& instruction : loop.instructions) {
      Dims& strides = instruction.access.strides;
      if (HasAccess(instruction)) strides.erase(strides.begin() + first + axis);
    }
  };
  const auto continues = [&](size_t axis) {
    return std::ranges::all_of(loop.instructions, [&](const Instruction& instruction) {
      const Dims& strides = instruction.access.strides;
      return !HasAccess(instruction) || strides[first + axis] == strides[first + axis + 1] * group[axis + 1];
    });
  };
  for (size_t axis = group.size(); axis-- > 0;) {
    if (group[axis] == 1) {
      erase(axis);
    } else if (axis + 1 < group.size() && continues(axis)) {
      group[axis + 1] *= group[axis];
      erase(axis);
    }
  }
}

// The outer axis along which some load is contiguous, though it jumps along the innermost.
std::optional<size_t> FindTransposedAxis(const Loop& loop) {
  for (const Instruction& instruction : loop.instructions) {
    const Dims& strides = instruction.access.strides;
    if (instruction.op != Op::kLoad || std::abs(strides.back()) <= 1) continue;
    const auto unit = std::ranges::find_if(strides, [](int64_t stride) { return std::abs(stride) == 1; });
    if (unit != strides.end()) return unit - strides.begin();
  }
  return std::nullopt;
}

bool TransposesRows(const Loop& loop) {
  return !loop.rows.empty() && FindTransposedAxis(loop) == loop.batch.size() + loop.rows.size() - 1;
}

// Without a reduction any split will do. One that sets broadcast axes apart lets their values be computed once.
// Returns whether the last axis of the rows is transposed.
bool SplitFreely(Loop& loop, int64_t tile_size) {
  Prepend(loop.columns, loop.rows, loop.rows.size());
  Coalesce(loop, loop.columns, 0);
  if (loop.columns.size() < 2) return false;
  const std::optional<size_t> transposed = FindTransposedAxis(loop);
  Dims outer = std::exchange(loop.columns, {});
  Prepend(loop.columns, outer, transposed ? outer.size() - *transposed - 1 : 1);
  do {
    Prepend(loop.rows, outer, 1);
  } while (!outer.empty() && CountElements(loop.rows) * CountElements(loop.columns) < 2 * tile_size);
  loop.batch = outer;
  return transposed.has_value();
}

// One row is its own reduction, and a row of one column is one element.
void RewriteTrivialReductions(Loop& loop) {
  for (Instruction& instruction : loop.instructions) {
    if (instruction.op == Op::kReduceRows && CountElements(loop.rows) == 1) instruction.op = Op::kStore;
    if (CountElements(loop.columns) > 1) continue;
    instruction.per_row = false;
    if (instruction.op != Op::kReduceColumns) continue;
    instruction.op = Op::kApply;
    instruction.function = "cast";
  }
}

int64_t TileSize(const Loop& loop) {
  size_t widest = 0;
  for (const Instruction& instruction : loop.instructions) widest = std::max(widest, SizeOf(LaneOf(instruction.dtype)));
  return kRegisterBytes / widest;
}

// Takes a number of rows that makes whole blocks, where one is near. A tile of one row needs nothing spread over it.
int64_t RowsPerTile(int64_t columns, int64_t tile_size) {
  const int64_t rows = tile_size / columns;
  if (rows <= 2) return 1;
  const int64_t unit = kBlock / std::gcd(columns, kBlock);
  return 2 * unit <= 3 * rows ? std::max(unit, rows / unit * unit) : rows;
}

}  // namespace

Tiling Tile(Loop& loop) {
  RewriteTrivialReductions(loop);
  const int64_t tile_size = TileSize(loop);
  const bool reduces_rows = loop.Has(Op::kReduceRows);
  const bool reduces_columns = loop.Has(Op::kReduceColumns);
  const bool has_long_rows = reduces_columns && CountElements(loop.columns) > kMaxResidentRow;
  if (has_long_rows && reduces_rows) throw Internal("the reduction of a long row may feed only per-row values.");

  if (!reduces_rows) Prepend(loop.rows, loop.batch, loop.batch.size());
  if (has_long_rows) loop.batch = std::exchange(loop.rows, {});
  const bool is_free =
      !reduces_rows && !reduces_columns && std::ranges::none_of(loop.instructions, &Instruction::per_row);
  const bool transposes = is_free && SplitFreely(loop, tile_size);

  Tiling tiling{CountElements(loop.batch),
                CountElements(loop.rows),
                CountElements(loop.columns),
                1,
                tile_size,
                reduces_rows    ? Accumulation::kRows
                : has_long_rows ? Accumulation::kColumns
                                : Accumulation::kNone};
  int64_t least_rows = transposes ? std::min(kTransposeRows, loop.rows.back()) : 1;
  // Whole rows make such a tile outgrow the L1 cache, which still costs less than a cache line for each element.
  if (reduces_columns && TransposesRows(loop)) least_rows = std::min(kTransposeRows / 2, loop.rows.back());
  if (tiling.columns * least_rows <= tile_size + tile_size / 2 || (reduces_columns && !has_long_rows)) {
    tiling.tile_columns = tiling.columns;
    tiling.tile_rows = std::clamp(RowsPerTile(tiling.columns, tile_size), least_rows, tiling.rows);
  } else if (transposes) {
    tiling.tile_rows = least_rows;
    tiling.tile_columns = std::max(tile_size / least_rows / kBlock, int64_t{1}) * kBlock;
  }
  return tiling;
}

}  // namespace tensorloom::loop
