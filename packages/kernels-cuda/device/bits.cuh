// Random bits and hashes, which must equal the CPU's exactly.
#pragma once
#include "scalar.cuh"

// Philox-4x32-10: Salmon and others, "Parallel random numbers: as easy as 1, 2, 3" (2011).
__forceinline__ void philox(i64 at, const u32* key, const u32* counter, u32* output, i64 count, i64 offset,
                            i64 stride) {
  const u64 start = u64(counter[1]) << 32 | counter[0], low = start + u64(offset) + u64(at) * u64(stride);
  const u64 high = (u64(counter[3]) << 32 | counter[2]) + (low < start);
  Pack<u32, 4> block{{u32(low), u32(low >> 32), u32(high), u32(high >> 32)}};
#pragma unroll
  for (u32 round = 0; round < 10; ++round) {
    const u64 first = 0xD2511F53ull * block.lanes[0], second = 0xCD9E8D57ull * block.lanes[2];
    block = {{u32(second >> 32) ^ block.lanes[1] ^ (key[0] + round * 0x9E3779B9u), u32(second),
              u32(first >> 32) ^ block.lanes[3] ^ (key[1] + round * 0xBB67AE85u), u32(first)}};
  }
  if (4 * at + 4 <= count) {
    reinterpret_cast<Pack<u32, 4>*>(output)[at] = block;
    return;
  }
#pragma unroll
  for (int i = 0; i < 3; ++i) {
    if (4 * at + i < count) output[4 * at + i] = block.lanes[i];
  }
}

// Byte by byte, because a GPU cannot load a word from an odd address.
inline u64 loadBytes(const u8* at, u64 count = 8) {
  u64 word = 0;
  for (u64 i = 0; i < count; ++i) word |= u64(at[i]) << (8 * i);
  return word;
}

inline u64 turnRight(u64 word, int bits) { return word >> bits | word << (64 - bits); }
inline u64 turnLeft(u64 word, int bits) { return turnRight(word, 64 - bits); }

// FarmHash's Fingerprint64.
struct Fingerprint {
  static constexpr u64 k0 = 0xc3a5c85c97cb3127, k1 = 0xb492b66fbe98f273, k2 = 0x9ae16a3b2f90404f;

  static u64 shiftMix(u64 value) { return value ^ value >> 47; }
  static u64 mix(u64 u, u64 v, u64 factor) { return shiftMix((v ^ shiftMix((u ^ v) * factor)) * factor) * factor; }

  static u64 upTo16(const u8* text, u64 size) {
    const u64 factor = k2 + 2 * size;
    if (size >= 8) {
      const u64 first = loadBytes(text) + k2, last = loadBytes(text + size - 8);
      return mix(turnRight(last, 37) * factor + first, (turnRight(first, 25) + last) * factor, factor);
    }
    if (size >= 4) return mix(size + (loadBytes(text, 4) << 3), loadBytes(text + size - 4, 4), factor);
    if (size == 0) return k2;
    return shiftMix((text[0] + (text[size / 2] << 8)) * k2 ^ (size + (text[size - 1] << 2)) * k0) * k2;
  }

  static u64 upTo64(const u8* text, u64 size) {
    const u8* end = text + size;
    const u64 factor = k2 + 2 * size, a = loadBytes(text) * (size <= 32 ? k1 : k2), b = loadBytes(text + 8);
    const u64 c = loadBytes(end - 8) * factor, y = turnRight(a + b, 43) + turnRight(c, 30) + loadBytes(end - 16) * k2;
    const u64 z = mix(y, a + turnRight(b + k2, 18) + c, factor);
    if (size <= 32) return z;
    const u64 e = loadBytes(text + 16) * factor, f = loadBytes(text + 24), g = (y + loadBytes(end - 32)) * factor;
    const u64 h = (z + loadBytes(end - 24)) * factor;
    return mix(turnRight(e + f, 43) + turnRight(g, 30) + h, e + turnRight(f + a, 18) + g, factor);
  }

  static Bytes16 stir(const u8* at, u64 first, u64 second) {
    const u64 start = first + loadBytes(at), sum = start + loadBytes(at + 8) + loadBytes(at + 16);
    const u64 last = loadBytes(at + 24);
    return {sum + last, turnRight(second + start + last, 21) + turnRight(sum, 44) + start};
  }

  static u64 hash(const u8* text, u64 size, const u64*) {
    if (size <= 64) return size <= 16 ? upTo16(text, size) : upTo64(text, size);
    u64 x = 81 * k2 + loadBytes(text), y = 81 * k1 + 113, z = shiftMix(y * k2 + 113) * k2;
    Bytes16 v{}, w{};
    const auto take = [&](const u8* block, u64 factor, u64 weight) {
      const u64 nextZ = turnRight(x + y + v.low + loadBytes(block + 8), 37) * factor ^ w.high * weight;
      y = turnRight(y + v.high + loadBytes(block + 48), 42) * factor + v.low * weight + loadBytes(block + 40);
      x = turnRight(z + w.low, 33) * factor;
      z = nextZ;
      v = stir(block, v.high * factor, z + w.low);
      w = stir(block + 32, x + w.high, y + loadBytes(block + 16));
    };
    for (u64 at = 0; at + 64 < size; at += 64) take(text + at, k1, 1);
    const u64 factor = k1 + ((z & 0xff) << 1);
    w.low += (size - 1) % 64;
    v.low += w.low;
    w.low += v.low;
    take(text + size - 64, factor, 9);
    return mix(mix(v.low, w.low, factor) + shiftMix(y) * k0 + z, mix(v.high, w.high, factor) + x, factor);
  }
};

// SipHash-2-4.
struct SipHash {
  static u64 hash(const u8* text, u64 size, const u64* key) {
    u64 a = key[0] ^ 0x736f6d6570736575, b = key[1] ^ 0x646f72616e646f6d;
    u64 c = key[0] ^ 0x6c7967656e657261, d = key[1] ^ 0x7465646279746573;
    const auto take = [&](u64 word, int rounds) {
      d ^= word;
      for (; rounds > 0; --rounds) {
        a += b;
        c += d;
        b = turnLeft(b, 13) ^ a;
        d = turnLeft(d, 16) ^ c;
        a = turnLeft(a, 32) + d;
        c += b;
        d = turnLeft(d, 21) ^ a;
        b = turnLeft(b, 17) ^ c;
        c = turnLeft(c, 32);
      }
      a ^= word;
    };
    for (u64 at = 0; at + 8 <= size; at += 8) take(loadBytes(text + at), 2);
    take(loadBytes(text + size / 8 * 8, size % 8) | size << 56, 2);
    c ^= 0xff;
    take(0, 4);
    return a ^ b ^ c ^ d;
  }
};

template <typename Algorithm>
void hashStrings(i64 at, const u8* bytes, const i32* starts, const i32* ends, const u64* settings, u64* output,
                 i64 size, Site site) {
  if (starts[at] < 0 || starts[at] > ends[at] || ends[at] > size) return site.fail();
  const u64 hash = Algorithm::hash(bytes + starts[at], ends[at] - starts[at], settings + 1);
  output[at] = settings[0] == 0 ? hash : hash % settings[0];
}
