#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "loop/routines/fused.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "loop/routines/vectorized-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensorloom::loop::HWY_NAMESPACE {
namespace {

using Binary = float (*)(float, float);

template <Binary kInner, Binary kOuter>
HWY_INLINE float InnerFirst(float a, float b, float c) {
  return kOuter(kInner(a, b), c);
}

template <Binary kInner, Binary kOuter>
HWY_INLINE float InnerSecond(float a, float b, float c) {
  return kOuter(c, kInner(a, b));
}

template <int32_t (*kCompare)(float, float)>
HWY_INLINE float CompareAndSelect(float a, float b, float when_true, float when_false) {
  return Select(kCompare(a, b), when_true, when_false);
}

template <Binary kInner>
Function FindOuter(std::string_view outer, int position) {
  const Function commutative = Named(outer, {
                                                Vectorized<InnerFirst<kInner, Add<float>>>("add"),
                                                Vectorized<InnerFirst<kInner, Multiply<float>>>("multiply"),
                                            });
  if (commutative) return commutative;
  if (position == 0) {
    return Named(outer, {
                            Vectorized<InnerFirst<kInner, Subtract<float>>>("subtract"),
                            Vectorized<InnerFirst<kInner, Divide<float>>>("divide"),
                            Vectorized<InnerFirst<kInner, Maximum<float>>>("maximum"),
                        });
  }
  return Named(outer, {
                          Vectorized<InnerSecond<kInner, Subtract<float>>>("subtract"),
                          Vectorized<InnerSecond<kInner, Divide<float>>>("divide"),
                      });
}

}  // namespace

Function ChooseFused(std::string_view inner, std::string_view outer, int position) {
  if (inner == "add") return FindOuter<Add<float>>(outer, position);
  if (inner == "subtract") return FindOuter<Subtract<float>>(outer, position);
  if (inner == "multiply") return FindOuter<Multiply<float>>(outer, position);
  if (inner == "divide") return FindOuter<Divide<float>>(outer, position);
  if (outer != "select" || position != 0) return {};
  return Named(inner, {
                          Vectorized<CompareAndSelect<Equal<float>>>("equal"),
                          Vectorized<CompareAndSelect<NotEqual<float>>>("notEqual"),
                          Vectorized<CompareAndSelect<Less<float>>>("less"),
                          Vectorized<CompareAndSelect<LessEqual<float>>>("lessEqual"),
                      });
}

}  // namespace tensorloom::loop::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensorloom::loop {

HWY_EXPORT(ChooseFused);
Function FindFused(std::string_view inner, std::string_view outer, int position) {
  return HWY_DYNAMIC_DISPATCH(ChooseFused)(inner, outer, position);
}

}  // namespace tensorloom::loop
#endif
