#include "kernels/gemm/block_product.h"

#include <algorithm>
#include <array>
#include <cstring>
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
constexpr int MaxRows(int vectors) { return std::min(8, (kManyRegisters ? 24 : 12) / vectors); }

// Hides where a value came from. A tile's rows are then addressed as a pointer each and one shared index, which the
// compiler would otherwise rearrange into more values than there are registers.
template <typename Value>
HWY_INLINE Value Opaque(Value value) {
  asm("" : "+r"(value));
  return value;
}

// The columns that a tile function works on.
template <typename T>
struct Panel {
  const T* a;
  const T* b;
  T* c;
  int64_t last_lanes;
  // Where its columns start among the product's.
  int64_t first_column;
};

// How a tile reads A: one element for all lanes, two neighbours for alternate lanes, or one for each lane.
enum class Reading { kSingles, kPairs, kByColumn };

// The sums of `kRows` rows by `kVectors` vectors. Its loops are unrolled so that they all stay in registers.
template <typename T, int kRows, int kVectors, Reading kReading, typename LastLanes>
class Tile {
 public:
  HWY_INLINE Tile(const T* a, const int64_t* a_rows, LastLanes last) : last_(last) {
#pragma GCC unroll 16
    for (int i = 0; i < kRows; ++i) {
      a_[i] = Opaque(a + a_rows[i]);
#pragma GCC unroll 4
      for (int v = 0; v < kSums; ++v) sums_[i][v] = hn::Zero(Tag());
    }
  }

  HWY_INLINE void Accumulate(const BlockProduct<T>& product, const T* panel, [[maybe_unused]] int64_t ahead = 0) {
    constexpr int64_t kDepth = kPaired ? 2 : 1;
    const int64_t a_step = kPaired ? 1 : product.a_step, b_step = product.b_step;
    for (const Stretch& block : product.blocks) {
      const T* b = panel + block.b;
      int64_t at = block.a;
      int64_t left = block.depth;
      do {
        if constexpr (kVectors > 1) __builtin_prefetch(b + ahead, 0, 2);
        kPaired ? AddPair(at, b, b + b_step) : AddOne(at, b);
        at = Opaque(at + kDepth * a_step);
        b += kDepth * b_step;
      } while ((left -= kDepth) != 0);
    }
    if constexpr (kPaired) {
#pragma GCC unroll 16
      for (int i = 0; i < kRows; ++i) sums_[i][0] = hn::Add(sums_[i][0], hn::Reverse2(Tag(), sums_[i][1]));
    }
  }

  HWY_INLINE void Store(T* c, const int64_t* c_rows, Update update, const Epilogue<T>* epilogue) {
    if (update != Update::kAssign) {
      const Vector<T> sign = hn::Set(Tag(), update == Update::kAdd ? T{1} : T{-1});
#pragma GCC unroll 16
      for (int i = 0; i < kRows; ++i) {
#pragma GCC unroll 4
        for (int v = 0; v < kVectors; ++v) sums_[i][v] = hn::MulAdd(sums_[i][v], sign, Load(c + c_rows[i], v));
      }
    }
    if constexpr (std::is_same_v<T, float>) {
      if (epilogue != nullptr) Finish(*epilogue, c_rows);
    }
#pragma GCC unroll 16
    for (int i = 0; i < kRows; ++i) {
      T* to = c + c_rows[i];
#pragma GCC unroll 4
      for (int v = 0; v + 1 < kVectors; ++v) hn::StoreU(sums_[i][v], Tag(), to + v * kLanesOf<T>);
      last_.Store(sums_[i][kVectors - 1], to + (kVectors - 1) * kLanesOf<T>);
    }
  }

 private:
  using Tag = hn::ScalableTag<T>;
  static constexpr bool kPaired = kReading == Reading::kPairs;
  static constexpr int kSums = kPaired ? 2 : kVectors;

  HWY_INLINE Vector<T> Load(const T* row, int v) const {
    return v + 1 < kVectors ? hn::LoadU(Tag(), row + v * kLanesOf<T>) : last_.Load(row + v * kLanesOf<T>);
  }

  HWY_INLINE void Finish(const Epilogue<T>& epilogue, const int64_t* c_rows) {
    if (epilogue.scale != nullptr || epilogue.shift != nullptr) {
#pragma GCC unroll 4
      for (int v = 0; v < kVectors; ++v) {
        const Vector<T> scale = epilogue.scale != nullptr ? Load(epilogue.scale, v) : hn::Set(Tag(), 1);
        const Vector<T> shift = epilogue.shift != nullptr ? Load(epilogue.shift, v) : hn::Set(Tag(), -0.0);
#pragma GCC unroll 16
        for (int i = 0; i < kRows; ++i) sums_[i][v] = hn::MulAdd(sums_[i][v], scale, shift);
      }
    }
    if (epilogue.addend != nullptr) {
#pragma GCC unroll 16
      for (int i = 0; i < kRows; ++i) {
#pragma GCC unroll 4
        for (int v = 0; v < kVectors; ++v) sums_[i][v] = hn::Add(sums_[i][v], Load(epilogue.addend + c_rows[i], v));
      }
    }
    if (!epilogue.clamps()) return;
    const Vector<T> least = hn::Set(Tag(), epilogue.least), most = hn::Set(Tag(), epilogue.most);
#pragma GCC unroll 16
    for (int i = 0; i < kRows; ++i) {
#pragma GCC unroll 4
      for (int v = 0; v < kVectors; ++v) sums_[i][v] = Clamp<T>(sums_[i][v], least, most);
    }
  }

  HWY_INLINE void AddOne(int64_t at, const T* b) {
    Vector<T> b_row[kVectors];
#pragma GCC unroll 4
    for (int v = 0; v < kVectors; ++v) b_row[v] = Load(b, v);
#pragma GCC unroll 16
    for (int i = 0; i < kRows; ++i) {
      const Vector<T> factor = kReading == Reading::kByColumn ? last_.Load(a_[i] + at) : hn::Set(Tag(), a_[i][at]);
#pragma GCC unroll 4
      for (int v = 0; v < kVectors; ++v) sums_[i][v] = hn::MulAdd(factor, b_row[v], sums_[i][v]);
    }
  }

  // Even lanes work on the first row of B and odd lanes on the second. In one sum a lane has its own column, and in the
  // other its neighbour's.
  HWY_INLINE void AddPair([[maybe_unused]] int64_t at, [[maybe_unused]] const T* b0, [[maybe_unused]] const T* b1) {
    if constexpr (kPaired) {
      const Vector<T> first = last_.Load(b0), second = last_.Load(b1);
      const Vector<T> own = hn::OddEven(second, first);
      const Vector<T> neighbours = hn::Reverse2(Tag(), hn::OddEven(first, second));
#pragma GCC unroll 16
      for (int i = 0; i < kRows; ++i) {
        double pair;
        std::memcpy(&pair, a_[i] + at, sizeof(pair));
        const Vector<T> factors = hn::BitCast(Tag(), hn::Set(hn::Repartition<double, Tag>(), pair));
        sums_[i][0] = hn::MulAdd(factors, own, sums_[i][0]);
        sums_[i][1] = hn::MulAdd(factors, neighbours, sums_[i][1]);
      }
    }
  }

  LastLanes last_;
  const T* a_[kRows];
  Vector<T> sums_[kRows][kSums];
};

// Covers rows [begin, end), which are a whole number of tiles.
template <typename T>
using TileFunction = void (*)(const BlockProduct<T>&, const Panel<T>&, int64_t begin, int64_t end);

template <typename T, int kVectors, Reading kReading, typename LastLanes>
struct PanelTiles {
  static constexpr int kMaxRows = MaxRows(kVectors);

  template <int kRows>
  static void Run(const BlockProduct<T>& product, const Panel<T>& panel, int64_t begin, int64_t end) {
    const LastLanes last(panel.last_lanes);
    const Epilogue<T> epilogue = product.epilogue.From(0, panel.first_column);
    const Epilogue<T>* finish = epilogue.empty() ? nullptr : &epilogue;
    for (int64_t row = begin; row < end; row += kRows) {
      Tile<T, kRows, kVectors, kReading, LastLanes> tile(panel.a, product.a_rows + row, last);
      // Each of the first tiles fetches one vector in every row of the next panel.
      const int64_t turn = row / kMaxRows;
      tile.Accumulate(product, panel.b, turn < kVectors ? product.b_ahead + turn * kLanesOf<T> : 0);
      tile.Store(panel.c, product.c_rows + row, product.update, finish);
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
    const bool finishes = !product.epilogue.empty();
    const int64_t vectors = std::is_same_v<Lanes, AllLanes<T>> ? product.columns / kLanesOf<T> : 1;
    for (int64_t row = begin; row < end; row += kRows) {
      for (int64_t at = 0; at < vectors * kLanesOf<T>; at += kLanesOf<T>) {
        Tile<T, kRows, 1, Reading::kByColumn, Lanes> tile(panel.a + at, product.a_rows + row, lanes);
        tile.Accumulate(product, panel.b + at);
        const Epilogue<T> epilogue = product.epilogue.From(0, panel.first_column + at);
        tile.Store(panel.c + at, product.c_rows + row, product.update, finishes ? &epilogue : nullptr);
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

template <int kVectors, Reading kReading, typename T>
void CoverPanel(const BlockProduct<T>& product, const Panel<T>& panel) {
  if (panel.last_lanes == kLanesOf<T>) return CoverRows<PanelTiles<T, kVectors, kReading, AllLanes<T>>>(product, panel);
  CoverRows<PanelTiles<T, kVectors, kReading, FirstLanes<T>>>(product, panel);
}

template <typename T, int kVectors = kPanelVectors>
void MultiplyPanel(const BlockProduct<T>& product, const T* b, int64_t first_column, int64_t columns) {
  const int64_t last_lanes = columns - (kVectors - 1) * kLanesOf<T>;
  if constexpr (kVectors > 1) {
    if (last_lanes <= 0) return MultiplyPanel<T, kVectors - 1>(product, b, first_column, columns);
  }
  const Panel<T> panel{product.a, b, product.c + first_column, last_lanes, first_column};
  // With one vector of columns each element of A feeds one multiply-add, so loads set the pace. Pairs halve them.
  if constexpr (kVectors == 1 && kManyRegisters && std::is_same_v<T, float>) {
    const auto is_even = [](const Stretch& block) { return block.depth % 2 == 0; };
    if (product.a_step == 1 && std::all_of(product.blocks.begin(), product.blocks.end(), is_even)) {
      return CoverPanel<kVectors, Reading::kPairs>(product, panel);
    }
  }
  CoverPanel<kVectors, Reading::kSingles>(product, panel);
}

template <typename T>
void Multiply(const BlockProduct<T>& product) {
  constexpr int64_t kWidth = kPanelVectors * kLanesOf<T>;
  const int64_t b_panel = product.b_panel == 0 ? kWidth : product.b_panel;
  for (int64_t at = 0; at < product.columns; at += kWidth) {
    MultiplyPanel(product, product.b + at / kWidth * b_panel, at, std::min(kWidth, product.columns - at));
  }
}

template <typename T>
void MultiplyByColumn(const BlockProduct<T>& product) {
  const int64_t tail = product.columns % kLanesOf<T>;
  const int64_t at = product.columns - tail;
  if (at > 0) CoverRows<ByColumnTiles<T, AllLanes<T>>>(product, {product.a, product.b, product.c, 0, 0});
  if (tail == 0) return;
  CoverRows<ByColumnTiles<T, FirstLanes<T>>>(product, {product.a + at, product.b + at, product.c + at, tail, at});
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
