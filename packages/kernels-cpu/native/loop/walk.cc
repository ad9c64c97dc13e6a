#include "loop/walk.h"

namespace tensorloom::loop {

Axis::Axis(const Dims& extents, const int64_t* strides) {
  for (size_t axis = extents.size(); axis-- > 0;) {
    if (extents[axis] == 1) continue;
    if (!outer_.empty() && strides[axis] == outer_.back().stride * outer_.back().extent) {
      outer_.back().extent *= extents[axis];
    } else {
      outer_.push_back({extents[axis], strides[axis]});
    }
  }
  if (outer_.empty()) return;
  extent_ = outer_.front().extent;
  stride_ = outer_.front().stride;
  outer_.erase(outer_.begin());
}

Walk::Walk(const Loop& loop, const Access& access, int64_t elements)
    : offset(access.offset),
      batch(loop.batch, access.strides.data()),
      rows(loop.rows, access.strides.data() + loop.batch.size()),
      columns(loop.columns, access.strides.data() + loop.batch.size() + loop.rows.size()),
      limit(elements) {
  const int64_t row_size = CountElements(loop.columns);
  is_dense = columns.HasStride(1) && rows.HasStride(row_size) && batch.HasStride(CountElements(loop.rows) * row_size);
}

}  // namespace tensorloom::loop
