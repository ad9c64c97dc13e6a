#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "loop/routines/conversions.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "loop/routines/vectorized-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensorloom::loop::HWY_NAMESPACE {
namespace {

template <typename From, typename To>
HWY_INLINE To Convert(From x) {
  if constexpr (std::is_same_v<To, Flag>) {
    return static_cast<Flag>(x != 0);
  } else if constexpr (std::is_same_v<From, Flag>) {
    return x != Flag{};
  } else if constexpr (std::is_floating_point_v<From> && std::is_integral_v<To>) {
    using Limits = std::numeric_limits<To>;
    // The greatest value may round up as a float, and is then itself out of range.
    const bool too_great = x >= static_cast<From>(Limits::max());
    const From least = static_cast<From>(Limits::min());
    const From in_range = too_great | (x != x) ? 0 : x < least ? least : x;
    return too_great ? Limits::max() : static_cast<To>(in_range);
  } else {
    return static_cast<To>(x);
  }
}

constexpr uint32_t kFloatInfinity = 0x7f800000;

#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
// These targets convert halves in one instruction.
template <typename From, typename To>
void ConvertHalves(void* out, const Source* operands, int64_t count) {
  namespace hn = hwy::HWY_NAMESPACE;
  const hn::Rebind<From, hn::ScalableTag<float>> from;
  const hn::Rebind<To, hn::ScalableTag<float>> to;
  for (int64_t block = 0; block * kBlock < count; ++block) {
    const From* given = operands[0].Block<From>(block);
    To* result = static_cast<To*>(out) + block * kBlock;
    for (size_t i = 0; i < kBlock; i += hn::Lanes(to)) {
      if constexpr (std::is_same_v<To, float>) {
        hn::StoreU(hn::PromoteTo(to, hn::LoadU(from, given + i)), to, result + i);
      } else {
        hn::StoreU(hn::DemoteTo(to, hn::LoadU(from, given + i)), to, result + i);
      }
    }
  }
}

constexpr Function kWidenHalf = {"cast", ConvertHalves<hwy::float16_t, float>, 1, DType::kFloat32};
constexpr Function kNarrowToHalf = {"cast", ConvertHalves<float, hwy::float16_t>, 1, DType::kFloat16};
#else
// The difference between the exponent biases of float32 and float16.
constexpr uint32_t kRebias = (127 - 15) << 23;

HWY_INLINE float WidenHalf(Half half) {
  const uint32_t bits = static_cast<uint32_t>(half);
  const int32_t magnitude = bits & 0x7fff;
  const uint32_t subnormal = std::bit_cast<uint32_t>(static_cast<float>(magnitude) * 0x1p-24f);
  const uint32_t normal = (magnitude << 13) + (magnitude >= 0x7c00 ? 2 * kRebias : kRebias);
  return std::bit_cast<float>((bits & 0x8000) << 16 | (magnitude < 0x400 ? subnormal : normal));
}

HWY_INLINE Half NarrowToHalf(float x) {
  const uint32_t bits = std::bit_cast<uint32_t>(x);
  const uint32_t magnitude = bits & 0x7fffffff;
  // Floats near 0.5 are as far apart as subnormal halves, so the addition does the rounding.
  const uint32_t subnormal = std::bit_cast<uint32_t>(std::abs(x) + 0.5f) - std::bit_cast<uint32_t>(0.5f);
  const uint32_t normal = Minimum<uint32_t>((magnitude - kRebias + 0xfff + (magnitude >> 13 & 1)) >> 13, 0x7c00);
  const uint32_t finite = magnitude < std::bit_cast<uint32_t>(0x1p-14f) ? subnormal : normal;
  return static_cast<Half>((bits >> 16 & 0x8000) | (magnitude > kFloatInfinity ? 0x7e00 : finite));
}

constexpr Function kWidenHalf = Vectorized<WidenHalf>("cast", 4);
constexpr Function kNarrowToHalf = Vectorized<NarrowToHalf>("cast", 6);
#endif

HWY_INLINE float WidenBrainHalf(BrainHalf half) { return std::bit_cast<float>(static_cast<uint32_t>(half) << 16); }

HWY_INLINE BrainHalf NarrowToBrainHalf(float x) {
  const uint32_t bits = std::bit_cast<uint32_t>(x);
  const uint32_t rounded = bits + 0x7fff + (bits >> 16 & 1);
  return static_cast<BrainHalf>(((bits & 0x7fffffff) > kFloatInfinity ? bits | 0x400000 : rounded) >> 16);
}

template <typename From>
struct FromLane {
  template <typename To>
  struct Into {
    static Function Find() { return Vectorized<Convert<From, To>>("cast"); }
  };

  static Function Find(DType to) {
    if (to == LaneOf(to)) return FindForReal<Into>(to);
    return FindFor<Into, int8_t, int16_t, uint8_t, uint16_t, Flag>(to);
  }
};

template <typename From>
struct FromNarrow {
  static Function Find() { return Vectorized<Convert<From, int32_t>>("cast"); }
};

}  // namespace

Function ChooseConversion(DType from, DType to) {
  using Single = std::complex<float>;
  using Double = std::complex<double>;
  if (from == DType::kFloat16) return kWidenHalf;
  if (to == DType::kFloat16) return kNarrowToHalf;
  if (from == DType::kBFloat16) return Vectorized<WidenBrainHalf>("cast");
  if (to == DType::kBFloat16) return Vectorized<NarrowToBrainHalf>("cast", 3);
  if (from == DType::kComplex64) return Vectorized<Convert<Single, Double>>("cast", 4);
  if (from == DType::kComplex128) return Vectorized<Convert<Double, Single>>("cast", 4);
  if (from == LaneOf(from)) return FindForReal<FromLane>(from, to);
  return FindFor<FromNarrow, int8_t, int16_t, uint8_t, uint16_t, Flag>(from);
}

}  // namespace tensorloom::loop::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensorloom::loop {

HWY_EXPORT(ChooseConversion);
Function FindConversion(DType from, DType to) { return HWY_DYNAMIC_DISPATCH(ChooseConversion)(from, to); }

}  // namespace tensorloom::loop
#endif
