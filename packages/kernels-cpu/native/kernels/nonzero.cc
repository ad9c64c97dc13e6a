#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>
#include <string>
#include <vector>

#include "kernels/closure_kernel.h"
#include "kernels/extents.h"

namespace tensorloom {
namespace {

constexpr int64_t kWordBits = 64;

// Bit i tells whether flag i of 64 is set.
uint64_t PackFlags(const uint8_t* flags) {
  static_assert(std::endian::native == std::endian::little);
  constexpr uint64_t kLowSeven = 0x7f7f7f7f7f7f7f7f;
  uint64_t word = 0;
  for (int group = 0; group < 8; ++group) {
    uint64_t bytes;
    std::memcpy(&bytes, flags + 8 * group, 8);
    const uint64_t tops = (((bytes & kLowSeven) + kLowSeven) | bytes) & ~kLowSeven;
    // The product brings the top bit of each byte into the last byte.
    word |= (tops * 0x0002040810204081) >> 56 << (8 * group);
  }
  return word;
}

// Packs some of the words of a mask, and counts their ones.
int64_t Pack(const uint8_t* mask, int64_t size, Interval part, uint64_t* words) {
  int64_t ones = 0;
  for (int64_t word = part.begin; word < part.end; ++word) {
    const int64_t at = word * kWordBits;
    if (at + kWordBits <= size) {
      words[word] = PackFlags(mask + at);
    } else {
      uint8_t tail[kWordBits] = {};
      std::memcpy(tail, mask + at, size - at);
      words[word] = PackFlags(tail);
    }
    ones += std::popcount(words[word]);
  }
  return ones;
}

template <typename Rank>
void WriteCoordinates(const uint64_t* words, Interval part, const Dims& shape, Rank rank, int64_t* __restrict out) {
  const int64_t width = shape.back();
  // The coordinates of the row that starts at `row_start`.
  Dims row(rank);
  int64_t row_start = 0;
  const auto move_to = [&](int64_t position) {
    int64_t carry = position - row_start < 2 * width ? 1 : (position - row_start) / width;
    row_start += carry * width;
    for (int64_t axis = rank - 2; axis >= 0 && (row[axis] += carry) >= shape[axis]; --axis) {
      carry = row[axis] / shape[axis];
      row[axis] %= shape[axis];
    }
  };
  for (int64_t word = part.begin; word < part.end; ++word) {
    for (uint64_t bits = words[word]; bits != 0; bits &= bits - 1, out += rank) {
      const int64_t position = word * kWordBits + std::countr_zero(bits);
      if (position - row_start >= width) move_to(position);
      for (int64_t axis = 0; axis < rank - 1; ++axis) out[axis] = row[axis];
      out[rank - 1] = position - row_start;
    }
  }
}

std::unique_ptr<Kernel> MakeNonzero(const KernelSpec& spec) {
  const Dims shape = spec.inputs[0].shape;
  const int64_t size = spec.inputs[0].size(), count = spec.outputs[0].shape[0], rank = shape.size();
  const int64_t word_count = CeilDivide(size, kWordBits);
  const Threads threads(spec.threads.Parts(size + 8 * rank * count, kBytesPerThread));
  return ClosureKernel(word_count * sizeof(uint64_t), [=](const KernelCall& call) {
    uint64_t* words = reinterpret_cast<uint64_t*>(call.scratch);
    std::vector<int64_t> firsts(threads.count() + 1);
    threads.Split(word_count, 1, [&](int64_t begin, int64_t end, int part) {
      firsts[part + 1] = Pack(call.input<uint8_t>(0), size, {begin, end}, words);
    });
    std::partial_sum(firsts.begin(), firsts.end(), firsts.begin());
    if (firsts.back() != count) {
      throw InvalidArgument("the mask must have " + std::to_string(count) + " true elements, got " +
                            std::to_string(firsts.back()) + ".");
    }
    if (rank == 0) return;
    threads.Split(word_count, 1, [&](int64_t begin, int64_t end, int part) {
      int64_t* out = call.output<int64_t>(0) + firsts[part] * rank;
      if (rank == 1) return WriteCoordinates(words, {begin, end}, shape, std::integral_constant<int64_t, 1>(), out);
      if (rank == 2) return WriteCoordinates(words, {begin, end}, shape, std::integral_constant<int64_t, 2>(), out);
      WriteCoordinates(words, {begin, end}, shape, rank, out);
    });
  });
}

const KernelRegistration kNonzero("nonzero", MakeNonzero);

}  // namespace
}  // namespace tensorloom
