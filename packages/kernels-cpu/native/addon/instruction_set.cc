#include "addon/instruction_set.h"

#include <hwy/targets.h>

#ifdef TENSORLOOM_ONEDNN
#include <dnnl.h>
#include <dnnl_debug.h>
#endif

namespace tensorloom {
namespace {

// Highway gives better targets lower bits.
std::string ChooseHighwayTarget(const std::string& cap) {
#if HWY_ARCH_X86
  if (cap == "avx2") hwy::DisableTargets((HWY_AVX2 - 1) & ~HWY_STATIC_TARGET);
#endif
  if (cap == "baseline") hwy::DisableTargets(HWY_STATIC_TARGET - 1);
  const int64_t supported = hwy::SupportedTargets();
  // Asking which are supported resets the choice to one that ignores the cap.
  hwy::GetChosenTarget().Update(supported);
  const int64_t usable = (supported & HWY_TARGETS) | HWY_STATIC_TARGET;
  const std::string name = hwy::TargetName(usable & -usable);
  return name == "AVX3" ? "AVX-512" : name;
}

}  // namespace

InstructionSets ChooseInstructionSets(const std::string& cap) {
  InstructionSets chosen;
  chosen.own = ChooseHighwayTarget(cap);
#ifdef TENSORLOOM_ONEDNN
  if (cap == "avx2") dnnl_set_max_cpu_isa(dnnl_cpu_isa_avx2);
  // The lowest that oneDNN has.
  if (cap == "baseline") dnnl_set_max_cpu_isa(dnnl_cpu_isa_sse41);
  const std::string name = dnnl_cpu_isa2str(dnnl_get_effective_cpu_isa());
  chosen.onednn = name.starts_with("cpu_isa_") ? name.substr(sizeof("cpu_isa_") - 1) : name;
  chosen.bfloat16 = (dnnl_get_effective_cpu_isa() & dnnl_cpu_isa_avx512_core_bf16) == dnnl_cpu_isa_avx512_core_bf16;
  const dnnl_version_t& version = *dnnl_version();
  chosen.onednn_version =
      std::to_string(version.major) + "." + std::to_string(version.minor) + "." + std::to_string(version.patch);
#endif
  return chosen;
}

}  // namespace tensorloom
