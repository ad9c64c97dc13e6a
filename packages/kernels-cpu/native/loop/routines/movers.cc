#include <algorithm>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "loop/routines/movers.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "loop/routines/vectorized-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensorloom::loop::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Walks the longer side in its inner loop.
template <typename T>
HWY_INLINE void GatherStrided(T* out, const T* in, const Rectangle& shape) {
  if (shape.rows > shape.columns) {
    for (int64_t column = 0; column < shape.columns; ++column) {
      const T* from = in + column * shape.column_stride;
      for (int64_t row = 0; row < shape.rows; ++row) out[row * shape.pitch + column] = from[row * shape.row_stride];
    }
    return;
  }
  for (int64_t row = 0; row < shape.rows; ++row) {
    const T* from = in + row * shape.row_stride;
    for (int64_t column = 0; column < shape.columns; ++column) {
      out[row * shape.pitch + column] = from[column * shape.column_stride];
    }
  }
}

#if HWY_TARGET != HWY_SCALAR
HWY_INLINE void TransposeFourByFour(uint32_t* out, int64_t pitch, const uint32_t* in, int64_t stride) {
  const hn::Full128<uint32_t> d;
  const auto a = hn::LoadU(d, in);
  const auto b = hn::LoadU(d, in + stride);
  const auto c = hn::LoadU(d, in + 2 * stride);
  const auto e = hn::LoadU(d, in + 3 * stride);
  const auto ac_low = hn::InterleaveLower(d, a, c);
  const auto ac_high = hn::InterleaveUpper(d, a, c);
  const auto be_low = hn::InterleaveLower(d, b, e);
  const auto be_high = hn::InterleaveUpper(d, b, e);
  hn::StoreU(hn::InterleaveLower(d, ac_low, be_low), d, out);
  hn::StoreU(hn::InterleaveUpper(d, ac_low, be_low), d, out + pitch);
  hn::StoreU(hn::InterleaveLower(d, ac_high, be_high), d, out + 2 * pitch);
  hn::StoreU(hn::InterleaveUpper(d, ac_high, be_high), d, out + 3 * pitch);
}

// A hint, which may be given for any address.
HWY_INLINE void PrefetchColumns(const uint32_t* in, const Rectangle& shape, int64_t first) {
  for (int64_t column = first; column < first + 4; ++column) {
    const uintptr_t start = reinterpret_cast<uintptr_t>(in) + 4 * column * shape.column_stride;
    for (int64_t row = 0; row < shape.rows; row += 16)
      __builtin_prefetch(reinterpret_cast<void*>(start + 4 * row), 0, 2);
  }
}

// Both sides are at least 4. The last square of each overlaps the one before it.
void Transpose(uint32_t* out, const uint32_t* in, const Rectangle shape) {
  // The hardware does not foresee the next tile's reads when each is on another page.
  const bool is_scattered = shape.column_stride >= 2048;
  for (int64_t j = 0; j < shape.columns; j += 4) {
    const int64_t column = std::min(j, shape.columns - 4);
    if (is_scattered) PrefetchColumns(in, shape, column + shape.columns);
    for (int64_t i = 0; i < shape.rows; i += 4) {
      const int64_t row = std::min(i, shape.rows - 4);
      TransposeFourByFour(out + row * shape.pitch + column, shape.pitch, in + column * shape.column_stride + row,
                          shape.column_stride);
    }
  }
}
#endif

// Copies rows of `kBytes` to 2 * `kBytes` bytes with two moves that overlap, which costs far less than a call.
template <size_t kBytes, typename T>
HWY_INLINE void CopyShortRows(T* out, const T* in, const Rectangle& shape) {
  const size_t last = shape.columns * sizeof(T) - kBytes;
  for (int64_t row = 0; row < shape.rows; ++row) {
    auto* to = reinterpret_cast<std::byte*>(out + row * shape.pitch);
    const auto* from = reinterpret_cast<const std::byte*>(in + row * shape.row_stride);
    std::memcpy(to, from, kBytes);
    std::memcpy(to + last, from + last, kBytes);
  }
}

template <typename T>
HWY_INLINE void CopyRows(T* out, const T* in, const Rectangle& shape) {
  const size_t bytes = shape.columns * sizeof(T);
  if (bytes < 8) return GatherStrided(out, in, shape);
  if (bytes <= 16) return CopyShortRows<8>(out, in, shape);
  if (bytes <= 32) return CopyShortRows<16>(out, in, shape);
  if (bytes <= 64) return CopyShortRows<32>(out, in, shape);
  if (bytes <= 128) return CopyShortRows<64>(out, in, shape);
  for (int64_t row = 0; row < shape.rows; ++row) {
    std::memcpy(static_cast<void*>(out + row * shape.pitch), in + row * shape.row_stride, bytes);
  }
}

// A stride that the compiler knows lets it vectorise.
template <int kStride, typename T>
HWY_INLINE void GatherRows(T* HWY_RESTRICT out, const T* HWY_RESTRICT in, const Rectangle& shape) {
  for (int64_t row = 0; row < shape.rows; ++row) {
    const T* from = in + row * shape.row_stride;
    for (int64_t column = 0; column < shape.columns; ++column) out[row * shape.pitch + column] = from[column * kStride];
  }
}

template <typename T>
void GatherRectangle(void* destination, const void* source, const Rectangle& rectangle) {
  const Rectangle shape = rectangle;
  T* out = static_cast<T*>(destination);
  const T* in = static_cast<const T*>(source) + shape.offset;
  if (shape.column_stride == 1) return CopyRows(out, in, shape);
  if (shape.columns >= 16) {
    if (shape.column_stride == 0) return GatherRows<0>(out, in, shape);
    if (shape.column_stride == -1) return GatherRows<-1>(out, in, shape);
    if (shape.column_stride == 2) return GatherRows<2>(out, in, shape);
  }
#if HWY_TARGET != HWY_SCALAR
  if constexpr (sizeof(T) == 4) {
    if (shape.row_stride == 1 && shape.rows >= 4 && shape.columns >= 4) return Transpose(out, in, shape);
  }
#endif
  GatherStrided(out, in, shape);
}

template <typename T>
void Spread(void* destination, const void* source, int64_t rows, int64_t columns) {
  constexpr int64_t kLine = 64 / sizeof(T);
  for (int64_t row = 0; row < rows; ++row) {
    const T value = static_cast<const T*>(source)[row];
    T* out = static_cast<T*>(destination) + row * columns;
    for (int64_t column = 0; column < columns; column += kLine) {
      if constexpr (std::is_integral_v<T>) {
        const hn::CappedTag<T, kLine> d;
        for (size_t i = 0; i < kLine; i += hn::Lanes(d)) hn::StoreU(hn::Set(d, value), d, out + column + i);
      } else {
        std::fill_n(out + column, kLine, value);
      }
    }
  }
}

template <typename T>
void Fill(void* out, const void* in) {
  Spread<T>(out, in, 1, kBlock);
}

template <typename T>
Mover MoverOf() {
  return {GatherRectangle<T>, Spread<T>, Fill<T>, Vectorized<Identity<T>>("copy").routine};
}

template <typename T>
struct IndexWriter {
  static void Write(void* out, const void*, const Rectangle& rectangle) {
    const Rectangle shape = rectangle;
    for (int64_t row = 0; row < shape.rows; ++row) {
      T index = Add<T>(shape.offset, Multiply<T>(row, shape.row_stride));
      for (int64_t column = 0; column < shape.columns; ++column, index = Add<T>(index, shape.column_stride)) {
        static_cast<T*>(out)[row * shape.pitch + column] = index;
      }
    }
  }

  static Gather Find() { return Write; }
};

}  // namespace

Mover ChooseMover(size_t element_size) {
  if (element_size == 1) return MoverOf<uint8_t>();
  if (element_size == 2) return MoverOf<uint16_t>();
  if (element_size == 4) return MoverOf<uint32_t>();
  return element_size == 8 ? MoverOf<uint64_t>() : MoverOf<std::complex<double>>();
}

Gather ChooseIndexWriter(DType lane) { return FindFor<IndexWriter, int32_t, int64_t>(lane); }

}  // namespace tensorloom::loop::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensorloom::loop {

HWY_EXPORT(ChooseMover);
Mover FindMover(size_t element_size) { return HWY_DYNAMIC_DISPATCH(ChooseMover)(element_size); }

HWY_EXPORT(ChooseIndexWriter);
Gather FindIndexWriter(DType lane) { return HWY_DYNAMIC_DISPATCH(ChooseIndexWriter)(lane); }

}  // namespace tensorloom::loop
#endif
