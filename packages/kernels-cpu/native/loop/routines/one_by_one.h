#pragma once

#include <utility>

#include "loop/routines/routine.h"

namespace tensorloom::loop {

template <typename Scalar, typename... Operands, size_t... kIndex>
void RunOneByOne(void* out, const Source* operands, int64_t count, std::index_sequence<kIndex...>) {
  using Result = std::invoke_result_t<Scalar, Operands...>;
  for (uint64_t i = 0; i < static_cast<uint64_t>(count); ++i) {
    static_cast<Result*>(out)[i] = Scalar()(operands[kIndex].template Block<Operands>(i / kBlock)[i % kBlock]...);
  }
}

// Makes a routine of a lambda that is slow or may throw. It never sees the junk that pads a block.
template <typename... Operands, typename Scalar>
Function OneByOne(std::string_view name, Scalar, int cost = 200) {
  const Routine routine = [](void* out, const Source* operands, int64_t count) {
    RunOneByOne<Scalar, Operands...>(out, operands, count, std::index_sequence_for<Operands...>());
  };
  return {name, routine, sizeof...(Operands), DTypeOf<std::invoke_result_t<Scalar, Operands...>>(), cost};
}

}  // namespace tensorloom::loop
