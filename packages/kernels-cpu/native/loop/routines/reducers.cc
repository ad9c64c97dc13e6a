#include <algorithm>
#include <cstring>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "loop/routines/reducers.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "loop/routines/vectorized-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensorloom::loop::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <typename T>
using Total = std::conditional_t<std::is_integral_v<T>, T,
                                 std::conditional_t<std::is_floating_point_v<T>, double, std::complex<double>>>;

template <Combine kCombine, typename T>
HWY_INLINE T Combined(T a, T b) {
  if constexpr (kCombine == Combine::kSum) return Add(a, b);
  if constexpr (kCombine == Combine::kProduct) return Multiply(a, b);
  if constexpr (kCombine == Combine::kMax) return Maximum(a, b);
  if constexpr (kCombine == Combine::kMin) return Minimum(a, b);
}

template <Combine kCombine, typename T>
constexpr T Neutral() {
  using Limits = std::numeric_limits<T>;
  if constexpr (kCombine == Combine::kSum) return 0;
  if constexpr (kCombine == Combine::kProduct) return 1;
  if constexpr (kCombine == Combine::kMax) return Limits::has_infinity ? -Limits::infinity() : Limits::lowest();
  if constexpr (kCombine == Combine::kMin) return Limits::has_infinity ? Limits::infinity() : Limits::max();
}

// A running sum, maximum or minimum in each lane of a vector. Vector extremes drop NaN, so it is noted beside them.
template <Combine kCombine, typename T>
class VectorTotal {
 public:
  using Tag = hn::ScalableTag<T>;

  HWY_INLINE explicit VectorTotal(hn::Vec<Tag> first) : total_(first), nan_(hn::IsNaN(first)) {}

  HWY_INLINE void Take(const VectorTotal& other) {
    if constexpr (kCombine == Combine::kSum) total_ = hn::Add(total_, other.total_);
    if constexpr (kCombine == Combine::kMax) total_ = hn::Max(total_, other.total_);
    if constexpr (kCombine == Combine::kMin) total_ = hn::Min(total_, other.total_);
    nan_ = hn::Or(nan_, other.nan_);
  }

  HWY_INLINE T Result() const {
    const Tag d;
    if constexpr (kCombine == Combine::kSum) return hn::GetLane(hn::SumOfLanes(d, total_));
    if (!hn::AllFalse(d, nan_)) return std::numeric_limits<T>::quiet_NaN();
    return hn::GetLane(kCombine == Combine::kMax ? hn::MaxOfLanes(d, total_) : hn::MinOfLanes(d, total_));
  }

 private:
  hn::Vec<Tag> total_;
  hn::Mask<Tag> nan_;
};

template <Combine kCombine, typename T>
HWY_INLINE void ReduceShortRows(T* out, const T* in, int64_t rows, int64_t columns) {
  const hn::ScalableTag<T> d;
  const auto in_row = hn::FirstN(d, columns);
  const auto neutral = hn::Set(d, Neutral<kCombine, T>());
  const int64_t last_whole_load = PadToBlock(rows * columns) - hn::Lanes(d);
  T padded[kBlock] = {};
  for (int64_t row = 0; row < rows; ++row) {
    const T* x = in + row * columns;
    if (row * columns > last_whole_load) x = static_cast<T*>(std::memcpy(padded, x, columns * sizeof(T)));
    out[row] = VectorTotal<kCombine, T>(hn::IfThenElse(in_row, hn::LoadU(d, x), neutral)).Result();
  }
}

template <Combine kCombine, typename T>
HWY_INLINE void ReduceLongRows(T* out, const T* in, int64_t rows, int64_t columns) {
  using Running = VectorTotal<kCombine, T>;
  const hn::ScalableTag<T> d;
  const int64_t lanes = hn::Lanes(d);
  // The last vector of a row ends with it, and leaves out what the others cover.
  const int64_t body = (columns - 1) / lanes * lanes;
  const auto covered = hn::FirstN(d, body + lanes - columns);
  const auto neutral = hn::Set(d, Neutral<kCombine, T>());
  for (int64_t row = 0; row < rows; ++row) {
    const T* x = in + row * columns;
    Running total(hn::IfThenElse(covered, neutral, hn::LoadU(d, x + columns - lanes)));
    int64_t i = 0;
    for (; i + 4 * lanes <= body; i += 4 * lanes) {
      Running low(hn::LoadU(d, x + i));
      Running high(hn::LoadU(d, x + i + 2 * lanes));
      low.Take(Running(hn::LoadU(d, x + i + lanes)));
      high.Take(Running(hn::LoadU(d, x + i + 3 * lanes)));
      low.Take(high);
      total.Take(low);
    }
    for (; i < body; i += lanes) total.Take(Running(hn::LoadU(d, x + i)));
    out[row] = total.Result();
  }
}

template <typename T>
void Finish(void* out, const void* totals, int64_t columns) {
  for (int64_t i = 0; i < columns; ++i)
    static_cast<T*>(out)[i] = static_cast<T>(static_cast<const Total<T>*>(totals)[i]);
}

template <Combine kCombine, typename T>
struct Reduction {
  static void Rows(void* destination, const void* source, int64_t rows, int64_t columns) {
    T* out = static_cast<T*>(destination);
    const T* in = static_cast<const T*>(source);
    if constexpr (std::is_floating_point_v<T> && kCombine != Combine::kProduct) {
      const bool is_short = static_cast<size_t>(columns) < hn::Lanes(hn::ScalableTag<T>());
      return is_short ? ReduceShortRows<kCombine>(out, in, rows, columns)
                      : ReduceLongRows<kCombine>(out, in, rows, columns);
    }
    for (int64_t row = 0; row < rows; ++row) {
      Total<T> total = Neutral<kCombine, T>();
      for (int64_t i = 0; i < columns; ++i) total = Combined<kCombine, Total<T>>(total, in[row * columns + i]);
      out[row] = static_cast<T>(total);
    }
  }

  template <bool kProducts>
  static HWY_INLINE T Term(const Source* operands, int64_t block, int64_t i) {
    const T first = operands[0].Block<T>(block)[i];
    if constexpr (kProducts) return Multiply(first, operands[1].Block<T>(block)[i]);
    return first;
  }

  // Each block of partials stays in registers while every block that belongs to it goes by.
  template <bool kProducts>
  static void Fold(void* partials, const Source* sources, int64_t count, int64_t width) {
    const Source operands[] = {sources[0], sources[kProducts]};
    const int64_t whole_blocks = count / kBlock;
    const int64_t period = PadToBlock(width) / kBlock;
    for (int64_t first = 0; first < std::min(period, whole_blocks); ++first) {
      T* partial = static_cast<T*>(partials) + first * kBlock;
      if constexpr (std::is_floating_point_v<T> && kCombine == Combine::kSum) {
        SumBlocks<kProducts>(partial, operands, first, whole_blocks, period);
        continue;
      }
      for (int64_t block = first; block < whole_blocks; block += period) {
        TENSORLOOM_INDEPENDENT
        for (int64_t i = 0; i < kBlock; ++i)
          partial[i] = Combined<kCombine>(partial[i], Term<kProducts>(operands, block, i));
      }
    }
    const int32_t rest = count % kBlock;
    if (rest == 0) return;
    T* partial = static_cast<T*>(partials) + whole_blocks % period * kBlock;
    TENSORLOOM_INDEPENDENT
    for (int32_t i = 0; i < kBlock; ++i) {
      const T combined = Combined<kCombine>(partial[i], Term<kProducts>(operands, whole_blocks, i));
      partial[i] = i < rest ? combined : partial[i];
    }
  }

  template <bool kProducts>
  static HWY_INLINE auto Terms(const Source* operands, int64_t block, size_t i) {
    const hn::CappedTag<T, kBlock / 4> d;
    const auto first = hn::LoadU(d, operands[0].Block<T>(block) + i);
    if constexpr (kProducts) return hn::Mul(first, hn::LoadU(d, operands[1].Block<T>(block) + i));
    return first;
  }

  template <bool kProducts>
  static HWY_INLINE void SumBlocks(T* partial, const Source* operands, int64_t first, int64_t end, int64_t period) {
    const hn::CappedTag<T, kBlock / 4> d;
    const size_t lanes = hn::Lanes(d);
    for (size_t i = 0; i < kBlock; i += 4 * lanes) {
      auto a = hn::LoadU(d, partial + i);
      auto b = hn::LoadU(d, partial + i + lanes);
      auto c = hn::LoadU(d, partial + i + 2 * lanes);
      auto e = hn::LoadU(d, partial + i + 3 * lanes);
      for (int64_t block = first; block < end; block += period) {
        a = hn::Add(a, Terms<kProducts>(operands, block, i));
        b = hn::Add(b, Terms<kProducts>(operands, block, i + lanes));
        c = hn::Add(c, Terms<kProducts>(operands, block, i + 2 * lanes));
        e = hn::Add(e, Terms<kProducts>(operands, block, i + 3 * lanes));
      }
      hn::StoreU(a, d, partial + i);
      hn::StoreU(b, d, partial + i + lanes);
      hn::StoreU(c, d, partial + i + 2 * lanes);
      hn::StoreU(e, d, partial + i + 3 * lanes);
    }
  }

  static HWY_NOINLINE void Reset(void* partials, int64_t width, void* totals, int64_t columns) {
    std::fill_n(static_cast<T*>(partials), PadToBlock(width), Neutral<kCombine, T>());
    std::fill_n(static_cast<Total<T>*>(totals), columns, Neutral<kCombine, Total<T>>());
  }

  template <typename Other>
  static HWY_INLINE void Merge(void* destination, const void* others, int64_t columns) {
    auto* totals = static_cast<Total<T>*>(destination);
    TENSORLOOM_INDEPENDENT
    for (int64_t i = 0; i < columns; ++i) {
      totals[i] = Combined<kCombine, Total<T>>(totals[i], static_cast<const Other*>(others)[i]);
    }
  }

  static void Flush(void* partials, int64_t width, void* totals, int64_t columns) {
    for (int64_t i = 0; i + columns <= width; i += columns) Merge<T>(totals, static_cast<T*>(partials) + i, columns);
    Reset(partials, width, totals, 0);
  }

  static Reducer Get() {
    Reducer reducer{Rows, Fold<false>, nullptr, Reset, Flush, Merge<Total<T>>, Finish<T>, sizeof(Total<T>)};
    if constexpr (kCombine == Combine::kSum && std::is_same_v<T, float>) reducer.fold_products = Fold<true>;
    return reducer;
  }
};

template <typename T>
struct Reductions {
  static Reducer Find(Combine combine) {
    if (combine == Combine::kSum) return Reduction<Combine::kSum, T>::Get();
    if (combine == Combine::kProduct) return Reduction<Combine::kProduct, T>::Get();
    if constexpr (std::is_arithmetic_v<T>) {
      return combine == Combine::kMax ? Reduction<Combine::kMax, T>::Get() : Reduction<Combine::kMin, T>::Get();
    }
    return {};
  }
};

}  // namespace

// The rarer lanes are compiled for the baseline alone.
Reducer ChooseReducer(Combine combine, DType lane) {
#if HWY_TARGET == HWY_STATIC_TARGET
  const Reducer real = FindForReal<Reductions>(lane, combine);
  return real.fold ? real : FindForComplex<Reductions>(lane, combine);
#else
  return FindFor<Reductions, float, double, int32_t>(lane, combine);
#endif
}

}  // namespace tensorloom::loop::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensorloom::loop {

HWY_EXPORT(ChooseReducer);
Reducer FindReducer(Combine combine, DType lane) {
  const Reducer best = HWY_DYNAMIC_DISPATCH(ChooseReducer)(combine, lane);
  return best.fold ? best : HWY_STATIC_DISPATCH(ChooseReducer)(combine, lane);
}

}  // namespace tensorloom::loop
#endif
