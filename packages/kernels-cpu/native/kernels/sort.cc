#include <algorithm>
#include <bit>
#include <limits>
#include <numeric>

#include "kernels/closure_kernel.h"
#include "kernels/element_types.h"
#include "kernels/extents.h"

namespace tensorloom {
namespace {

template <typename T>
using KeyOf = std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>;

// An unsigned number that sorts as the value does. Both zeros have one key, and every NaN has the greatest.
template <typename T>
KeyOf<T> ToKey(T value) {
  using Key = KeyOf<T>;
  constexpr Key kSign = Key{1} << (8 * sizeof(Key) - 1);
  if constexpr (std::is_floating_point_v<T>) {
    const Key bits = std::bit_cast<Key>(value);
    const Key magnitude = bits & ~kSign;
    return IsNan(value) ? ~Key{0} : bits & kSign ? kSign - magnitude : kSign + magnitude;
  } else {
    return static_cast<Key>(value) - static_cast<Key>(std::numeric_limits<T>::min());
  }
}

// Positions break ties, so any sort of entries is stable.
template <typename Key>
struct Entry {
  Key key;
  int32_t position;

  bool operator<(const Entry& other) const {
    return (key < other.key) | ((key == other.key) & (position < other.position));
  }
};

// Sorts by one byte of the key at a time, lowest first. Returns whichever of the two buffers holds the result.
template <typename Key>
Entry<Key>* RadixSort(Entry<Key>* entries, Entry<Key>* spare, int64_t n) {
  uint32_t counts[sizeof(Key)][256] = {};
  const auto digit = [](const Entry<Key>& entry, size_t place) { return (entry.key >> (8 * place)) & 255; };
  for (int64_t i = 0; i < n; ++i) {
    for (size_t place = 0; place < sizeof(Key); ++place) ++counts[place][digit(entries[i], place)];
  }
  for (size_t place = 0; place < sizeof(Key); ++place) {
    uint32_t* next = counts[place];
    if (next[digit(entries[0], place)] == n) continue;
    std::exclusive_scan(next, next + 256, next, 0u);
    for (int64_t i = 0; i < n; ++i) spare[next[digit(entries[i], place)]++] = entries[i];
    std::swap(entries, spare);
  }
  return entries;
}

template <typename Key>
Entry<Key>* SortEntries(Entry<Key>* entries, Entry<Key>* spare, int64_t n) {
  constexpr int64_t kLeastForRadix = 24 * sizeof(Key);
  if (n >= kLeastForRadix) return RadixSort(entries, spare, n);
  std::sort(entries, entries + n);
  return entries;
}

// Keeps the least `count` entries seen so far in a heap, whose greatest turns most of the row away in one comparison.
template <typename Key, typename KeyAt>
void SelectLeast(const KeyAt& key_at, int32_t n, int32_t count, Entry<Key>* heap) {
  for (int32_t i = 0; i < count; ++i) heap[i] = {key_at(i), i};
  std::make_heap(heap, heap + count);
  for (int32_t i = count; i < n; ++i) {
    const Key key = key_at(i);
    if (key >= heap[0].key) continue;
    std::pop_heap(heap, heap + count);
    heap[count - 1] = {key, i};
    std::push_heap(heap, heap + count);
  }
  std::sort_heap(heap, heap + count);
}

template <typename T>
std::unique_ptr<Kernel> MakeSortOf(const KernelSpec& spec) {
  using Key = KeyOf<T>;
  const int64_t rows = spec.inputs[0].shape[0], n = spec.inputs[0].shape[1], count = spec.attrs.Int("count");
  if (n > std::numeric_limits<int32_t>::max()) {
    throw InvalidArgument("a row must have fewer than 2^31 values, got " + std::to_string(n) + ".");
  }
  const Key flip = spec.attrs.Bool("descending") ? ~Key{0} : 0;
  const bool selects = count <= std::max(n / 64, std::min<int64_t>(n / 4, 8));
  const int64_t entries_per_thread = WholeLines<Entry<Key>>(selects ? count : 2 * n);
  const Threads threads(spec.threads.Parts(rows, StreamingGrain(n * (selects ? 4 : 32))));
  return ClosureKernel(threads.count() * entries_per_thread * sizeof(Entry<Key>), [=](const KernelCall& call) {
    threads.Split(rows, 1, [&](int64_t begin, int64_t end, int part) {
      for (int64_t row = begin; row < end; ++row) {
        const T* values = call.input<T>(0) + row * n;
        const auto key_at = [values, flip](int32_t i) { return ToKey(values[i]) ^ flip; };
        Entry<Key>* entries = reinterpret_cast<Entry<Key>*>(call.scratch) + part * entries_per_thread;
        if (selects) {
          SelectLeast(key_at, n, count, entries);
        } else {
          for (int32_t i = 0; i < n; ++i) entries[i] = {key_at(i), i};
          entries = SortEntries(entries, entries + n, n);
        }
        for (int64_t i = 0; i < count; ++i) {
          call.output<T>(0)[row * count + i] = values[entries[i].position];
          call.output<int32_t>(1)[row * count + i] = entries[i].position;
        }
      }
    });
  });
}

std::unique_ptr<Kernel> MakeSort(const KernelSpec& spec) {
  return WithOrdered(spec.inputs[0].dtype, [&]<typename T>() { return MakeSortOf<T>(spec); });
}

const KernelRegistration kSort("sort", MakeSort);

}  // namespace
}  // namespace tensorloom
