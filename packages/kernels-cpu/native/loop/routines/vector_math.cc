#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "loop/routines/vector_math.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "loop/routines/exponentials-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensorloom::loop::HWY_NAMESPACE {
namespace {

// The coefficients here are weighted least-squares fits of the expressions that their comments name.

HWY_INLINE float Erf(float x) {
  // erf(x) / x in x^2, for x up to 1.
  constexpr std::array kNear = {1.12837911f,    -0.37612626f,     0.112835824f,   -0.0268536918f,
                                0.00518809911f, -0.000800818903f, 7.84725926e-05f};
  // ln(erfc(x)) in x - 1, for x from 1 to 4, where the result is 1.
  constexpr std::array kFar = {-1.84960556f,   -2.63896561f,    -0.84313041f,   -0.0414559878f,
                               0.00981768314f, -0.00177282409f, 0.000171568667f};
  const float magnitude = std::abs(x);
  const float far = magnitude > 4 ? 1 : 1 - ExpInRange(Polynomial(magnitude - 1, kFar));
  const float near = magnitude * Polynomial(x * x, kNear);
  return std::copysign(magnitude >= 1 ? far : near, x);
}

HWY_INLINE float Erfc(float x) {
  // erfc(x) * e^(x^2) / t in t - 1/2, where t = 2 / (2 + x), for x up to 10.
  constexpr std::array kScaled = {0.510791361f, 0.687160969f,  0.558943391f,  0.145742461f,   -0.17203714f,
                                  -0.102936f,   0.0975561067f, 0.0461833775f, -0.0684530661f, 0.0132312179f};
  const float magnitude = std::abs(x);
  const float t = 2 / (2 + magnitude);
  // The exponential would magnify the rounding of x^2, so it is given the exact square of the leading half of x.
  const float leading = std::bit_cast<float>(BitsOf(magnitude) & 0xfffff000);
  const float rest = (leading - magnitude) * (leading + magnitude);
  const float scaled = t * Polynomial(t - 0.5f, kScaled);
  const float corrected =
      MultiplyAdd(scaled * rest, Polynomial(rest, std::array{1.0f, 0.5f, 1 / 6.0f, 1 / 24.0f}), scaled);
  const float result = leading * leading > -Format<float>::kExpLeast ? 0 : corrected * ExpInRange(-leading * leading);
  return x < 0 ? 2 - result : result;
}

// What x^y is, given |x|^y as e^(y ln|x|).
HWY_INLINE float SignedPower(float x, float y, float power) {
  const bool is_integer = std::floor(y) == y;
  const bool is_odd = is_integer & (2 * std::floor(y / 2) != y);
  const float magnitude = (y == 0) | ((std::abs(x) == 1) & ((y == y) | (x == 1))) ? 1 : power;
  const float result = is_odd ? std::copysign(magnitude, x) : magnitude;
  return (x < 0) & (x > -kInfinity<float>)&!is_integer ? kNaN<float> : result;
}

// The exponential magnifies the error of its argument, so that is a double. Three short loops overlap their iterations
// far better than one long one.
void Pow(void* out, const Source* operands, int64_t count) {
  for (int64_t block = 0; block * kBlock < count; ++block) {
    const float* x = operands[0].Block<float>(block);
    const float* y = operands[1].Block<float>(block);
    double logarithm[kBlock];
    float power[kBlock];
    for (int64_t i = 0; i < kBlock; ++i) logarithm[i] = Log<double, 6>(std::abs(x[i]));
    for (int64_t i = 0; i < kBlock; ++i) power[i] = static_cast<float>(Exp<double, 7>(y[i] * logarithm[i]));
    Blockwise<SignedPower>::RunBlock(static_cast<float*>(out) + block * kBlock, x, y, power);
  }
}

template <typename T>
struct Exponentials {
  static Function Find(std::string_view name) {
    constexpr int kCost = 2 * sizeof(T);
    return Named(name, {
                           Vectorized<Exp<T>>("exp", kCost),
                           Vectorized<Expm1<T>>("expm1", kCost),
                           Vectorized<Log<T>>("log", kCost),
                           Vectorized<Log1p<T>>("log1p", kCost),
                           Vectorized<Tanh<T>>("tanh", kCost),
                           Vectorized<Sigmoid<T>>("sigmoid", kCost),
                       });
  }
};

}  // namespace

Function ChooseVectorMath(std::string_view name, DType lane) {
  const Function exponential = FindFor<Exponentials, float, double>(lane, name);
  if (exponential || lane != DType::kFloat32) return exponential;
  return Named(name, {
                         Vectorized<Erf>("erf", 12),
                         Vectorized<Erfc>("erfc", 16),
                         {"pow", Pow, 2, DType::kFloat32, 40},
                     });
}

}  // namespace tensorloom::loop::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensorloom::loop {

HWY_EXPORT(ChooseVectorMath);
Function FindVectorMath(std::string_view name, DType lane) {
  return HWY_DYNAMIC_DISPATCH(ChooseVectorMath)(name, lane);
}

}  // namespace tensorloom::loop
#endif
