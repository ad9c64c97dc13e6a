#include "runtime/plan.h"

#include <algorithm>
#include <chrono>

#include "runtime/denormals.h"
#include "runtime/failure.h"

namespace tensorloom {
namespace {

size_t BytesFrom(const Plan& plan, const Place& place) {
  switch (place.space) {
    case Place::Space::kInput:
      if (place.at < plan.inputs.size()) return plan.inputs[place.at].bytes;
      break;
    case Place::Space::kOutput:
      if (place.at < plan.outputs.size()) return plan.outputs[place.at];
      break;
    case Place::Space::kArena:
      if (place.at <= plan.arena_bytes && place.at % 64 == 0) return plan.arena_bytes - place.at;
      break;
  }
  throw Internal("a place must be an input, an output or an aligned offset in the arena, got one at " +
                 std::to_string(place.at) + ".");
}

void CheckPlace(const Plan& plan, const Place& place) {
  const size_t available = BytesFrom(plan, place);
  if (place.bytes > available) {
    throw Internal("a place must fit in its buffer of " + std::to_string(available) + " bytes, got " +
                   std::to_string(place.bytes) + ".");
  }
}

void CheckStep(const Plan& plan, const Step& step) {
  for (const Place& place : step.inputs) CheckPlace(plan, place);
  for (const Place& place : step.outputs) {
    CheckPlace(plan, place);
    if (place.space == Place::Space::kInput && !plan.inputs[place.at].is_mutable) {
      throw Internal("a step may write only to a mutable input, got input " + std::to_string(place.at) + ".");
    }
  }
}

}  // namespace

Executable::Executable(std::shared_ptr<const Plan> plan, Threads threads)
    : plan_(std::move(plan)), threads_(threads), scratch_offset_((plan_->arena_bytes + 63) / 64 * 64) {
  for (const Step& step : plan_->steps) {
    try {
      CheckStep(*plan_, step);
      kernels_.push_back(step.make_kernel(threads));
    } catch (...) {
      throw CurrentFailure(step.label);
    }
    scratch_bytes_ = std::max(scratch_bytes_, kernels_.back()->ScratchBytes());
    max_operands_ = std::max(max_operands_, step.inputs.size() + step.outputs.size());
  }
}

void Executable::Run(std::byte* const* buffers, PackedForms* const* forms, std::byte* workspace,
                     Cancellation* cancellation, std::span<double> durations) const {
  using Clock = std::chrono::steady_clock;
  const auto locate = [&](const Place& place) -> void* {
    if (place.space == Place::Space::kArena) return workspace + place.at + place.first_byte;
    return buffers[place.at + (place.space == Place::Space::kOutput ? plan_->inputs.size() : 0)] + place.first_byte;
  };
  const auto forms_of = [&](const Place& place) {
    return place.space == Place::Space::kInput ? forms[place.at] : nullptr;
  };
  std::vector<void*> operands(max_operands_);
  std::vector<PackedForms*> operand_forms(max_operands_);
  const FlushDenormals flush;
  for (size_t i = 0; i < kernels_.size(); ++i) {
    const Step& step = plan_->steps[i];
    if (cancellation != nullptr && cancellation->Requested())
      throw Failure{"Cancelled", "the program is exiting.", step.label};
    void** outputs = std::transform(step.inputs.begin(), step.inputs.end(), operands.data(), locate);
    std::transform(step.outputs.begin(), step.outputs.end(), outputs, locate);
    const auto forms_end = std::transform(step.inputs.begin(), step.inputs.end(), operand_forms.begin(), forms_of);
    for (const Place& place : step.outputs) {
      PackedForms* const changed = forms_of(place);
      if (changed == nullptr) continue;
      changed->MarkChanged();
      std::replace<decltype(operand_forms)::iterator, PackedForms*>(operand_forms.begin(), forms_end, changed, nullptr);
    }
    const Clock::time_point start = i < durations.size() ? Clock::now() : Clock::time_point();
    try {
      kernels_[i]->Run({operands.data(), outputs, workspace + scratch_offset_, cancellation, operand_forms.data()});
    } catch (...) {
      throw CurrentFailure(step.label);
    }
    if (i < durations.size()) durations[i] = std::chrono::duration<double, std::milli>(Clock::now() - start).count();
  }
}

}  // namespace tensorloom
