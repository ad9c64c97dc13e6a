#include "runtime/dtype.h"

#include <iterator>

#include "runtime/status.h"

namespace tensorloom {
namespace {

struct Facts {
  const char* name;
  size_t size;
};

// In the order of the enum.
constexpr Facts kFacts[] = {
    {"float16", 2}, {"bfloat16", 2}, {"float32", 4},   {"float64", 8},     {"int8", 1},
    {"int16", 2},   {"int32", 4},    {"int64", 8},     {"uint8", 1},       {"uint16", 2},
    {"uint32", 4},  {"uint64", 8},   {"complex64", 8}, {"complex128", 16}, {"bool", 1},
};

}  // namespace

DType ParseDType(const std::string& name) {
  for (size_t i = 0; i < std::size(kFacts); ++i) {
    if (name == kFacts[i].name) return static_cast<DType>(i);
  }
  throw InvalidArgument("a buffer must have a numeric or bool dtype, got " + name + ".");
}

const char* NameOf(DType dtype) { return kFacts[static_cast<size_t>(dtype)].name; }

size_t SizeOf(DType dtype) { return kFacts[static_cast<size_t>(dtype)].size; }

}  // namespace tensorloom
