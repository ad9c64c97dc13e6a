#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "loop/graph.h"
#include "runtime/kernel.h"

namespace tensorloom::loop {

// A node with its memory assigned. While a loop runs, each thread has a frame: a slot for each value, which says where
// that value now lies, and then the registers.
struct Operation {
  static constexpr int32_t kNoOutput = -1;

  Node::Kind kind;
  Extent extent;
  bool repeats;
  // A load that may point its slot into the input instead of copying.
  bool may_borrow = false;
  // The destination is also an input, so nothing may be written past the tile.
  bool writes_in_place = false;
  uint8_t element_size;
  uint8_t arity;
  uint32_t slot;
  std::array<uint32_t, kMaxArity> args = {};
  // Of each argument, as in `Source`.
  std::array<uint8_t, kMaxArity> steps = {};
  // Where in the frame its register is.
  size_t offset = 0;
  // The output that it computes straight into, when a tile allows.
  int32_t destination = kNoOutput;
  uint32_t port;
  Routine routine;
  Mover mover;
  // Of an accumulation and its total: where its totals are among all the loop's.
  size_t totals_offset = 0;
  Reducer reducer;
  Walk walk;
  std::array<std::byte, 16> constant;
};

struct Program {
  Tiling tiling;
  std::array<std::vector<Operation>, kPhases> phases;
  // Whether a hoisted value changes from one batch to the next.
  bool varies_by_batch = false;
  // How many partials each accumulation has, and how many tiles are folded into them between two flushes.
  int64_t fold_width = 0;
  int64_t tiles_per_flush = 0;
  // The slots and registers, and one set of totals. Both are whole cache lines.
  size_t frame_bytes = 0;
  size_t totals_bytes = 0;
  // Of one position, as in `Function`.
  int64_t cost = 0;

  const std::vector<Operation>& operator[](Phase phase) const { return phases[static_cast<size_t>(phase)]; }
};

// Runs every pass, and assigns registers. The loop has been checked against its places.
Program Compile(Loop loop);

}  // namespace tensorloom::loop
