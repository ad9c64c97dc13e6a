#include "kernels/sparse_rows.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/sparse_rows.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/partial_vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensorloom::HWY_NAMESPACE {
namespace {

// Sums `kCount` vectors of one row in registers. They lie `from_step` apart in the operand, and `to_step` in the
// result.
template <int kCount, typename T, typename Index, typename Lanes>
HWY_INLINE void SumEntries(const SparseRows<T, Index>& product, int64_t row, const Lanes& lanes, const T* from,
                           int64_t from_step, T* to, int64_t to_step) {
  using Sum = decltype(lanes.Load(from));
  const hn::DFromV<Sum> tag;
  Sum sums[kCount];
  for (Sum& sum : sums) sum = hn::Zero(tag);
  for (int64_t entry = product.splits[row], end = product.splits[row + 1]; entry < end; ++entry) {
    const Sum weight = hn::Set(tag, product.weights[entry]);
    const T* term = from + product.columns[entry] * product.inner;
    for (int i = 0; i < kCount; ++i) sums[i] = hn::MulAdd(weight, lanes.Load(term + i * from_step), sums[i]);
  }
  for (int i = 0; i < kCount; ++i) lanes.Store(sums[i], to + i * to_step);
}

template <typename T, typename Index>
void MultiplyWideRows(const SparseRows<T, Index> product, Interval slices, Interval rows) {
  constexpr int64_t kLanes = kLanesOf<T>;
  const int64_t inner = product.inner;
  for (int64_t slice = slices.begin; slice < slices.end; ++slice) {
    const T* from = product.dense + slice * product.n * inner;
    for (int64_t row = rows.begin; row < rows.end; ++row) {
      T* to = product.result + (slice * product.m + row) * inner;
      int64_t at = 0;
      const auto sum_blocks = [&]<int kCount>() HWY_ATTR {
        for (; at + kCount * kLanes <= inner; at += kCount * kLanes) {
          SumEntries<kCount>(product, row, AllLanes<T>(), from + at, kLanes, to + at, kLanes);
        }
      };
      sum_blocks.template operator()<8>();
      sum_blocks.template operator()<4>();
      sum_blocks.template operator()<2>();
      sum_blocks.template operator()<1>();
      if (at < inner) SumEntries<1>(product, row, FirstLanes<T>(inner - at), from + at, 0, to + at, 0);
    }
  }
}

// Up to four elements, such as the channels of a pixel, in the shortest vector that holds them.
template <typename T, int kWidth>
struct FewLanes {
  using Tag = hn::CappedTag<T, kWidth == 3 ? 4 : kWidth>;
  static constexpr bool kFits = hn::MaxLanes(Tag()) >= kWidth;
  HWY_INLINE hn::Vec<Tag> Load(const T* from) const { return hn::LoadU(Tag(), from); }
  HWY_INLINE void Store(hn::Vec<Tag> value, T* to) const { hn::StoreU(value, Tag(), to); }
};

// Rows of one vector take several slices at a time, which share the work of reading the entries.
template <typename T, typename Index, typename Lanes>
void MultiplyNarrowRows(const SparseRows<T, Index> product, Interval slices, Interval rows, const Lanes& lanes) {
  const int64_t from_step = product.n * product.inner, to_step = product.m * product.inner;
  int64_t slice = slices.begin;
  const auto sum_slices = [&]<int kCount>() HWY_ATTR {
    for (; slice + kCount <= slices.end; slice += kCount) {
      for (int64_t row = rows.begin; row < rows.end; ++row) {
        T* to = product.result + slice * to_step + row * product.inner;
        SumEntries<kCount>(product, row, lanes, product.dense + slice * from_step, from_step, to, to_step);
      }
    }
  };
  sum_slices.template operator()<4>();
  sum_slices.template operator()<1>();
}

template <typename T, typename Index>
void Multiply(const SparseRows<T, Index>& product, Interval slices, Interval rows) {
  if (product.inner == 1) return MultiplyNarrowRows(product, slices, rows, FewLanes<T, 1>());
  if (product.inner >= kLanesOf<T>) return MultiplyWideRows(product, slices, rows);
  if (product.inner == 3 && FewLanes<T, 3>::kFits && slices.size() > 1 && rows.size() > 1) {
    // A fourth lane reads the next pixel and writes over the next, so the last slice and the last row go without it.
    MultiplyNarrowRows(product, {slices.begin, slices.end - 1}, {rows.begin, rows.end - 1}, FewLanes<T, 3>());
    MultiplyNarrowRows(product, {slices.begin, slices.end - 1}, {rows.end - 1, rows.end}, FirstLanes<T>(3));
    slices.begin = slices.end - 1;
  }
  MultiplyNarrowRows(product, slices, rows, FirstLanes<T>(product.inner));
}

}  // namespace

// Highway dispatches to functions that are not templates.
using Erased = void (*)(const void* product, Interval slices, Interval rows);

template <typename T, typename Index>
void MultiplyErased(const void* product, Interval slices, Interval rows) {
  Multiply(*static_cast<const SparseRows<T, Index>*>(product), slices, rows);
}

Erased ChooseSparseRows(bool is_double, bool is_long) {
  if (is_double) return is_long ? MultiplyErased<double, int64_t> : MultiplyErased<double, int32_t>;
  return is_long ? MultiplyErased<float, int64_t> : MultiplyErased<float, int32_t>;
}

}  // namespace tensorloom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensorloom {

HWY_EXPORT(ChooseSparseRows);

template <typename T, typename Index>
void MultiplySparseRows(const SparseRows<T, Index>& product, Interval slices, Interval rows) {
  HWY_DYNAMIC_DISPATCH(ChooseSparseRows)(sizeof(T) == 8, sizeof(Index) == 8)(&product, slices, rows);
}

template void MultiplySparseRows(const SparseRows<float, int32_t>&, Interval, Interval);
template void MultiplySparseRows(const SparseRows<float, int64_t>&, Interval, Interval);
template void MultiplySparseRows(const SparseRows<double, int32_t>&, Interval, Interval);
template void MultiplySparseRows(const SparseRows<double, int64_t>&, Interval, Interval);

}  // namespace tensorloom
#endif
