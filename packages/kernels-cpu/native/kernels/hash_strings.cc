// The two hashes that TensorFlow's buckets are defined by: FarmHash's Fingerprint64, and SipHash-2-4.
#include <array>
#include <atomic>
#include <bit>
#include <cstring>
#include <utility>

#include "kernels/closure_kernel.h"

namespace tensorloom {
namespace {

using std::rotl;
using std::rotr;
using Key = std::array<uint64_t, 2>;

template <typename Word = uint64_t>
uint64_t Load(const uint8_t* at) {
  Word word;
  std::memcpy(&word, at, sizeof word);
  return word;
}

constexpr uint64_t k0 = 0xc3a5c85c97cb3127, k1 = 0xb492b66fbe98f273, k2 = 0x9ae16a3b2f90404f;

uint64_t ShiftMix(uint64_t value) { return value ^ (value >> 47); }

uint64_t MixPair(uint64_t u, uint64_t v, uint64_t factor) {
  return ShiftMix((v ^ ShiftMix((u ^ v) * factor)) * factor) * factor;
}

uint64_t FingerprintUpTo16(const uint8_t* text, uint64_t size) {
  const uint64_t factor = k2 + 2 * size;
  if (size >= 8) {
    const uint64_t first = Load(text) + k2, last = Load(text + size - 8);
    return MixPair(rotr(last, 37) * factor + first, (rotr(first, 25) + last) * factor, factor);
  }
  if (size >= 4) return MixPair(size + (Load<uint32_t>(text) << 3), Load<uint32_t>(text + size - 4), factor);
  if (size == 0) return k2;
  const uint64_t front = text[0] + (text[size / 2] << 8), back = size + (text[size - 1] << 2);
  return ShiftMix((front * k2) ^ (back * k0)) * k2;
}

uint64_t FingerprintUpTo64(const uint8_t* text, uint64_t size) {
  const uint64_t factor = k2 + 2 * size;
  const uint8_t* end = text + size;
  const uint64_t a = Load(text) * (size <= 32 ? k1 : k2), b = Load(text + 8), c = Load(end - 8) * factor;
  const uint64_t y = rotr(a + b, 43) + rotr(c, 30) + Load(end - 16) * k2;
  const uint64_t z = MixPair(y, a + rotr(b + k2, 18) + c, factor);
  if (size <= 32) return z;
  const uint64_t e = Load(text + 16) * factor, f = Load(text + 24), g = (y + Load(end - 32)) * factor;
  return MixPair(rotr(e + f, 43) + rotr(g, 30) + (z + Load(end - 24)) * factor, e + rotr(f + a, 18) + g, factor);
}

// Stirs 32 bytes into two words.
Key MixFour(const uint8_t* at, uint64_t first, uint64_t second) {
  const uint64_t start = first + Load(at), sum = start + Load(at + 8) + Load(at + 16), last = Load(at + 24);
  return {sum + last, rotr(second + start + last, 21) + rotr(sum, 44) + start};
}

uint64_t FingerprintOfBlocks(const uint8_t* text, uint64_t size) {
  constexpr uint64_t kSeed = 81, kBlock = 64;
  uint64_t x = kSeed * k2 + Load(text), y = kSeed * k1 + 113, z = ShiftMix(y * k2 + 113) * k2;
  Key v{}, w{};
  const auto take = [&](const uint8_t* block, uint64_t factor, uint64_t weight) {
    x = (rotr(x + y + v[0] + Load(block + 8), 37) * factor) ^ (w[1] * weight);
    y = rotr(y + v[1] + Load(block + 48), 42) * factor + v[0] * weight + Load(block + 40);
    z = rotr(z + w[0], 33) * factor;
    v = MixFour(block, v[1] * factor, x + w[0]);
    w = MixFour(block + 32, z + w[1], y + Load(block + 16));
    std::swap(x, z);
  };
  for (uint64_t at = 0; at + kBlock < size; at += kBlock) take(text + at, k1, 1);
  // The last block ends where the text does, so it may overlap the one before.
  const uint64_t factor = k1 + ((z & 0xff) << 1);
  w[0] += (size - 1) % kBlock;
  v[0] += w[0];
  w[0] += v[0];
  take(text + size - kBlock, factor, 9);
  return MixPair(MixPair(v[0], w[0], factor) + ShiftMix(y) * k0 + z, MixPair(v[1], w[1], factor) + x, factor);
}

uint64_t Fingerprint(const uint8_t* text, uint64_t size, const Key&) {
  if (size <= 16) return FingerprintUpTo16(text, size);
  return size <= 64 ? FingerprintUpTo64(text, size) : FingerprintOfBlocks(text, size);
}

// Fewer than eight bytes as one word. The loads overlap, which spares a loop whose length is hard to predict.
uint64_t LoadTail(const uint8_t* at, uint64_t size) {
  if (size >= 4) return Load<uint32_t>(at) | (Load<uint32_t>(at + size - 4) << (8 * (size - 4)));
  return size == 0 ? 0 : at[0] | (at[size / 2] << (8 * (size / 2))) | (at[size - 1] << (8 * (size - 1)));
}

uint64_t SipHash(const uint8_t* text, uint64_t size, const Key& key) {
  uint64_t a = key[0] ^ 0x736f6d6570736575, b = key[1] ^ 0x646f72616e646f6d;
  uint64_t c = key[0] ^ 0x6c7967656e657261, d = key[1] ^ 0x7465646279746573;
  const auto take = [&](uint64_t word, int rounds) {
    d ^= word;
    for (int round = 0; round < rounds; ++round) {
      a += b;
      c += d;
      b = rotl(b, 13) ^ a;
      d = rotl(d, 16) ^ c;
      a = rotl(a, 32) + d;
      c += b;
      d = rotl(d, 21) ^ a;
      b = rotl(b, 17) ^ c;
      c = rotl(c, 32);
    }
    a ^= word;
  };
  const uint64_t whole = size - size % 8;
  for (uint64_t at = 0; at < whole; at += 8) take(Load(text + at), 2);
  take(LoadTail(text + whole, size % 8) | (size << 56), 2);
  c ^= 0xff;
  take(0, 4);
  return a ^ b ^ c ^ d;
}

// Says whether all the ranges lay inside the bytes.
template <auto Hash>
bool HashRanges(const KernelCall& call, int64_t byte_count, int64_t begin, int64_t end) {
  const uint8_t* bytes = call.input<uint8_t>(0);
  const int32_t *starts = call.input<int32_t>(1), *ends = call.input<int32_t>(2);
  const uint64_t* settings = call.input<uint64_t>(3);
  const uint64_t buckets = settings[0];
  const Key key{settings[1], settings[2]};
  uint64_t* out = call.output<uint64_t>(0);
  for (int64_t i = begin; i < end; ++i) {
    if (starts[i] < 0 || starts[i] > ends[i] || ends[i] > byte_count) return false;
    const uint64_t hash = Hash(bytes + starts[i], ends[i] - starts[i], key);
    out[i] = buckets == 0 ? hash : hash % buckets;
  }
  return true;
}

std::unique_ptr<Kernel> MakeHashStrings(const KernelSpec& spec) {
  constexpr int64_t kBytesPerThread = 1 << 15;
  const int64_t byte_count = spec.inputs[0].size(), count = spec.inputs[1].size();
  const int64_t grain = 1 + kBytesPerThread * count / (byte_count + 8 * count + 1);
  const auto hash = spec.attrs.String("algorithm") == "sipHash" ? HashRanges<SipHash> : HashRanges<Fingerprint>;
  return ClosureKernel([=, threads = spec.threads](const KernelCall& call) {
    std::atomic<bool> inside = true;
    threads.Split(count, grain, [&](int64_t begin, int64_t end, int) {
      if (!hash(call, byte_count, begin, end)) inside = false;
    });
    if (!inside) throw InvalidArgument("each string must lie inside the bytes, got one that does not.");
  });
}

const KernelRegistration kHashStrings("hashStrings", MakeHashStrings);

}  // namespace
}  // namespace tensorloom
