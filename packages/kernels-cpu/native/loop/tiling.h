#pragma once

#include <cstdint>

#include "loop/loop.h"

namespace tensorloom::loop {

// `MAX_RESIDENT_ROW` in TypeScript.
inline constexpr int64_t kMaxResidentRow = 4096;

// What a loop combines across tiles.
enum class Accumulation {
  kNone,
  kRows,
  // Each batch is then one long row.
  kColumns,
};

// A tile is some rows by some columns of one batch. It lies densely in a register.
struct Tiling {
  int64_t batches;
  int64_t rows;
  int64_t columns;
  int64_t tile_rows;
  int64_t tile_columns;
  Accumulation accumulation;

  int64_t positions() const { return batches * rows * columns; }
  int64_t tile_size() const { return tile_rows * tile_columns; }
  bool has_whole_rows() const { return tile_columns == columns; }
};

// Moves the loop's dimensions between batch, rows and columns, where that changes no result, and chooses its tiles.
Tiling Tile(Loop& loop);

}  // namespace tensorloom::loop
