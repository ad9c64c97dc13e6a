// What CUDA C++ has built in, for a host compiler. It includes nothing, so that a kernel compiles quickly.
#pragma once

#define __global__
#define __launch_bounds__(threads)
#define __forceinline__ inline
#define __noinline__
// Blocks run one after another.
#define __shared__ static

struct Coordinate {
  unsigned x;
};

extern Coordinate threadIdx, blockIdx, blockDim;
void __syncthreads();
unsigned __shfl_xor_sync(unsigned members, unsigned value, int distance);
double normcdfinv(double probability);
double erfinv(double x);
float halfToFloat(unsigned short bits);
unsigned short floatToHalf(float value);

#ifndef STAND_IN_LIBRARY
#define memcpy __builtin_memcpy
#define isinf __builtin_isinf
#define isfinite __builtin_isfinite
#define __popcll __builtin_popcountll

// Threads change only at barriers, so these need no lock.
template <typename T>
T atomicCAS(T* target, T expected, T value) {
  const T old = *target;
  if (old == expected) *target = value;
  return old;
}

template <typename T>
void atomicAdd(T* target, T value) {
  *target += value;
}

// clang-format off
#define UNARY(name) \
  inline float name(float x) { return __builtin_##name##f(x); } \
  inline double name(double x) { return __builtin_##name(x); }
#define BINARY(name) \
  inline float name(float x, float y) { return __builtin_##name##f(x, y); } \
  inline double name(double x, double y) { return __builtin_##name(x, y); }

UNARY(fabs) UNARY(floor) UNARY(ceil) UNARY(rint) UNARY(sqrt) UNARY(exp) UNARY(expm1) UNARY(log) UNARY(log1p)
UNARY(sin) UNARY(cos) UNARY(tan) UNARY(asin) UNARY(acos) UNARY(atan) UNARY(sinh) UNARY(cosh) UNARY(tanh)
UNARY(asinh) UNARY(acosh) UNARY(atanh) UNARY(erf) UNARY(erfc) UNARY(lgamma)
BINARY(pow) BINARY(atan2) BINARY(fmod) BINARY(hypot) BINARY(copysign) BINARY(fmin) BINARY(fmax)
    // clang-format on

    inline float rsqrt(float x) {
  return 1 / sqrt(x);
}
inline double rsqrt(double x) { return 1 / sqrt(x); }
inline float fma(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
inline double fma(double a, double b, double c) { return __builtin_fma(a, b, c); }
inline double ldexp(double x, int exponent) { return __builtin_ldexp(x, exponent); }
inline int ilogb(double x) { return __builtin_ilogb(x); }
#endif
