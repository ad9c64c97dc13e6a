#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

namespace tensorloom {

enum class DType : uint8_t {
  kFloat16,
  kBFloat16,
  kFloat32,
  kFloat64,
  kInt8,
  kInt16,
  kInt32,
  kInt64,
  kUInt8,
  kUInt16,
  kUInt32,
  kUInt64,
  kComplex64,
  kComplex128,
  kBool,
};

DType ParseDType(const std::string& name);
const char* NameOf(DType dtype);
size_t SizeOf(DType dtype);

}  // namespace tensorloom
