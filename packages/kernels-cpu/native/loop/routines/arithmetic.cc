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

// Works on the parts as an array of reals, which the compiler vectorises where it would not `std::complex`.
template <typename Real, void (*kScalar)(const Real* a, const Real* b, Real* out)>
HWY_FLATTEN void RunOnParts(void* out, const Source* operands, int64_t count) {
  for (int64_t block = 0; block * kBlock < count; ++block) {
    const Real* a = reinterpret_cast<const Real*>(operands[0].Block<std::complex<Real>>(block));
    const Real* b = reinterpret_cast<const Real*>(operands[1].Block<std::complex<Real>>(block));
    Real* result = static_cast<Real*>(out) + 2 * block * kBlock;
    TENSORLOOM_INDEPENDENT
    for (int64_t i = 0; i < 2 * kBlock; i += 2) kScalar(a + i, b + i, result + i);
  }
}

template <typename Real, Real (*kScalar)(Real, Real)>
HWY_INLINE void EachPart(const Real* a, const Real* b, Real* out) {
  const Real real = kScalar(a[0], b[0]), imaginary = kScalar(a[1], b[1]);
  out[0] = real;
  out[1] = imaginary;
}

template <typename Real>
HWY_INLINE void MultiplyParts(const Real* a, const Real* b, Real* out) {
  const Real real = a[0] * b[0] - a[1] * b[1], imaginary = a[0] * b[1] + a[1] * b[0];
  out[0] = real;
  out[1] = imaginary;
}

template <typename T>
struct ComplexArithmetic {
  static Function Find(std::string_view name) {
    using Real = typename T::value_type;
    return Named(name, {
                           {"add", RunOnParts<Real, EachPart<Real, Add<Real>>>, 2, DTypeOf<T>(), 2},
                           {"subtract", RunOnParts<Real, EachPart<Real, Subtract<Real>>>, 2, DTypeOf<T>(), 2},
                           {"multiply", RunOnParts<Real, MultiplyParts<Real>>, 2, DTypeOf<T>(), 6},
                       });
  }
};

}  // namespace

Function ChooseArithmetic(std::string_view name, DType lane) {
  const Function real = FindForReal<Arithmetic>(lane, name);
  return real ? real : FindForComplex<ComplexArithmetic>(lane, name);
}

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
