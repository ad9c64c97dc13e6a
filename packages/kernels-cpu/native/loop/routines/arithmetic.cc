#include <concepts>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "loop/routines/arithmetic.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "loop/routines/vectorized-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensorloom::loop::HWY_NAMESPACE {
namespace {

template <typename T>
Function FindCommon(std::string_view name) {
  return Named(name, {
                         Vectorized<Negative<T>>("negative"),
                         Vectorized<Magnitude<T>>("abs"),
                         Vectorized<Signum<T>>("sign"),
                         Vectorized<Add<T>>("add"),
                         Vectorized<Subtract<T>>("subtract"),
                         Vectorized<Multiply<T>>("multiply"),
                         Vectorized<Maximum<T>>("maximum"),
                         Vectorized<Minimum<T>>("minimum"),
                         Vectorized<Equal<T>>("equal"),
                         Vectorized<NotEqual<T>>("notEqual"),
                         Vectorized<Less<T>>("less"),
                         Vectorized<LessEqual<T>>("lessEqual"),
                         Vectorized<Select<T>>("select"),
                     });
}

template <std::floating_point T>
Function FindParticular(std::string_view name) {
  return Named(name, {
                         Vectorized<RoundDown<T>>("floor"),
                         Vectorized<RoundUp<T>>("ceil"),
                         Vectorized<RoundToEven<T>>("round"),
                         Vectorized<SquareRoot<T>>("sqrt", 4),
                         Vectorized<ReciprocalSquareRoot<T>>("rsqrt", 7),
                         Vectorized<Divide<T>>("divide", 3),
                         Vectorized<FloorDivide<T>>("floorDivide", 3),
                     });
}

template <std::integral T>
Function FindParticular(std::string_view name) {
  return Named(name, {
                         Vectorized<BitNot<T>>("not"),
                         Vectorized<BitAnd<T>>("and"),
                         Vectorized<BitOr<T>>("or"),
                         Vectorized<BitXor<T>>("xor"),
                         Vectorized<LeftShift<T>>("leftShift"),
                         Vectorized<RightShift<T>>("rightShift"),
                     });
}

template <typename T>
struct Arithmetic {
  static Function Find(std::string_view name) {
    const Function common = FindCommon<T>(name);
    return common ? common : FindParticular<T>(name);
  }
};

}  // namespace

Function ChooseArithmetic(std::string_view name, DType lane) { return FindForReal<Arithmetic>(lane, name); }

}  // namespace tensorloom::loop::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensorloom::loop {

HWY_EXPORT(ChooseArithmetic);
Function FindArithmetic(std::string_view name, DType lane) {
  return HWY_DYNAMIC_DISPATCH(ChooseArithmetic)(name, lane);
}

}  // namespace tensorloom::loop
#endif
