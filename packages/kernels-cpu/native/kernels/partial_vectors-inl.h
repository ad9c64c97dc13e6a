// Loads and stores of the first lanes of a vector, which touch no memory past them. Included once for each target.
#if defined(TENSORLOOM_KERNELS_PARTIAL_VECTORS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef TENSORLOOM_KERNELS_PARTIAL_VECTORS_INL_H_
#undef TENSORLOOM_KERNELS_PARTIAL_VECTORS_INL_H_
#else
#define TENSORLOOM_KERNELS_PARTIAL_VECTORS_INL_H_
#endif

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tensorloom::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <typename T>
using Vector = hn::Vec<hn::ScalableTag<T>>;

template <typename T>
inline constexpr int64_t kLanesOf = hn::MaxLanes(hn::ScalableTag<T>());

// Has the interface of `FirstLanes`, so that one loop body serves whole vectors and the tail.
template <typename T>
struct AllLanes {
  HWY_INLINE explicit AllLanes(int64_t /*count*/ = 0) {}
  HWY_INLINE Vector<T> Load(const T* from) const { return hn::LoadU(hn::ScalableTag<T>(), from); }
  HWY_INLINE void Store(Vector<T> value, T* to) const { hn::StoreU(value, hn::ScalableTag<T>(), to); }
};

// The other lanes load as zero.
template <typename T>
class FirstLanes {
 public:
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
  HWY_INLINE explicit FirstLanes(int64_t count) : mask_(hn::FirstN(Tag(), count)) {}
  HWY_INLINE Vector<T> Load(const T* from) const { return hn::MaskedLoad(mask_, Tag(), from); }
  HWY_INLINE void Store(Vector<T> value, T* to) const { hn::BlendedStore(value, mask_, Tag(), to); }

 private:
  using Tag = hn::ScalableTag<T>;
  hn::Mask<Tag> mask_;
#else
  explicit FirstLanes(int64_t count) : count_(count) {}

  HWY_NOINLINE Vector<T> Load(const T* from) const {
    T lanes[kLanesOf<T>];
    for (int64_t i = 0; i < kLanesOf<T>; ++i) lanes[i] = i < count_ ? from[i] : T{0};
    return AllLanes<T>().Load(lanes);
  }

  HWY_NOINLINE void Store(Vector<T> value, T* to) const {
    T lanes[kLanesOf<T>];
    AllLanes<T>().Store(value, lanes);
    for (int64_t i = 0; i < kLanesOf<T>; ++i) {
      if (i < count_) to[i] = lanes[i];
    }
  }

 private:
  int64_t count_;
#endif
};

// NaN stays, as it does in the scalar functions `maximum` and `minimum`.
template <typename T>
HWY_INLINE Vector<T> Clamp(Vector<T> value, Vector<T> least, Vector<T> most) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
  // These give their second operand if either is NaN.
  return hn::Min(most, hn::Max(least, value));
#else
  return hn::IfThenElse(hn::Gt(value, most), most, hn::IfThenElse(hn::Lt(value, least), least, value));
#endif
}

// Calls body(at, lanes) for each vector of a row of `count` elements.
template <typename T, typename Body>
HWY_INLINE void ForEachVector(int64_t count, const Body& body) {
  int64_t at = 0;
  for (; at + kLanesOf<T> <= count; at += kLanesOf<T>) body(at, AllLanes<T>());
  if (at < count) body(at, FirstLanes<T>(count - at));
}

}  // namespace tensorloom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
