#pragma once

#include <complex>
#include <cstdint>
#include <string>
#include <type_traits>

#include "runtime/dtype.h"
#include "runtime/status.h"

// Each `With...` function calls `visit.operator()<T>()` with the C++ type of a dtype's elements.
namespace tensorloom {

inline Status UnsupportedDType(DType dtype) {
  return Unimplemented(std::string("the CPU kernel does not take ") + NameOf(dtype) + ".");
}

template <typename Visit>
auto WithFloat(DType dtype, const Visit& visit) {
  if (dtype == DType::kFloat32) return visit.template operator()<float>();
  if (dtype == DType::kFloat64) return visit.template operator()<double>();
  throw UnsupportedDType(dtype);
}

template <typename Visit>
auto WithIndex(DType dtype, const Visit& visit) {
  if (dtype == DType::kInt32) return visit.template operator()<int32_t>();
  if (dtype == DType::kInt64) return visit.template operator()<int64_t>();
  throw UnsupportedDType(dtype);
}

// A bool is a byte that holds 0 or 1.
template <typename Visit>
auto WithOrdered(DType dtype, const Visit& visit) {
  switch (dtype) {
    case DType::kInt8:
      return visit.template operator()<int8_t>();
    case DType::kInt16:
      return visit.template operator()<int16_t>();
    case DType::kInt32:
    case DType::kInt64:
      return WithIndex(dtype, visit);
    case DType::kBool:
    case DType::kUInt8:
      return visit.template operator()<uint8_t>();
    case DType::kUInt16:
      return visit.template operator()<uint16_t>();
    case DType::kUInt32:
      return visit.template operator()<uint32_t>();
    case DType::kUInt64:
      return visit.template operator()<uint64_t>();
    default:
      return WithFloat(dtype, visit);
  }
}

template <typename Visit>
auto WithNumber(DType dtype, const Visit& visit) {
  if (dtype == DType::kComplex64) return visit.template operator()<std::complex<float>>();
  if (dtype == DType::kComplex128) return visit.template operator()<std::complex<double>>();
  return WithOrdered(dtype, visit);
}

template <typename T>
inline constexpr bool kIsComplex = false;
template <typename T>
inline constexpr bool kIsComplex<std::complex<T>> = true;

template <typename T>
constexpr bool IsNan(T value) {
  if constexpr (std::is_floating_point_v<T>) return value != value;
  return false;
}

}  // namespace tensorloom
