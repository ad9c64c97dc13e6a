#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <mutex>
#include <vector>

#include "runtime/block_pool.h"

namespace tensorloom {

// The layouts that kernels have made of one buffer's contents, such as a weight in the microkernel's order. They last
// until the buffer changes, and every plan that reads the buffer shares them.
class PackedForms {
 public:
  struct Key {
    enum class Layout { kPanels, kWinograd, kOneDnn };

    Layout layout;
    const void* first_element;
    std::array<int64_t, 5> description;

    bool operator==(const Key&) const = default;
  };

  explicit PackedForms(BlockPool& pool) : pool_(pool) {}

  // The form, which `fill` makes if need be. Null if it is not worth keeping, or there is no room: that is so the first
  // time, because most buffers are read once.
  const std::byte* Obtain(const Key& key, size_t bytes, const std::function<void(std::byte*)>& fill);

  // No run may be using the buffer during these two.
  void MarkChanged();
  void Clear();

 private:
  enum class State { kUnasked, kAskedOnce, kFilled };

  struct Form {
    Key key;
    State state;
    Block block;
  };

  BlockPool& pool_;
  std::mutex mutex_;
  std::vector<Form> forms_;
};

}  // namespace tensorloom
