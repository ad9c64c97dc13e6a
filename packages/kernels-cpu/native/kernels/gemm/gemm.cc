#include "kernels/gemm/gemm.h"

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <utility>

#include "kernels/gemm/partial_sums.h"

namespace tensorloom {
namespace {

// The rows of A that meet every panel of a slab before the next ones are read. Whole tiles make it up.
constexpr int64_t kBlockRows = 144;
// Up to this many rows, B is read about once, so a packed copy would only add a trip.
constexpr int64_t kRowsWithoutReuse = 12;
constexpr int64_t kFirstLevelBytes = 32 << 10;
// What it costs to bring an element in from a shared cache, in multiply-adds.
constexpr int64_t kFetchCost = 8;

}  // namespace

template <typename T>
Gemm<T>::Gemm(const GemmShape& shape, Threads threads, GemmOptions options)
    : shape_(shape), threads_(threads), options_(options) {
  // A column of results fills one lane of each vector. As a row it fills them all, and is the same memory.
  if (shape.n == 1 && !options.whole_sums && !options.in_panels() && shape.c_row == 1 &&
      (shape.a.row == 1 || shape.a.column == 1)) {
    shape_ = {1, shape.m, shape.k, {0, shape.b.row}, {shape.a.column, shape.a.row}, shape.m};
    swapped_ = true;
  }
  dots_ = !options.in_panels() && shape_.a.column == 1 && shape_.b.row == 1 && shape_.m <= 2 &&
          shape_.k >= 2 * VectorColumns<T>();
  ChooseGrid();
  if (!dots_) ChooseBlocks();
}

// Splits the work among threads so that the slowest computes and fetches least.
template <typename T>
void Gemm<T>::ChooseGrid() {
  const auto [m, n, k, a, b, c_row] = shape_;
  const int64_t lanes = ColumnUnit();
  const int parts = threads_.Parts((m * n + (m + n) * kFetchCost) * k, kMultiplyAddsPerThread);
  int64_t least = std::numeric_limits<int64_t>::max();
  for (int k_parts = 1; k_parts <= (c_row == n && !options_.whole_sums ? parts : 1); ++k_parts) {
    for (int n_parts = 1; n_parts * k_parts <= parts; ++n_parts) {
      const int m_parts = std::clamp<int64_t>(m, 1, parts / (n_parts * k_parts));
      const int64_t rows = CeilDivide(m, m_parts);
      const int64_t columns = std::min(RoundUp(CeilDivide(n, n_parts), lanes), RoundUp(n, VectorColumns<T>()));
      const int64_t depth = CeilDivide(k, k_parts);
      const int64_t combining = k_parts > 1 ? 4 * kFetchCost * rows * columns + kMultiplyAddsPerThread : 0;
      const int64_t cost = (rows * columns + (rows + columns) * kFetchCost) * depth + combining;
      if (cost >= least) continue;
      least = cost;
      m_parts_ = m_parts;
      n_parts_ = n_parts;
      k_parts_ = k_parts;
    }
  }
}

template <typename T>
void Gemm<T>::ChooseBlocks() {
  const int64_t rows = CeilDivide(shape_.m, m_parts_);
  const int64_t widest = RoundUp(CeilDivide(shape_.n, n_parts_), ColumnUnit());
  const int64_t columns = std::max<int64_t>(std::min(widest, RoundUp(shape_.n, VectorColumns<T>())), 1);
  const int64_t depth = std::max<int64_t>(CeilDivide(shape_.k, k_parts_), 1);
  const int64_t row_bytes = std::abs(shape_.b.row) * sizeof(T);
  const bool already_compact = row_bytes <= PanelBytes() || row_bytes * depth <= kFirstLevelBytes;
  const bool contiguous = shape_.b.column == 1 || shape_.n == 1;
  compact_ = contiguous && already_compact;
  const bool streams = rows <= kRowsWithoutReuse && !options_.like_prepacked;
  packs_ = !options_.prepacked && (!contiguous || (!streams && !already_compact));

  // Where each step down a column is a new cache line, fewer steps keep those lines, and their prefetches, alive.
  int64_t most_depth = shape_.a.column == 1 ? 512 : 128;
  if (!packs_ && !already_compact && !options_.prepacked) most_depth = 16;
  slab_depth_ = CeilDivide(depth, CeilDivide(depth, most_depth));
  slab_columns_ = RoundUp(CeilDivide(columns, CeilDivide(columns, SlabColumns<T>(slab_depth_))), PanelColumns<T>());
  if (packs_) panels_ = Panels<T>(slab_depth_, std::min(columns, slab_columns_));
  if (options_.prepacked) panels_ = Panels<T>(shape_.k, shape_.n);
}

template <typename T>
int64_t Gemm<T>::OffsetInB(int64_t row, int64_t column) const {
  if (!options_.prepacked) return row * shape_.b.row + column * shape_.b.column;
  return column / panels_.row_stride() * panels_.panel_stride() + row * panels_.row_stride();
}

template <typename T>
size_t Gemm<T>::ScratchBytes() const {
  return (Tasks() * PackingSize() + (k_parts_ - 1) * PartialSize()) * sizeof(T);
}

template <typename T>
void Gemm<T>::Run(const T* a, const T* b, T* c, std::byte* scratch, Update update, const Epilogue<T>& epilogue) const {
  if (swapped_) std::swap(a, b);
  T* packed = reinterpret_cast<T*>(scratch);
  T* partials = packed + Tasks() * PackingSize();
  threads_.Run(Tasks(), [&](int task) {
    const int k_part = task / (m_parts_ * n_parts_);
    const Interval rows = EvenPart(shape_.m, m_parts_, task / n_parts_ % m_parts_);
    const Interval columns = EvenPart(shape_.n, n_parts_, task % n_parts_, ColumnUnit());
    const Interval depth = EvenPart(shape_.k, k_parts_, k_part);
    Part part{rows.size(),
              columns.size(),
              depth.size(),
              a + rows.begin * shape_.a.row + depth.begin * shape_.a.column,
              b + OffsetInB(depth.begin, columns.begin),
              (k_part == 0 ? c : partials + (k_part - 1) * PartialSize()) + rows.begin * shape_.c_row + columns.begin,
              update,
              epilogue.From(rows.begin * shape_.c_row, columns.begin)};
    const bool starts_at_zero = k_part > 0 || update == Update::kAssign;
    if (k_part > 0 && update == Update::kAdd) part.update = Update::kAssign;
    if (starts_at_zero && (part.k == 0 || part.update == Update::kSubtract)) {
      for (int64_t i = 0; i < part.m; ++i) std::fill_n(part.c + i * shape_.c_row, part.n, T{0});
    }
    dots_ ? MultiplyByDots(part) : MultiplyByBlocks(part, packed + task * PackingSize());
  });
  AddPartialSums(threads_, partials, k_parts_ - 1, PartialSize(), shape_.m * shape_.n, c);
}

template <typename T>
void Gemm<T>::MultiplyByBlocks(const Part& part, T* packed) const {
  int64_t a_rows[kBlockRows];
  int64_t c_rows[kBlockRows];
  for (int64_t i = 0; i < std::min(kBlockRows, part.m); ++i) {
    a_rows[i] = i * shape_.a.row;
    c_rows[i] = i * shape_.c_row;
  }
  for (int64_t column = 0; column < part.n; column += slab_columns_) {
    const int64_t columns = std::min(slab_columns_, part.n - column);
    for (int64_t k = 0; k < part.k; k += slab_depth_) {
      const Stretch block{0, 0, std::min(slab_depth_, part.k - k)};
      const T* b = part.b + OffsetInB(k, column);
      const bool is_last = k + block.depth == part.k;
      if (packs_) panels_.Pack(b, shape_.b, block.depth, columns, packed);
      for (int64_t row = 0, rows; row < part.m; row += rows) {
        const int64_t left = part.m - row;
        rows = left <= kBlockRows ? left : left < 2 * kBlockRows ? kBlockRows / 2 : kBlockRows;
        MultiplyBlocks(BlockProduct<T>{
            .rows = rows,
            .columns = columns,
            .blocks = {&block, 1},
            .a = part.a + row * shape_.a.row + k * shape_.a.column,
            .a_rows = a_rows,
            .a_step = shape_.a.column,
            .b = packs_ ? packed : b,
            .b_step = packs_ || options_.prepacked ? panels_.row_stride() : shape_.b.row,
            .b_panel = panels_.panel_stride(),
            .c = part.c + row * shape_.c_row + column,
            .c_rows = c_rows,
            .update = k > 0 && part.update == Update::kAssign ? Update::kAdd : part.update,
            .epilogue = is_last ? part.epilogue.From(row * shape_.c_row, column) : Epilogue<T>(),
            .b_ahead = options_.prepacked && row == 0 ? panels_.panel_stride() : 0,
        });
      }
    }
  }
}

template <typename T>
void Gemm<T>::MultiplyByDots(const Part& part) const {
  constexpr int64_t kColumns = 16;
  // Summing a long row piece by piece keeps its rounding error small.
  constexpr int64_t kDepth = 8192;
  T dots[kColumns];
  for (int64_t column = 0; column < part.n; column += kColumns) {
    const int64_t columns = std::min(kColumns, part.n - column);
    for (int64_t k = 0; k < part.k; k += kDepth) {
      for (int64_t row = 0; row < part.m; ++row) {
        DotRows(RowDots<T>{columns, std::min(kDepth, part.k - k), part.b + column * shape_.b.column + k,
                           shape_.b.column, part.a + row * shape_.a.row + k, dots});
        T* c = part.c + row * shape_.c_row + column;
        const bool assigns = k == 0 && part.update == Update::kAssign;
        const T sign = part.update == Update::kSubtract ? -1 : 1;
        for (int64_t j = 0; j < columns; ++j) c[j] = assigns ? dots[j] : c[j] + sign * dots[j];
        if (k + kDepth < part.k) continue;
        for (int64_t j = 0; j < columns; ++j) c[j] = part.epilogue.Apply(c[j], row * shape_.c_row, column + j);
      }
    }
  }
}

template class Gemm<float>;
template class Gemm<double>;

}  // namespace tensorloom
