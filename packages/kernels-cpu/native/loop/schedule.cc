#include "loop/schedule.h"

#include <algorithm>

namespace tensorloom::loop {
namespace {

// The work, in additions, that is worth a thread: a few microseconds.
constexpr int64_t kGrain = 48 * 1024;

int64_t CountTiles(int64_t size, int64_t tile) { return size <= tile ? 1 : (size + tile - 1) / tile; }

}  // namespace

Schedule::Schedule(const Program& program, const Tiling& tiling, Threads threads)
    : program_(program),
      tiling_(tiling),
      threads_(threads),
      accumulates_(tiling.accumulation != Accumulation::kNone),
      goes_down_(tiling.accumulation == Accumulation::kRows || tiling.has_whole_rows()) {
  const int64_t down = CountTiles(tiling.rows, tiling.tile_rows);
  const int64_t across = CountTiles(tiling.columns, tiling.tile_columns);
  strips_per_batch_ = goes_down_ ? across : down;
  strips_ = tiling.batches * strips_per_batch_;
  steps_ = goes_down_ ? down : across;
  parts_ = 1;
  if (strips_ * steps_ == 1) return;
  parts_ = threads.Parts(tiling.positions(), kGrain / std::max<int64_t>(program.cost, 1));
  shares_strips_ = accumulates_ && strips_ % parts_ != 0 && strips_ < 4 * parts_ && steps_ > strips_;
  parts_ = static_cast<int>(std::min<int64_t>(parts_, shares_strips_ ? steps_
                                                      : accumulates_ ? strips_
                                                                     : strips_ * steps_));
}

void Schedule::Run(const KernelCall& call) const {
  if (strips_ * steps_ == 1 && !accumulates_) {
    return Frame(program_, tiling_, call, call.scratch)
        .RunTiles({0, 0, 0, tiling_.rows, tiling_.columns}, 1, true, nullptr);
  }
  threads_.Run(parts_, [&](int part) { RunPart(call, part); });
  if (shares_strips_) FinishSharedStrips(call);
}

std::byte* Schedule::Totals(const KernelCall& call, int part, int64_t strip) const {
  return call.scratch + part * PartBytes() + program_.frame_bytes +
         (shares_strips_ ? strip : 0) * program_.totals_bytes;
}

TileAt Schedule::Locate(int64_t strip, int64_t step) const {
  const int64_t in_batch = strip % strips_per_batch_;
  const int64_t row = (goes_down_ ? step : in_batch) * tiling_.tile_rows;
  const int64_t column = (goes_down_ ? in_batch : step) * tiling_.tile_columns;
  return {strip / strips_per_batch_, row, column, std::min(tiling_.tile_rows, tiling_.rows - row),
          std::min(tiling_.tile_columns, tiling_.columns - column)};
}

void Schedule::RunPart(const KernelCall& call, int part) const {
  Frame frame(program_, tiling_, call, call.scratch + part * PartBytes());
  const auto begin = [&](int64_t size) { return size * part / parts_; };
  const auto end = [&](int64_t size) { return size * (part + 1) / parts_; };
  if (shares_strips_) {
    for (int64_t strip = 0; strip < strips_; ++strip) {
      RunSteps(frame, strip, begin(steps_), end(steps_), Totals(call, part, strip));
    }
  } else if (accumulates_) {
    for (int64_t strip = begin(strips_), last = end(strips_); strip < last; ++strip) {
      RunSteps(frame, strip, 0, steps_, Totals(call, part, strip));
      frame.Finish(Locate(strip, 0), Totals(call, part, strip));
    }
  } else {
    const int64_t first = begin(strips_ * steps_);
    const int64_t last = end(strips_ * steps_);
    for (int64_t strip = first / steps_; strip * steps_ < last; ++strip) {
      RunSteps(frame, strip, std::max<int64_t>(first - strip * steps_, 0), std::min(last - strip * steps_, steps_),
               nullptr);
    }
  }
}

void Schedule::RunSteps(Frame& frame, int64_t strip, int64_t begin, int64_t end, std::byte* totals) const {
  frame.RunTiles(Locate(strip, begin), end - begin, goes_down_, totals);
}

void Schedule::FinishSharedStrips(const KernelCall& call) const {
  Frame frame(program_, tiling_, call, call.scratch);
  for (int64_t strip = 0; strip < strips_; ++strip) {
    const TileAt tile = Locate(strip, 0);
    for (int part = 1; part < parts_; ++part)
      frame.MergeTotals(tile, Totals(call, 0, strip), Totals(call, part, strip));
    frame.Finish(tile, Totals(call, 0, strip));
  }
}

}  // namespace tensorloom::loop
