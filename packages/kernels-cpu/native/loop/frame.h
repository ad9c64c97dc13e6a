#pragma once

#include <cstddef>
#include <cstdint>

#include "loop/program.h"

namespace tensorloom::loop {

struct TileAt {
  int64_t batch;
  int64_t row;
  int64_t column;
  int64_t rows;
  int64_t columns;
};

// One thread's state while it interprets a program.
class Frame {
 public:
  // `tiling` is the program's, but for the length of an elementwise loop.
  Frame(const Program& program, const Tiling& tiling, const KernelCall& call, std::byte* memory)
      : program_(program), tiling_(tiling), call_(call), memory_(memory) {}

  // Runs `count` tiles from `first` on, down the rows or else along the columns. `totals` is null if there are none.
  void RunTiles(const TileAt& first, int64_t count, bool goes_down, std::byte* totals);

  // These act on the totals of the tiles that share `tile`'s batch and, if rows are reduced, its columns.
  void MergeTotals(const TileAt& tile, std::byte* totals, const std::byte* others) const;
  // Computes and stores all that follows from them.
  void Finish(const TileAt& tile, const std::byte* totals);

 private:
  // The part of a tile that one value covers.
  struct Span {
    int64_t rows;
    int64_t columns;

    int64_t size() const { return rows * columns; }
  };

  const void** slots() const { return reinterpret_cast<const void**>(memory_); }
  int64_t TotalColumns(const TileAt& tile) const {
    return tiling_.accumulation == Accumulation::kRows ? tile.columns : 1;
  }
  Span SpanOf(Extent extent) const;

  void MoveTo(const TileAt& tile);
  void Measure();
  void ResetTotals(std::byte* totals);
  void FlushTotals(std::byte* totals);
  void Execute(Phase phase);
  void* Target(const Operation& operation) const;
  const void* Load(const Operation& operation) const;
  void LoadRuns(const Operation& operation, const void* input, int64_t offset, std::byte* out) const;
  void Store(const Operation& operation) const;

  const Program& program_;
  const Tiling& tiling_;
  const KernelCall& call_;
  std::byte* const memory_;
  const std::byte* totals_ = nullptr;
  TileAt tile_ = {-1, 0, 0, 0, 0};
  // The tile's first position, and its number of positions.
  int64_t position_ = 0;
  int64_t size_ = 0;
  // Whether the tile's positions are consecutive.
  bool is_contiguous_ = false;
  // This thread will go on to write the block that follows the tile in each output, so junk may go there first.
  bool may_overrun_ = false;
};

}  // namespace tensorloom::loop
