#include "runtime/packed_forms.h"

#include <algorithm>
#include <utility>

#include "runtime/status.h"

namespace tensorloom {
namespace {

// A matrix that is larger than any weight is more likely data, whose second copy could exhaust the memory.
constexpr size_t kMostBytes = size_t{256} << 20;
// Enough for both directions of a few slices.
constexpr size_t kMostForms = 6;

}  // namespace

const std::byte* PackedForms::Obtain(const Key& key, size_t bytes, const std::function<void(std::byte*)>& fill) {
  if (bytes > kMostBytes) return nullptr;
  const std::lock_guard lock(mutex_);
  const auto form = std::ranges::find(forms_, key, &Form::key);
  if (form == forms_.end()) {
    if (forms_.size() < kMostForms) forms_.push_back({key, State::kAskedOnce, {}});
    return nullptr;
  }
  if (form->state == State::kUnasked) {
    form->state = State::kAskedOnce;
    return nullptr;
  }
  if (form->block.data == nullptr) {
    try {
      form->block = pool_.Allocate(bytes);
    } catch (const Status&) {
      return nullptr;
    }
  }
  if (form->state == State::kAskedOnce) fill(form->block.data);
  form->state = State::kFilled;
  return form->block.data;
}

// A block is kept only while each version of the contents fills it, as a recurrent kernel does in training.
void PackedForms::MarkChanged() {
  for (Form& form : forms_) {
    if (form.state != State::kFilled && form.block.data != nullptr) pool_.Free(std::exchange(form.block, {}));
    form.state = State::kUnasked;
  }
}

void PackedForms::Clear() {
  for (const Form& form : forms_) {
    if (form.block.data != nullptr) pool_.Free(form.block);
  }
  forms_.clear();
}

}  // namespace tensorloom
