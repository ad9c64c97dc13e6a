#pragma once

#include <cstddef>
#include <cstdint>

#include "loop/frame.h"
#include "loop/program.h"
#include "runtime/kernel.h"

namespace tensorloom::loop {

// The order of a loop's tiles, and who runs them. Tiles form strips, which go down the rows or else along the columns,
// and the tiles of a strip share their totals. It depends on the number of threads alone, so results repeat.
class Schedule {
 public:
  Schedule(const Program& program, const Tiling& tiling, Threads threads);

  size_t ScratchBytes() const { return parts_ * PartBytes(); }
  void Run(const KernelCall& call) const;

 private:
  size_t PartBytes() const { return program_.frame_bytes + (shares_strips_ ? strips_ : 1) * program_.totals_bytes; }
  std::byte* Totals(const KernelCall& call, int part, int64_t strip) const;
  TileAt Locate(int64_t strip, int64_t step) const;
  void RunPart(const KernelCall& call, int part) const;
  void RunSteps(Frame& frame, int64_t strip, int64_t begin, int64_t end, std::byte* totals) const;
  void FinishSharedStrips(const KernelCall& call) const;

  const Program& program_;
  const Tiling tiling_;
  const Threads threads_;
  const bool accumulates_;
  const bool goes_down_;
  int64_t strips_per_batch_;
  int64_t strips_;
  int64_t steps_;
  int parts_;
  // There are too few strips to deal out, so each part takes some steps of every one, and their totals are merged.
  bool shares_strips_ = false;
};

}  // namespace tensorloom::loop
