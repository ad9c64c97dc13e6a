#include "kernels/gemm/block_product.h"

#include <algorithm>
#include <array>
#include <type_traits>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/gemm/block_product.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/partial_vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensorloom::HWY_NAMESPACE {
namespace {

// A tile's sums, one row of B and one element of A must fit the 32 or 16 vector registers.
constexpr bool kManyRegisters = HWY_ARCH_ARM_A64 || (HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3);
constexpr int kPanelVectors = kManyRegisters ? 4 : 2;

// Each row's address takes a general register, which bounds the narrow tiles.
constexpr int MaxRows(int vectors) { return std::min(10, (kManyRegisters ? 24 : 12) / vectors); }

// The columns that a tile function works on.
template <typename T>
struct Panel {
  const T* a;
  const T* b;
  T* c;
  int64_t last_lanes;
};

template <typename T, int kRows, int kVectors, bool kByColumn, typename LastLanes>
HWY_INLINE void MultiplyTile(const BlockProduct<T>& product, const Panel<T>& panel, int64_t row, LastLanes last) {
  const hn::ScalableTag<T> d;
  const auto load = [&](const T* from, int v) HWY_ATTR {
    return v + 1 < kVectors ? hn::LoadU(d, from + v * kLanesOf<T>) : last.Load(from + v * kLanesOf<T>);
  };
  const T* a[kRows];
  Vector<T> sums[kRows][kVectors];
#pragma GCC unroll 16
  for (int i = 0; i < kRows; ++i) {
    a[i] = panel.a + product.a_rows[row + i];
#pragma GCC unroll 4
    for (int v = 0; v < kVectors; ++v) sums[i][v] = hn::Zero(d);
  }

  for (const Block& block : product.blocks) {
    const T* b = panel.b + block.b;
    int64_t at = block.a;
    int64_t left = block.depth;
    do {
      // Hides the index's stride from the compiler, which would otherwise advance every row's pointer separately.
      asm("" : "+r"(at));
      Vector<T> b_row[kVectors];
#pragma GCC unroll 4
      for (int v = 0; v < kVectors; ++v) b_row[v] = load(b, v);
#pragma GCC unroll 16
      for (int i = 0; i < kRows; ++i) {
        const Vector<T> factor = kByColumn ? last.Load(a[i] + at) : hn::Set(d, a[i][at]);
#pragma GCC unroll 4
        for (int v = 0; v < kVectors; ++v) sums[i][v] = hn::MulAdd(factor, b_row[v], sums[i][v]);
      }
      at += product.a_step;
      b += product.b_step;
    } while (--left > 0);
  }

  const int64_t* c_rows = product.c_rows + row;
  T* const c = panel.c;
  if (product.update != Update::kAssign) {
    const Vector<T> sign = hn::Set(d, product.update == Update::kAdd ? T{1} : T{-1});
#pragma GCC unroll 16
    for (int i = 0; i < kRows; ++i) {
#pragma GCC unroll 4
      for (int v = 0; v < kVectors; ++v) sums[i][v] = hn::MulAdd(sums[i][v], sign, load(c + c_rows[i], v));
    }
  }
#pragma GCC unroll 16
  for (int i = 0; i < kRows; ++i) {
    T* to = c + c_rows[i];
#pragma GCC unroll 4
    for (int v = 0; v + 1 < kVectors; ++v) hn::StoreU(sums[i][v], d, to + v * kLanesOf<T>);
    last.Store(sums[i][kVectors - 1], to + (kVectors - 1) * kLanesOf<T>);
  }
}

// Covers rows [begin, end), which are a whole number of tiles.
template <typename T>
using TileFunction = void (*)(const BlockProduct<T>&, const Panel<T>&, int64_t begin, int64_t end);

template <typename T, int kVectors, typename LastLanes>
struct PanelTiles {
  static constexpr int kMaxRows = MaxRows(kVectors);

  template <int kRows>
  static void Run(const BlockProduct<T>& product, const Panel<T>& panel, int64_t begin, int64_t end) {
    const LastLanes last(panel.last_lanes);
    for (int64_t row = begin; row < end; row += kRows) {
      MultiplyTile<T, kRows, kVectors, false>(product, panel, row, last);
    }
  }
};

// Walks all columns of a few rows at a time, since no value of A is used twice.
template <typename T, typename Lanes>
struct ByColumnTiles {
  static constexpr int kMaxRows = 9;

  template <int kRows>
  static void Run(const BlockProduct<T>& product, const Panel<T>& panel, int64_t begin, int64_t end) {
    const Lanes lanes(panel.last_lanes);
    const int64_t vectors = std::is_same_v<Lanes, AllLanes<T>> ? product.columns / kLanesOf<T> : 1;
    for (int64_t row = begin; row < end; row += kRows) {
      for (int64_t at = 0; at < vectors * kLanesOf<T>; at += kLanesOf<T>) {
        MultiplyTile<T, kRows, 1, true>(product, {panel.a + at, panel.b + at, panel.c + at, 0}, row, lanes);
      }
    }
  }
};

template <typename T, typename Tiles, int... kIndex>
constexpr auto TileFunctions(std::integer_sequence<int, kIndex...>) {
  return std::array<TileFunction<T>, sizeof...(kIndex)>{&Tiles::template Run<kIndex + 1>...};
}

template <typename Tiles, typename T>
void CoverRows(const BlockProduct<T>& product, const Panel<T>& panel) {
  constexpr int kMaxRows = Tiles::kMaxRows;
  static constexpr auto kTiles = TileFunctions<T, Tiles>(std::make_integer_sequence<int, kMaxRows>());
  // A tile of few rows cannot hide the latency of its sums, so the last two share what is left evenly.
  const int64_t rows = product.rows;
  const int64_t whole = rows % kMaxRows == 0 ? rows : std::max<int64_t>(rows / kMaxRows - 1, 0) * kMaxRows;
  const int64_t middle = rows - whole > kMaxRows ? (whole + rows) / 2 : whole;
  if (whole > 0) kTiles[kMaxRows - 1](product, panel, 0, whole);
  if (middle > whole) kTiles[middle - whole - 1](product, panel, whole, middle);
  if (rows > middle) kTiles[rows - middle - 1](product, panel, middle, rows);
}

template <typename T, int kVectors = kPanelVectors>
void MultiplyPanel(const BlockProduct<T>& product, const T* b, T* c, int64_t columns) {
  const int64_t last_lanes = columns - (kVectors - 1) * kLanesOf<T>;
  if constexpr (kVectors > 1) {
    if (last_lanes <= 0) return MultiplyPanel<T, kVectors - 1>(product, b, c, columns);
  }
  const Panel<T> panel{product.a, b, c, last_lanes};
  if (last_lanes == kLanesOf<T>) return CoverRows<PanelTiles<T, kVectors, AllLanes<T>>>(product, panel);
  CoverRows<PanelTiles<T, kVectors, FirstLanes<T>>>(product, panel);
}

template <typename T>
void Multiply(const BlockProduct<T>& product) {
  constexpr int64_t kWidth = kPanelVectors * kLanesOf<T>;
  const int64_t b_panel = product.b_panel == 0 ? kWidth : product.b_panel;
  for (int64_t at = 0; at < product.columns; at += kWidth) {
    MultiplyPanel(product, product.b + at / kWidth * b_panel, product.c + at, std::min(kWidth, product.columns - at));
  }
}

template <typename T>
void MultiplyByColumn(const BlockProduct<T>& product) {
  const int64_t tail = product.columns % kLanesOf<T>;
  const int64_t at = product.columns - tail;
  if (at > 0) CoverRows<ByColumnTiles<T, AllLanes<T>>>(product, {product.a, product.b, product.c, 0});
  if (tail == 0) return;
  CoverRows<ByColumnTiles<T, FirstLanes<T>>>(product, {product.a + at, product.b + at, product.c + at, tail});
}

int64_t BytesInVector() { return kLanesOf<float> * sizeof(float); }
int64_t BytesInPanel() { return kPanelVectors * BytesInVector(); }
void MultiplyFloat(const BlockProduct<float>& product) { Multiply(product); }
void MultiplyDouble(const BlockProduct<double>& product) { Multiply(product); }
void MultiplyFloatByColumn(const BlockProduct<float>& product) { MultiplyByColumn(product); }
void MultiplyDoubleByColumn(const BlockProduct<double>& product) { MultiplyByColumn(product); }

}  // namespace
}  // namespace tensorloom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensorloom {

HWY_EXPORT(BytesInVector);
HWY_EXPORT(BytesInPanel);
HWY_EXPORT(MultiplyFloat);
HWY_EXPORT(MultiplyDouble);
HWY_EXPORT(MultiplyFloatByColumn);
HWY_EXPORT(MultiplyDoubleByColumn);

int64_t VectorBytes() { return HWY_DYNAMIC_DISPATCH(BytesInVector)(); }
int64_t PanelBytes() { return HWY_DYNAMIC_DISPATCH(BytesInPanel)(); }
void MultiplyBlocks(const BlockProduct<float>& product) { HWY_DYNAMIC_DISPATCH(MultiplyFloat)(product); }
void MultiplyBlocks(const BlockProduct<double>& product) { HWY_DYNAMIC_DISPATCH(MultiplyDouble)(product); }

void MultiplyBlocksByColumn(const BlockProduct<float>& product) {
  HWY_DYNAMIC_DISPATCH(MultiplyFloatByColumn)(product);
}

void MultiplyBlocksByColumn(const BlockProduct<double>& product) {
  HWY_DYNAMIC_DISPATCH(MultiplyDoubleByColumn)(product);
}

}  // namespace tensorloom
#endif
