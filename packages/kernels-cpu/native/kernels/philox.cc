// Philox-4x32-10, from Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as 1, 2, 3" (2011).

#include <algorithm>
#include <cstring>

#include "kernels/closure_kernel.h"
#include "kernels/extents.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/philox.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tensorloom::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Each 64-bit lane works on one counter and holds one of its words in its low half. The high half is ignored.
using Wide = hn::ScalableTag<uint64_t>;
using Words = hn::Vec<Wide>;

HWY_INLINE Words MultiplyLowHalves(Words words, uint32_t factor) {
  const hn::ScalableTag<uint32_t> narrow;
  return hn::MulEven(hn::BitCast(narrow, words), hn::Set(narrow, factor));
}

HWY_INLINE Words Join(Words low, Words high) {
  return hn::Or(hn::And(low, hn::Set(Wide(), 0xffffffff)), hn::ShiftLeft<32>(high));
}

// Writes words [begin, end) of the stream, where `begin` is a multiple of 4.
void Generate(const uint32_t* key, const uint32_t* counter, uint64_t offset, uint64_t stride, int64_t begin,
              int64_t end, uint32_t* stream) {
  constexpr int kRounds = 10;
  constexpr int64_t kWords = 4 * hn::MaxLanes(Wide());
  const Wide d;
  Words keys[kRounds][2];
  for (uint32_t round = 0; round < kRounds; ++round) {
    keys[round][0] = hn::Set(d, key[0] + round * 0x9e3779b9u);
    keys[round][1] = hn::Set(d, key[1] + round * 0xbb67ae85u);
  }
  const Words first_low = hn::Set(d, counter[0] | uint64_t{counter[1]} << 32);
  const Words first_high = hn::Set(d, counter[2] | uint64_t{counter[3]} << 32);
  Words low = hn::Add(hn::Add(first_low, hn::Set(d, offset)), hn::Mul(hn::Iota(d, begin / 4), hn::Set(d, stride)));
  for (int64_t at = begin; at < end; at += kWords, low = hn::Add(low, hn::Set(d, stride * kWords / 4))) {
    // The offset is below 2^63, so the low half has wrapped exactly when it has lost its top bit.
    const Words high = hn::Add(first_high, hn::ShiftRight<63>(hn::AndNot(low, first_low)));
    Words x0 = low, x1 = hn::ShiftRight<32>(low), x2 = high, x3 = hn::ShiftRight<32>(high);
    for (const auto& round_key : keys) {
      const Words product0 = MultiplyLowHalves(x0, 0xd2511f53);
      const Words product2 = MultiplyLowHalves(x2, 0xcd9e8d57);
      x0 = hn::Xor(hn::ShiftRight<32>(product2), hn::Xor(x1, round_key[0]));
      x2 = hn::Xor(hn::ShiftRight<32>(product0), hn::Xor(x3, round_key[1]));
      x1 = product2;
      x3 = product0;
    }
    uint64_t words[kWords / 2];
    hn::StoreInterleaved2(Join(x0, x1), Join(x2, x3), d, words);
    if (at + kWords <= end) {
      std::memcpy(stream + at, words, sizeof(words));
    } else {
      std::memcpy(stream + at, words, (end - at) * sizeof(uint32_t));
    }
  }
}

}  // namespace
}  // namespace tensorloom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensorloom {
namespace {

HWY_EXPORT(Generate);

std::unique_ptr<Kernel> MakePhilox(const KernelSpec& spec) {
  const uint64_t offset = spec.attrs.Int("offset"), stride = spec.attrs.Int("stride");
  return ClosureKernel([=, count = spec.outputs[0].size(), threads = spec.threads](const KernelCall& call) {
    threads.Split(CeilDivide(count, 4), StreamingGrain(4 * sizeof(uint32_t)), [&](int64_t begin, int64_t end, int) {
      const auto generate = HWY_DYNAMIC_DISPATCH(Generate);
      generate(call.input<uint32_t>(0), call.input<uint32_t>(1), offset, stride, 4 * begin, std::min(4 * end, count),
               call.output<uint32_t>(0));
    });
  });
}

const KernelRegistration kPhilox("philox", MakePhilox);

}  // namespace
}  // namespace tensorloom
#endif
