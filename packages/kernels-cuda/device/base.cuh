// What every kernel needs. NVRTC has no standard library, and compiles every function here for the device.
#pragma once

using i8 = signed char;
using i16 = short;
using i32 = int;
using i64 = long long;
using u8 = unsigned char;
using u16 = unsigned short;
using u32 = unsigned;
using u64 = unsigned long long;

// The one parameter of a kernel.
template <int kCount>
struct Arguments {
  i64 words[kCount];
};

// An argument that becomes whatever pointer the function takes.
struct Address {
  i64 word;
  template <typename T>
  operator T*() const {
    return reinterpret_cast<T*>(word);
  }
};

template <typename A, typename B>
constexpr bool kSame = false;
template <typename A>
constexpr bool kSame<A, A> = true;
template <typename T>
constexpr bool kFloating = kSame<T, float> || kSame<T, double>;
template <typename T>
constexpr bool kSigned = kSame<T, i8> || kSame<T, i16> || kSame<T, i32> || kSame<T, i64>;
template <typename T>
constexpr bool kInteger = kSigned<T> || kSame<T, u8> || kSame<T, u16> || kSame<T, u32> || kSame<T, u64>;

template <typename To, typename From>
__forceinline__ To bitCast(From from) {
  To to;
  memcpy(&to, &from, sizeof(To));
  return to;
}

inline float infinity() { return bitCast<float>(0x7f800000u); }
inline float notANumber() { return bitCast<float>(0x7fc00000u); }
constexpr double kPi = 3.14159265358979323846;

template <typename T>
T greatest() {
  if constexpr (kFloating<T>)
    return infinity();
  else
    return T(~0ull >> (64 - 8 * sizeof(T) + kSigned<T>));
}

template <typename T>
T least() {
  if constexpr (kFloating<T>)
    return -infinity();
  else if constexpr (kSigned<T>)
    return T(-greatest<T>() - 1);
  else
    return T(0);
}

// Elements as they lie in memory, where that differs from the lane that computes with them.
struct Half {
  u16 bits;
};
struct BFloat {
  u16 bits;
};
struct Flag {
  u8 byte;
};
struct alignas(16) Bytes16 {
  u64 low, high;
};

#ifdef __CUDA_ARCH__
__forceinline__ float halfToFloat(u16 bits) {
  float value;
  asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
  return value;
}

__forceinline__ u16 floatToHalf(float value) {
  u16 bits;
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value));
  return bits;
}
#endif

__forceinline__ u16 floatToBFloat(float value) {
#if __CUDA_ARCH__ >= 800
  u16 bits;
  asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(bits) : "f"(value));
  return bits;
#else
  const u32 bits = bitCast<u32>(value);
  return value != value ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
#endif
}

template <typename T>
__forceinline__ T widen(T value) {
  return value;
}
__forceinline__ float widen(Half value) { return halfToFloat(value.bits); }
__forceinline__ float widen(BFloat value) { return bitCast<float>(u32(value.bits) << 16); }
__forceinline__ bool widen(Flag value) { return value.byte != 0; }

template <typename Stored>
using Lane = decltype(widen(Stored{}));

template <typename Stored>
__forceinline__ Stored narrow(Lane<Stored> value) {
  if constexpr (kSame<Stored, Half>)
    return {floatToHalf(value)};
  else if constexpr (kSame<Stored, BFloat>)
    return {floatToBFloat(value)};
  else if constexpr (kSame<Stored, Flag>)
    return {u8(value)};
  else
    return value;
}

// An element whose bytes are the first of two words.
template <typename Stored>
__forceinline__ Stored fromWords(i64 low, i64 high = 0) {
  return bitCast<Stored>(Bytes16{u64(low), u64(high)});
}

// Neighbouring elements that move in accesses of up to 16 bytes.
template <typename T, int kLanes>
struct alignas(sizeof(T) * kLanes < 16 ? sizeof(T) * kLanes : 16) Pack {
  T lanes[kLanes];
};

__forceinline__ i64 threadIndex() { return i64(blockIdx.x) * blockDim.x + threadIdx.x; }

template <typename T>
__forceinline__ T shuffleXor(u32 members, T value, int distance) {
  u32 words[(sizeof(T) + 3) / 4] = {};
  memcpy(words, &value, sizeof(T));
#pragma unroll
  for (u32& word : words) word = __shfl_xor_sync(members, word, distance);
  memcpy(&value, words, sizeof(T));
  return value;
}

// Combines the values of `kGroup` neighbouring threads, and gives each the result. A group is a power of two, and one
// that is wider than a warp is the whole block.
template <int kGroup, typename Reduction, typename T>
__forceinline__ T acrossGroup(T value) {
  constexpr int kInWarp = kGroup < 32 ? kGroup : 32;
  const u32 members = (~0u >> (32 - kInWarp)) << (threadIdx.x % 32 / kInWarp * kInWarp);
#pragma unroll
  for (int distance = kInWarp / 2; distance > 0; distance /= 2) {
    value = Reduction::apply(value, shuffleXor(members, value, distance));
  }
  if constexpr (kGroup > 32) {
    __shared__ T ofWarp[kGroup / 32];
    __syncthreads();
    if (threadIdx.x % 32 == 0) ofWarp[threadIdx.x / 32] = value;
    __syncthreads();
    value = ofWarp[0];
#pragma unroll
    for (int warp = 1; warp < kGroup / 32; ++warp) value = Reduction::apply(value, ofWarp[warp]);
  }
  return value;
}

// Sees a block as rows of `kWidth` threads, and combines each column's values into its first thread.
template <int kWidth, int kHeight, typename Reduction, typename T>
__forceinline__ T downBlock(T value) {
  if constexpr (kHeight > 1) {
    __shared__ T values[kWidth * kHeight];
    __syncthreads();
    values[threadIdx.x] = value;
    for (u32 half = kWidth * kHeight / 2; half >= kWidth; half /= 2) {
      __syncthreads();
      if (threadIdx.x < half) values[threadIdx.x] = value = Reduction::apply(value, values[threadIdx.x + half]);
    }
  }
  return value;
}

// The first failure of a run. `site` is 0 while there is none, and the details go into its message.
struct Failure {
  u64 site;
  i64 details[2];
};

// A place in a program that can fail.
struct Site {
  Failure* failure;
  i64 number;

  // True for the one thread whose failure is the run's.
  bool claim() const { return atomicCAS(&failure->site, 0ull, u64(number)) == 0; }

  void describe(i64 first, i64 second) const {
    failure->details[0] = first;
    failure->details[1] = second;
  }

  void fail(i64 first = 0, i64 second = 0) const {
    if (claim()) describe(first, second);
  }
};

__forceinline__ bool hasFailed(const Failure* failure) { return failure->site != 0; }

inline void inheritFailure(const Failure* earlier, Site site) {
  if (hasFailed(earlier)) site.fail();
}
