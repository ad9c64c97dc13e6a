// Highway includes this once for each target.
#if defined(TENSORLOOM_LOOP_VECTORIZED_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TENSORLOOM_LOOP_VECTORIZED_INL_H
#undef TENSORLOOM_LOOP_VECTORIZED_INL_H
#else
#define TENSORLOOM_LOOP_VECTORIZED_INL_H
#endif

#include <hwy/highway.h>

#include <utility>

#include "loop/routines/routines.h"
#include "loop/routines/scalars.h"

// Says that no iteration of the next loop reads what another writes, though each may write over its own operand.
#if defined(__clang__)
#pragma clang diagnostic ignored "-Wpass-failed"
#define TENSORLOOM_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define TENSORLOOM_INDEPENDENT _Pragma("GCC ivdep")
#endif

HWY_BEFORE_NAMESPACE();
namespace tensorloom::loop::HWY_NAMESPACE {

template <auto kScalar, typename Signature = decltype(kScalar)>
struct Blockwise;

template <auto kScalar, typename Result, typename... Operands>
struct Blockwise<kScalar, Result (*)(Operands...)> {
  static constexpr int kArity = sizeof...(Operands);
  static constexpr DType kResult = DTypeOf<Result>();

  static HWY_FLATTEN void Run(void* out, const Source* operands, int64_t count) {
    RunBlocks(static_cast<Result*>(out), operands, count, std::index_sequence_for<Operands...>());
  }

  template <size_t... kIndex>
  static HWY_INLINE void RunBlocks(Result* out, const Source* operands, int64_t count, std::index_sequence<kIndex...>) {
    const Source sources[] = {operands[kIndex]...};
    for (int64_t block = 0; block * kBlock < count; ++block) {
      RunBlock(out + block * kBlock, sources[kIndex].template Block<Operands>(block)...);
    }
  }

  static HWY_INLINE void RunBlock(Result* out, const Operands*... operands) {
    TENSORLOOM_INDEPENDENT
    for (int64_t i = 0; i < kBlock; ++i) out[i] = kScalar(operands[i]...);
  }
};

// Makes a routine of a scalar function without branches or calls, which the compiler vectorises for this target.
template <auto kScalar>
constexpr Function Vectorized(std::string_view name, int cost = 1) {
  using Map = Blockwise<kScalar>;
  return {name, Map::Run, Map::kArity, Map::kResult, cost};
}

}  // namespace tensorloom::loop::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
