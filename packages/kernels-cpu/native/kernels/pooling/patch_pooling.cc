#include "kernels/pooling/patch_pooling.h"

#include <cstring>
#include <span>

#include "kernels/element_types.h"
#include "kernels/reductions.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/pooling/patch_pooling.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/partial_vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensorloom::HWY_NAMESPACE {
namespace {

// The taps of a patch, as offsets in elements. With `kCount` above 0 they are that many, and live in registers.
template <int kCount>
class TapOffsets {
 public:
  TapOffsets(const Patch& patch, int64_t channels) : taps_(patch.taps), channels_(channels) {
    for (int i = 0; i < kCount; ++i) fixed_[i] = taps_[i].offset * channels;
  }

  int64_t size() const { return kCount > 0 ? kCount : taps_.size(); }
  int64_t operator[](int64_t i) const { return kCount > 0 ? fixed_[i] : taps_[i].offset * channels_; }

 private:
  std::span<const Tap> taps_;
  int64_t channels_;
  int64_t fixed_[kCount + 1] = {};
};

// Calls body(source, target, lanes, count) with the element offsets of each vector of channels.
template <typename T, typename Body>
HWY_INLINE void ForEachWindow(const Patch& patch, const PoolingOperands& operands, const Body& body) {
  const Patch::Axis& line = patch.LineAxis();
  patch.ForEachLine(line, [&](int64_t source, int64_t target) HWY_ATTR {
    // Local copies, which no store can change.
    const Body local_body = body;
    const int64_t width = operands.range.size();
    const int64_t source_step = line.source_step * operands.channels;
    const int64_t target_step = line.target_step * operands.channels;
    source = source * operands.channels + operands.range.begin;
    target = target * operands.channels + operands.range.begin;
    for (int64_t left = line.count; left > 0; --left, source += source_step, target += target_step) {
      ForEachVector<T>(width, [&](int64_t at, auto lanes) HWY_ATTR {
        local_body(source + at, target + at, lanes, std::min(width - at, kLanesOf<T>));
      });
    }
  });
}

template <typename T>
struct Winners {
  Vector<T> values;
  // Counted in the element type, so a window has at most `kMostTaps`.
  Vector<T> taps;
};

template <typename T, typename Taps, typename Lanes>
HWY_INLINE Winners<T> FindWinners(const T* window, const Taps& taps, Lanes lanes) {
  const hn::ScalableTag<T> d;
  Winners<T> best{lanes.Load(window), hn::Zero(d)};
  for (int64_t tap = 1; tap < taps.size(); ++tap) {
    const Vector<T> value = lanes.Load(window + taps[tap]);
    auto wins = hn::Gt(value, best.values);
    if constexpr (std::is_floating_point_v<T>)
      wins = hn::AndNot(hn::Ge(best.values, value), hn::Eq(best.values, best.values));
    best = {hn::IfThenElse(wins, value, best.values), hn::IfThenElse(wins, hn::Set(d, static_cast<T>(tap)), best.taps)};
  }
  return best;
}

// The winners' values alone. A sum shows whether there may be a NaN, so the maximum need not wait on that question.
template <typename T, typename Taps, typename Lanes>
HWY_INLINE Vector<T> FindMaxima(const T* window, const Taps& taps, Lanes lanes) {
  Vector<T> best = lanes.Load(window), sum = best;
  for (int64_t tap = 1; tap < taps.size(); ++tap) {
    const Vector<T> value = lanes.Load(window + taps[tap]);
    best = hn::Max(value, best);
    sum = hn::Add(sum, value);
  }
  return hn::AllTrue(hn::ScalableTag<T>(), hn::Eq(sum, sum)) ? best : FindWinners(window, taps, lanes).values;
}

template <typename T, typename Lanes>
HWY_INLINE void Deposit(Vector<T> gradient, bool accumulates, Lanes lanes, T* to) {
  lanes.Store(accumulates ? hn::Add(lanes.Load(to), gradient) : gradient, to);
}

template <typename T, Pooling kPooling, int kTaps>
void PoolPatch(const Patch& patch, const PoolingOperands& operands) {
  const TapOffsets<kTaps> taps(patch, operands.channels);
  const T* input = static_cast<const T*>(operands.input);
  const T* gradient = static_cast<const T*>(operands.values);
  T* result = static_cast<T*>(operands.result);
  const bool accumulates = operands.accumulates;
  ForEachWindow<T>(patch, operands, [=](int64_t source, int64_t target, auto lanes, int64_t) HWY_ATTR {
    const hn::ScalableTag<T> d;
    if constexpr (kPooling == Pooling::kAverage) {
      Vector<T> sum = hn::Zero(d);
      for (int64_t tap = 0; tap < taps.size(); ++tap) sum = hn::Add(sum, lanes.Load(input + source + taps[tap]));
      lanes.Store(hn::Div(sum, hn::Set(d, static_cast<T>(taps.size()))), result + target);
    } else if constexpr (kPooling == Pooling::kAverageGradient) {
      const Vector<T> share = hn::Div(lanes.Load(gradient + target), hn::Set(d, static_cast<T>(taps.size())));
      for (int64_t tap = 0; tap < taps.size(); ++tap) Deposit(share, accumulates, lanes, result + source + taps[tap]);
    } else if constexpr (kPooling == Pooling::kMax) {
      const bool empty = taps.size() == 0;
      lanes.Store(empty ? hn::Set(d, Maximum::Identity<T>()) : FindMaxima(input + source, taps, lanes),
                  result + target);
    } else if (taps.size() > 0) {
      const Vector<T> winners = FindWinners(input + source, taps, lanes).taps;
      const Vector<T> whole = lanes.Load(gradient + target);
      for (int64_t tap = 0; tap < taps.size(); ++tap) {
        const Vector<T> share = hn::IfThenElseZero(hn::Eq(winners, hn::Set(d, static_cast<T>(tap))), whole);
        Deposit(share, accumulates, lanes, result + source + taps[tap]);
      }
    }
  });
}

// Four taps, the usual 2 by 2, are so little work that the loop over them would cost as much.
template <typename T, Pooling kPooling>
void Pool(const Patch& patch, const PoolingOperands& operands) {
  if constexpr (std::is_same_v<T, float>) {
    if (patch.taps.size() == 4) return PoolPatch<T, kPooling, 4>(patch, operands);
  }
  PoolPatch<T, kPooling, 0>(patch, operands);
}

template <typename T>
void Select(const Patch& patch, const PoolingOperands& operands) {
  const TapOffsets<0> taps(patch, operands.channels);
  const int64_t bytes = operands.value_bytes;
  ForEachWindow<T>(patch, operands, [&](int64_t source, int64_t target, auto lanes, int64_t count) HWY_ATTR {
    std::byte* to = static_cast<std::byte*>(operands.result) + target * bytes;
    if (taps.size() == 0) {
      std::memset(to, 0, count * bytes);
      return;
    }
    T winners[kLanesOf<T>];
    AllLanes<T>().Store(FindWinners(static_cast<const T*>(operands.input) + source, taps, lanes).taps, winners);
    for (int64_t i = 0; i < count; ++i) {
      const int64_t at = source + taps[static_cast<int64_t>(winners[i])] + i;
      std::memcpy(to + i * bytes, static_cast<const std::byte*>(operands.values) + at * bytes, bytes);
    }
  });
}

template <typename T>
PatchPooler ChooseFor(Pooling pooling, DType dtype) {
  if (pooling == Pooling::kMax) return Pool<T, Pooling::kMax>;
  if (pooling == Pooling::kMaxGradient) return Pool<T, Pooling::kMaxGradient>;
  if (pooling == Pooling::kMaxSelect) return Select<T>;
  if constexpr (std::is_floating_point_v<T>) {
    return pooling == Pooling::kAverage ? Pool<T, Pooling::kAverage> : Pool<T, Pooling::kAverageGradient>;
  }
  throw UnsupportedDType(dtype);
}

PatchPooler Choose(Pooling pooling, DType dtype) {
  if (dtype == DType::kFloat32) return ChooseFor<float>(pooling, dtype);
  if (dtype == DType::kFloat64) return ChooseFor<double>(pooling, dtype);
  if (dtype == DType::kInt32) return ChooseFor<int32_t>(pooling, dtype);
  if (dtype == DType::kInt64) return ChooseFor<int64_t>(pooling, dtype);
  throw UnsupportedDType(dtype);
}

}  // namespace
}  // namespace tensorloom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensorloom {

HWY_EXPORT(Choose);

PatchPooler ChoosePatchPooler(Pooling pooling, DType dtype) { return HWY_DYNAMIC_DISPATCH(Choose)(pooling, dtype); }

}  // namespace tensorloom
#endif
