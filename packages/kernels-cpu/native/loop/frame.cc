#include "loop/frame.h"

#include <algorithm>

namespace tensorloom::loop {

using Kind = Node::Kind;

void Frame::RunTiles(const TileAt& first, int64_t count, bool goes_down, std::byte* totals) {
  MoveTo(first);
  if (totals != nullptr) ResetTotals(totals);
  for (int64_t left = count, unflushed = 0;;) {
    // Only the last tile can be smaller than a block.
    may_overrun_ = left > 2 && tiling_.has_whole_rows();
    Execute(Phase::kTile);
    --left;
    if (totals != nullptr && (++unflushed == program_.tiles_per_flush || left == 0)) {
      FlushTotals(totals);
      unflushed = 0;
    }
    if (left == 0) return;
    if (goes_down) {
      tile_.row += tile_.rows;
      tile_.rows = std::min(tile_.rows, tiling_.rows - tile_.row);
    } else {
      tile_.column += tile_.columns;
      tile_.columns = std::min(tile_.columns, tiling_.columns - tile_.column);
    }
    Measure();
    if (!goes_down && !program_[Phase::kColumns].empty()) Execute(Phase::kColumns);
  }
}

void Frame::ResetTotals(std::byte* totals) {
  for (const Operation& operation : program_[Phase::kTile]) {
    if (operation.kind != Kind::kAccumulate) continue;
    operation.reducer.reset(memory_ + operation.offset, program_.fold_width, totals + operation.totals_offset,
                            TotalColumns(tile_));
  }
}

void Frame::FlushTotals(std::byte* totals) {
  for (const Operation& operation : program_[Phase::kTile]) {
    if (operation.kind != Kind::kAccumulate) continue;
    operation.reducer.flush(memory_ + operation.offset, program_.fold_width, totals + operation.totals_offset,
                            TotalColumns(tile_));
  }
}

void Frame::MergeTotals(const TileAt& tile, std::byte* totals, const std::byte* others) const {
  for (const Operation& operation : program_[Phase::kTile]) {
    if (operation.kind != Kind::kAccumulate) continue;
    operation.reducer.merge(totals + operation.totals_offset, others + operation.totals_offset, TotalColumns(tile));
  }
}

void Frame::Finish(const TileAt& tile, const std::byte* totals) {
  MoveTo(tile);
  totals_ = totals;
  Execute(Phase::kFinish);
}

// Recomputes the hoisted values that differ from those of the previous tile.
void Frame::MoveTo(const TileAt& tile) {
  const bool is_new_batch = tile_.batch < 0 || (program_.varies_by_batch && tile.batch != tile_.batch);
  const bool is_new_columns = is_new_batch || tile.column != tile_.column;
  tile_ = tile;
  Measure();
  if (is_new_batch && !program_[Phase::kBatch].empty()) Execute(Phase::kBatch);
  if (is_new_columns && !program_[Phase::kColumns].empty()) Execute(Phase::kColumns);
}

inline void Frame::Measure() {
  position_ = (tile_.batch * tiling_.rows + tile_.row) * tiling_.columns + tile_.column;
  size_ = tile_.rows * tile_.columns;
  is_contiguous_ = tile_.rows == 1 || tile_.columns == tiling_.columns;
}

inline Frame::Span Frame::SpanOf(Extent extent) const {
  if (extent == Extent::kElement) return {tile_.rows, tile_.columns};
  if (extent == Extent::kRow) return {tile_.rows, 1};
  if (extent == Extent::kColumn) return {1, tile_.columns};
  return {1, extent == Extent::kTotal ? TotalColumns(tile_) : 1};
}

inline void* Frame::Target(const Operation& operation) const {
  const bool is_direct = operation.destination != Operation::kNoOutput && is_contiguous_ &&
                         (size_ % kBlock == 0 || (may_overrun_ && !operation.writes_in_place));
  if (!is_direct) return memory_ + operation.offset;
  return call_.output<std::byte>(operation.destination) + position_ * operation.element_size;
}

// Returns where the value lies, which is in the input itself if it is dense there, and so is its padding.
inline const void* Frame::Load(const Operation& operation) const {
  const Walk& walk = operation.walk;
  const std::byte* input = walk.limit > 0 ? call_.input<std::byte>(operation.port) : nullptr;
  if (walk.is_dense && operation.extent == Extent::kElement) {
    const int64_t offset = walk.offset + position_;
    if (operation.may_borrow && is_contiguous_ && position_ + PadToBlock(size_) <= tiling_.positions()) {
      return input + offset * operation.element_size;
    }
    void* out = Target(operation);
    operation.mover.gather(out, input, {tile_.rows, tile_.columns, offset, tiling_.columns, 1, tile_.columns});
    return out;
  }

  const Span span = SpanOf(operation.extent);
  const Axis::Run rows = walk.rows.From(tile_.row);
  const Axis::Run columns = walk.columns.From(tile_.column);
  const int64_t batch_offset = walk.offset + walk.batch.From(tile_.batch).offset;
  const int64_t offset = batch_offset + rows.offset + columns.offset;
  const bool is_dense = (span.columns == 1 || (columns.length >= span.columns && walk.columns.stride() == 1)) &&
                        (span.rows == 1 || (rows.length >= span.rows && walk.rows.stride() == span.columns));
  if (is_dense && operation.may_borrow && !operation.repeats && offset + PadToBlock(span.size()) <= walk.limit) {
    return input + offset * operation.element_size;
  }
  auto* out = static_cast<std::byte*>(Target(operation));
  LoadRuns(operation, input, batch_offset, out);
  if (operation.repeats) operation.mover.fill(out, out);
  return out;
}

void Frame::LoadRuns(const Operation& operation, const void* input, int64_t offset, std::byte* out) const {
  const Walk& walk = operation.walk;
  const Span span = SpanOf(operation.extent);
  Rectangle part{0, 0, 0, walk.rows.stride(), walk.columns.stride(), span.columns};
  for (int64_t row = 0; row < span.rows; row += part.rows) {
    const Axis::Run rows = walk.rows.From(tile_.row + row);
    part.rows = std::min(rows.length, span.rows - row);
    for (int64_t column = 0; column < span.columns; column += part.columns) {
      const Axis::Run columns = walk.columns.From(tile_.column + column);
      part.columns = std::min(columns.length, span.columns - column);
      part.offset = offset + rows.offset + columns.offset;
      operation.mover.gather(out + (row * span.columns + column) * operation.element_size, input, part);
    }
  }
}

inline void Frame::Store(const Operation& operation) const {
  int64_t position = position_;
  if (operation.extent == Extent::kRow) {
    if (tile_.column != 0) return;
    position = tile_.batch * tiling_.rows + tile_.row;
  } else if (operation.extent == Extent::kTotal) {
    position = tiling_.accumulation == Accumulation::kRows ? tile_.batch * tiling_.columns + tile_.column : tile_.batch;
  }
  const void* value = slots()[operation.args[0]];
  std::byte* out = call_.output<std::byte>(operation.port) + position * operation.element_size;
  if (value == out) return;
  Span span = SpanOf(operation.extent);
  if (is_contiguous_ || operation.extent != Extent::kElement) span = {1, span.size()};
  operation.mover.gather(out, value, {span.rows, span.columns, 0, span.columns, 1, tiling_.columns});
}

void Frame::Execute(Phase phase) {
  const void** const slots = this->slots();
  for (const Operation& operation : program_[phase]) {
    Source operands[kMaxArity];
    for (int i = 0; i < operation.arity; ++i) operands[i] = {slots[operation.args[i]], operation.steps[i]};
    void* out = memory_ + operation.offset;
    switch (operation.kind) {
      case Kind::kApply:
        out = Target(operation);
        operation.routine(out, operands, SpanOf(operation.extent).size());
        if (operation.repeats) operation.mover.fill(out, out);
        break;
      case Kind::kLoad:
        out = const_cast<void*>(Load(operation));
        break;
      case Kind::kConstant:
        operation.mover.fill(out, operation.constant.data());
        break;
      case Kind::kSpreadRows:
        operation.mover.spread(out, operands[0].data, tile_.rows, operation.repeats ? kBlock : tile_.columns);
        break;
      case Kind::kSpreadColumns: {
        const int64_t rows = operation.repeats ? kBlock / tile_.columns : tiling_.tile_rows;
        operation.mover.gather(out, operands[0].data, {rows, tile_.columns, 0, 0, 1, tile_.columns});
        break;
      }
      case Kind::kReduceColumns:
        operation.reducer.rows(out, operands[0].data, tile_.rows, tile_.columns);
        break;
      case Kind::kAccumulate:
        operation.reducer.fold(out, operands, size_, program_.fold_width);
        break;
      case Kind::kTotal:
        operation.reducer.finish(out, totals_ + operation.totals_offset, TotalColumns(tile_));
        break;
      case Kind::kStore:
        Store(operation);
        break;
    }
    slots[operation.slot] = out;
  }
}

}  // namespace tensorloom::loop
