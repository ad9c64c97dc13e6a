#include "kernels/attention/score_rows.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/attention/score_rows.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/extents.h"
#include "kernels/partial_vectors-inl.h"
#include "loop/routines/exponentials-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensorloom::HWY_NAMESPACE {
namespace {

using Tag = hn::ScalableTag<float>;
constexpr int64_t kLanes = kLanesOf<float>;
constexpr int64_t kLine = WholeLines<float>(1);
constexpr float kInfinity = std::numeric_limits<float>::infinity();
// As MASKED_SCORE in the op's expansion.
constexpr float kMaskedScore = -1e9f;

HWY_INLINE void ReplaceMasked(const ScoreRows& block, int64_t row, float filler, float* HWY_RESTRICT values) {
  if (block.mask == nullptr) return;
  const uint8_t* HWY_RESTRICT mask = block.mask + row * block.mask_row;
  const int64_t columns = block.columns, step = block.mask_column;
  if (step == 1) {
    for (int64_t at = 0; at < columns; ++at) values[at] = mask[at] != 0 ? values[at] : filler;
  } else {
    for (int64_t at = 0; at < columns; ++at) values[at] = mask[at * step] != 0 ? values[at] : filler;
  }
}

HWY_INLINE Vector<float> Within(int64_t reach, int64_t at, Vector<float> values, float filler) {
  if (at + kLanes <= reach) return values;
  return hn::IfThenElse(hn::FirstN(Tag(), std::max<int64_t>(reach - at, 0)), values, hn::Set(Tag(), filler));
}

// Each pass covers all rows before the next starts, so that no row waits for its own reduction.
HWY_FLATTEN void ToWeights(const ScoreRows& given, float* scores) {
  const ScoreRows block = given;
  const int64_t width = RoundUp(block.columns, kLine);
  const auto for_rows = [&](const auto& visit) HWY_ATTR {
    for (int64_t row = 0; row < block.rows; ++row) visit(row, scores + row * block.stride);
  };
  for_rows([&](int64_t row, float* values) HWY_ATTR {
    const int64_t reach = std::min(block.columns, block.first_reach + row);
    for (int64_t at = 0; at < width; at += kLanes) {
      hn::Store(Within(reach, at, hn::Load(Tag(), values + at) * hn::Set(Tag(), block.scale), -kInfinity), Tag(),
                values + at);
    }
    ReplaceMasked(block, row, kMaskedScore, values);
  });
  for_rows([&](int64_t, float* values) HWY_ATTR {
    Vector<float> most = hn::Load(Tag(), values);
    for (int64_t at = kLanes; at < width; at += kLanes) most = hn::Max(most, hn::Load(Tag(), values + at));
    most = hn::MaxOfLanes(Tag(), most);
    for (int64_t at = 0; at < width; at += kLanes) hn::Store(hn::Load(Tag(), values + at) - most, Tag(), values + at);
  });
  for_rows([&](int64_t, float* values) HWY_ATTR {
    for (float* line = values; line < values + width; line += kLine) {
#pragma GCC unroll 1
      for (int64_t at = 0; at < kLine; ++at) line[at] = loop::HWY_NAMESPACE::Exp(line[at]);
    }
  });
  for_rows([&](int64_t, float* values) HWY_ATTR {
    Vector<float> sum = hn::Load(Tag(), values);
    for (int64_t at = kLanes; at < width; at += kLanes) sum = sum + hn::Load(Tag(), values + at);
    const Vector<float> share = hn::Set(Tag(), 1 / hn::GetLane(hn::SumOfLanes(Tag(), sum)));
    for (int64_t at = 0; at < width; at += kLanes) hn::Store(hn::Load(Tag(), values + at) * share, Tag(), values + at);
  });
}

HWY_FLATTEN void PullBack(const ScoreRows& given, const float* all_weights, float* all_gradients) {
  const ScoreRows block = given;
  const int64_t width = RoundUp(block.columns, kLine);
  for (int64_t row = 0; row < block.rows; ++row) {
    const float* weights = all_weights + row * block.stride;
    float* gradients = all_gradients + row * block.stride;
    const auto gradient_at = [&](int64_t at)
                                 HWY_ATTR { return Within(block.columns, at, hn::Load(Tag(), gradients + at), 0); };
    Vector<float> mean = hn::Zero(Tag());
    for (int64_t at = 0; at < width; at += kLanes)
      mean = hn::MulAdd(hn::Load(Tag(), weights + at), gradient_at(at), mean);
    mean = hn::SumOfLanes(Tag(), mean);
    for (int64_t at = 0; at < width; at += kLanes) {
      hn::Store(hn::Load(Tag(), weights + at) * hn::Set(Tag(), block.scale) * (gradient_at(at) - mean), Tag(),
                gradients + at);
    }
    ReplaceMasked(block, row, 0, gradients);
  }
}

}  // namespace
}  // namespace tensorloom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensorloom {

HWY_EXPORT(ToWeights);
HWY_EXPORT(PullBack);

void ScoresToWeights(const ScoreRows& block, float* scores) { HWY_DYNAMIC_DISPATCH(ToWeights)(block, scores); }

void PullBackThroughWeights(const ScoreRows& block, const float* weights, float* gradients) {
  HWY_DYNAMIC_DISPATCH(PullBack)(block, weights, gradients);
}

}  // namespace tensorloom
#endif
