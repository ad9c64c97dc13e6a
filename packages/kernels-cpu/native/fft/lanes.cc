// Stockham's self-sorting transform, on elements that are a vector of real parts and a vector of imaginary parts.

#include "fft/lanes.h"

#include <algorithm>
#include <array>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "fft/lanes.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/partial_vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensorloom::HWY_NAMESPACE {
namespace {

using fft::Lines;

template <typename T>
struct Element {
  using Tag = hn::ScalableTag<T>;
  static constexpr int64_t kSize = 2 * kLanesOf<T>;

  static HWY_INLINE Element Load(const T* from) { return {hn::Load(Tag(), from), hn::Load(Tag(), from + kSize / 2)}; }
  static HWY_INLINE Element Repeat(std::complex<T> z) { return {hn::Set(Tag(), z.real()), hn::Set(Tag(), z.imag())}; }
  static HWY_INLINE Element LoadPairs(const std::complex<T>* from) {
    Element element;
    hn::LoadInterleaved2(Tag(), reinterpret_cast<const T*>(from), element.re, element.im);
    return element;
  }

  HWY_INLINE void Store(T* to) const {
    hn::Store(re, Tag(), to);
    hn::Store(im, Tag(), to + kSize / 2);
  }
  HWY_INLINE void StorePairs(std::complex<T>* to) const {
    hn::StoreInterleaved2(re, im, Tag(), reinterpret_cast<T*>(to));
  }

  HWY_INLINE Element operator+(Element z) const { return {hn::Add(re, z.re), hn::Add(im, z.im)}; }
  HWY_INLINE Element operator-(Element z) const { return {hn::Sub(re, z.re), hn::Sub(im, z.im)}; }
  HWY_INLINE Element operator*(Element z) const {
    return {hn::NegMulAdd(im, z.im, hn::Mul(re, z.re)), hn::MulAdd(im, z.re, hn::Mul(re, z.im))};
  }
  HWY_INLINE Element Scaled(Vector<T> factor) const { return {hn::Mul(re, factor), hn::Mul(im, factor)}; }
  HWY_INLINE Element PlusScaled(Element z, Vector<T> factor) const {
    return {hn::MulAdd(z.re, factor, re), hn::MulAdd(z.im, factor, im)};
  }
  HWY_INLINE Element PlusI(Element z) const { return {hn::Sub(re, z.im), hn::Add(im, z.re)}; }
  HWY_INLINE Element MinusI(Element z) const { return {hn::Add(re, z.im), hn::Sub(im, z.re)}; }
  HWY_INLINE Element SwappedIf(bool swap) const { return {swap ? im : re, swap ? re : im}; }

  Vector<T> re;
  Vector<T> im;
};

// A transform of `kRadix` elements, in place. `roots` are that length's.
template <int kRadix, typename T>
HWY_INLINE void Butterfly(Element<T>* x, const Element<T>* roots) {
  if constexpr (kRadix == 2) {
    const Element<T> sum = x[0] + x[1];
    x[1] = x[0] - x[1];
    x[0] = sum;
  } else if constexpr (kRadix == 4) {
    const Element<T> sums[] = {x[0] + x[2], x[1] + x[3]};
    const Element<T> differences[] = {x[0] - x[2], x[1] - x[3]};
    x[0] = sums[0] + sums[1];
    x[1] = differences[0].MinusI(differences[1]);
    x[2] = sums[0] - sums[1];
    x[3] = differences[0].PlusI(differences[1]);
  } else if constexpr (kRadix == 8) {
    Element<T> even[] = {x[0], x[2], x[4], x[6]};
    Element<T> odd[] = {x[1], x[3], x[5], x[7]};
    Butterfly<4>(even, roots);
    Butterfly<4>(odd, roots);
    odd[1] = odd[1].MinusI(odd[1]).Scaled(roots[1].re);
    odd[3] = odd[3].MinusI(odd[3]).Scaled(roots[1].re);
    for (int k = 0; k < 2; ++k) {
      x[k] = even[k] + odd[k];
      x[k + 4] = even[k] - odd[k];
      x[k + 2] = even[k + 2].MinusI(odd[k + 2]);
      x[k + 6] = even[k + 2].PlusI(odd[k + 2]);
    }
  } else {
    // Elements j and -j meet the same cosine and opposite sines.
    constexpr int kHalf = kRadix / 2;
    const Element<T> first = x[0];
    Element<T> sums[kHalf + 1];
    Element<T> differences[kHalf + 1];
    for (int j = 1; j <= kHalf; ++j) {
      sums[j] = x[j] + x[kRadix - j];
      differences[j] = x[j] - x[kRadix - j];
      x[0] = x[0] + sums[j];
    }
    for (int k = 1; k <= kHalf; ++k) {
      Element<T> even = first.PlusScaled(sums[1], roots[k].re);
      Element<T> odd = differences[1].Scaled(roots[k].im);
      for (int j = 2; j <= kHalf; ++j) {
        even = even.PlusScaled(sums[j], roots[j * k % kRadix].re);
        odd = odd.PlusScaled(differences[j], roots[j * k % kRadix].im);
      }
      x[k] = even.PlusI(odd);
      x[kRadix - k] = even.MinusI(odd);
    }
  }
}

// Turns `done` interleaved transforms of length `n / done` into `kRadix` times as many shorter ones.
template <int kRadix, typename T>
HWY_NOINLINE void Pass(int64_t n, int64_t done, const std::complex<T>* roots, const T* from, T* to) {
  constexpr int64_t kSize = Element<T>::kSize;
  const int64_t apart = n / kRadix;
  Element<T> own_roots[kRadix];
  for (int k = 0; k < kRadix; ++k) own_roots[k] = Element<T>::Repeat(roots[k * apart]);
  for (int64_t start = 0; start < apart; start += done) {
    Element<T> twiddles[kRadix];
    for (int k = 1; k < kRadix; ++k) twiddles[k] = Element<T>::Repeat(roots[k * start]);
    for (int64_t q = 0; q < done; ++q) {
      Element<T> x[kRadix];
      for (int j = 0; j < kRadix; ++j) x[j] = Element<T>::Load(from + (start + q + j * apart) * kSize);
      Butterfly<kRadix>(x, own_roots);
      for (int k = 0; k < kRadix; ++k) {
        (k == 0 || start == 0 ? x[k] : x[k] * twiddles[k]).Store(to + (kRadix * start + q + k * done) * kSize);
      }
    }
  }
}

// Each round of even and odd lanes rotates the bits of an element's position by one.
template <typename T>
HWY_INLINE void TransposeTile([[maybe_unused]] Vector<T>* tile) {
#if HWY_TARGET != HWY_SCALAR
  constexpr int kLanes = kLanesOf<T>;
  const hn::ScalableTag<T> d;
#pragma GCC unroll 4
  for (int round = 1; round < kLanes; round *= 2) {
    Vector<T> next[kLanes];
    for (int i = 0; i < kLanes / 2; ++i) {
      next[i] = hn::ConcatEven(d, tile[2 * i + 1], tile[2 * i]);
      next[i + kLanes / 2] = hn::ConcatOdd(d, tile[2 * i + 1], tile[2 * i]);
    }
    for (int i = 0; i < kLanes; ++i) tile[i] = next[i];
  }
#endif
}

// Lanes past `count` repeat the last line.
template <typename T>
void LoadLines(int64_t n, int64_t count, Lines<T> in, T* work) {
  constexpr int64_t kLanes = kLanesOf<T>;
  const hn::ScalableTag<T> d;
  if (in.line_stride == 1 && count == kLanes) {
    for (int64_t j = 0; j < n; ++j) {
      Element<T>::LoadPairs(in.data + j * in.step).SwappedIf(in.swapped).Store(work + 2 * j * kLanes);
    }
    return;
  }
  const T* lines[kLanes];
  for (int64_t i = 0; i < kLanes; ++i) lines[i] = reinterpret_cast<T*>(in.From(std::min(i, count - 1)).data);
  int64_t part = 0;
  for (; in.step == 1 && part + kLanes <= 2 * n; part += kLanes) {
    Vector<T> tile[kLanes];
    for (int i = 0; i < kLanes; ++i) tile[i] = hn::LoadU(d, lines[i] + part);
    TransposeTile<T>(tile);
    for (int i = 0; i < kLanes; ++i) hn::Store(tile[i], d, work + ((part + i) ^ in.swapped) * kLanes);
  }
  for (; part < 2 * n; ++part) {
    const int64_t offset = part / 2 * 2 * in.step + part % 2;
    for (int i = 0; i < kLanes; ++i) work[(part ^ in.swapped) * kLanes + i] = lines[i][offset];
  }
}

template <typename T>
void StoreLines(int64_t n, int64_t count, const T* work, T scale, Lines<T> out) {
  constexpr int64_t kLanes = kLanesOf<T>;
  const hn::ScalableTag<T> d;
  const Vector<T> scales = hn::Set(d, scale);
  if (out.line_stride == 1 && count == kLanes) {
    for (int64_t j = 0; j < n; ++j) {
      Element<T>::Load(work + 2 * j * kLanes).Scaled(scales).SwappedIf(out.swapped).StorePairs(out.data + j * out.step);
    }
    return;
  }
  T* first = reinterpret_cast<T*>(out.data);
  int64_t part = 0;
  for (; out.step == 1 && part + kLanes <= 2 * n; part += kLanes) {
    Vector<T> tile[kLanes];
    for (int i = 0; i < kLanes; ++i) tile[i] = hn::Mul(scales, hn::Load(d, work + ((part + i) ^ out.swapped) * kLanes));
    TransposeTile<T>(tile);
    for (int i = 0; i < kLanes; ++i) {
      if (i < count) hn::StoreU(tile[i], d, first + 2 * i * out.line_stride + part);
    }
  }
  for (; part < 2 * n; ++part) {
    T* to = first + part / 2 * 2 * out.step + part % 2;
    for (int i = 0; i < count; ++i) to[2 * i * out.line_stride] = scale * work[(part ^ out.swapped) * kLanes + i];
  }
}

template <typename T, size_t... kIndex>
constexpr auto PassesOf(std::index_sequence<kIndex...>) {
  return std::array{Pass<fft::kRadices[kIndex], T>...};
}

// Transforms `work`. The passes go back and forth, so the two buffers may change places.
template <typename T>
void RunPasses(int64_t n, const std::complex<T>* roots, T*& work, T*& other) {
  static constexpr auto kPasses = PassesOf<T>(std::make_index_sequence<std::size(fft::kRadices)>());
  for (int64_t done = 1, index = 0; done < n; ++index) {
    for (const int radix = fft::kRadices[index]; n / done % radix == 0; done *= radix) {
      kPasses[index](n, done, roots, work, other);
      std::swap(work, other);
    }
  }
}

template <typename T>
void Transform(int64_t n, const std::complex<T>* roots, int64_t count, Lines<T> in, Lines<T> out, T scale, T* work) {
  T* other = work + n * Element<T>::kSize;
  LoadLines(n, count, in, work);
  RunPasses(n, roots, work, other);
  StoreLines(n, count, work, scale, out);
}

template <bool kSwapBefore, bool kSwapAfter, typename T>
void MultiplyElements(std::span<const std::complex<T>> factors, T* work) {
  for (const std::complex<T>& factor : factors) {
    (Element<T>::Load(work).SwappedIf(kSwapBefore) * Element<T>::Repeat(factor)).SwappedIf(kSwapAfter).Store(work);
    work += Element<T>::kSize;
  }
}

template <typename T>
void Convolve(const fft::Convolution<T>& by, int64_t count, Lines<T> in, Lines<T> out, T scale, T* work) {
  const int64_t n = by.chirp.size();
  const int64_t padded = by.filter.size();
  T* other = work + padded * Element<T>::kSize;
  LoadLines(n, count, in, work);
  MultiplyElements<false, false>(by.chirp, work);
  std::fill(work + n * Element<T>::kSize, other, T{0});
  RunPasses(padded, by.roots, work, other);
  MultiplyElements<false, true>(by.filter, work);
  RunPasses(padded, by.roots, work, other);
  MultiplyElements<true, false>(by.chirp, work);
  StoreLines(n, count, work, scale, out);
}

template <typename T>
void MultiplyLine(int64_t n, const std::complex<T>* factors, std::complex<T>* x) {
  int64_t k = 0;
#if HWY_TARGET != HWY_SCALAR
  // The parts stay in pairs, which takes fewer shuffles than parting them.
  const hn::ScalableTag<T> d;
  const Vector<T> signs = hn::OddEven(hn::Set(d, 1), hn::Set(d, -1));
  for (; 2 * k + kLanesOf<T> <= 2 * n; k += kLanesOf<T> / 2) {
    T* parts = reinterpret_cast<T*>(x + k);
    const Vector<T> a = hn::LoadU(d, parts);
    const Vector<T> b = hn::LoadU(d, reinterpret_cast<const T*>(factors + k));
    const Vector<T> crossed = hn::Mul(hn::Reverse2(d, a), hn::Mul(hn::DupOdd(b), signs));
    hn::StoreU(hn::MulAdd(a, hn::DupEven(b), crossed), d, parts);
  }
#endif
  for (; k < n; ++k) x[k] *= factors[k];
}

template <typename T>
void MixMirrored(int64_t n, const std::complex<T>* factors, const std::complex<T>* x, std::complex<T>* out) {
  constexpr int64_t kLanes = kLanesOf<T>;
  const hn::ScalableTag<T> d;
  if (n <= kLanes) {
    for (int64_t k = 1; k < n; ++k) out[k] = std::conj(x[n - k]) + factors[k] * (x[k] - std::conj(x[n - k]));
    return;
  }
  for (int64_t next = 1; next < n; next += kLanes) {
    const int64_t k = std::min(next, n - kLanes);
    const Element<T> far = Element<T>::LoadPairs(x + n - k - kLanes + 1);
    const Element<T> mirror{hn::Reverse(d, far.re), hn::Neg(hn::Reverse(d, far.im))};
    (mirror + Element<T>::LoadPairs(factors + k) * (Element<T>::LoadPairs(x + k) - mirror)).StorePairs(out + k);
  }
}

template <typename T>
constexpr fft::Routines<T> kRoutines{kLanesOf<T>, Transform<T>, Convolve<T>, MultiplyLine<T>, MixMirrored<T>};

void GetFloatRoutines(fft::Routines<float>* routines) { *routines = kRoutines<float>; }
void GetDoubleRoutines(fft::Routines<double>* routines) { *routines = kRoutines<double>; }

}  // namespace
}  // namespace tensorloom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensorloom {
namespace {
HWY_EXPORT(GetFloatRoutines);
HWY_EXPORT(GetDoubleRoutines);
}  // namespace

template <typename T>
fft::Routines<T> fft::ChooseRoutines() {
  Routines<T> routines;
  if constexpr (std::is_same_v<T, float>) {
    HWY_DYNAMIC_DISPATCH(GetFloatRoutines)(&routines);
  } else {
    HWY_DYNAMIC_DISPATCH(GetDoubleRoutines)(&routines);
  }
  return routines;
}

template fft::Routines<float> fft::ChooseRoutines();
template fft::Routines<double> fft::ChooseRoutines();

}  // namespace tensorloom
#endif
