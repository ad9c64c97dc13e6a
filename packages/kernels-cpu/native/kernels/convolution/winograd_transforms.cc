#include "kernels/convolution/winograd_transforms.h"

#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/convolution/winograd_transforms.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/partial_vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensorloom::winograd::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using tensorloom::HWY_NAMESPACE::Clamp;
using tensorloom::HWY_NAMESPACE::ForEachVector;

using Tag = hn::ScalableTag<float>;
using Vector = hn::Vec<Tag>;
constexpr int64_t kLanes = hn::MaxLanes(Tag());

template <size_t kSize>
using Line = std::array<Vector, kSize>;

HWY_INLINE Vector Half(Vector value) { return value * hn::Set(Tag(), 0.5f); }

// Each transform along one axis.
HWY_INLINE Line<4> FromSources(const Line<4>& d) { return {d[0] - d[2], d[1] + d[2], d[2] - d[1], d[3] - d[1]}; }
HWY_INLINE Line<2> ToTargets(const Line<4>& m) { return {m[0] + m[1] + m[2], m[1] - m[2] + m[3]}; }
HWY_INLINE Line<4> FromTargetGradient(const Line<2>& y) { return {y[0], y[0] + y[1], y[0] - y[1], y[1]}; }

HWY_INLINE Line<4> FromFilter(const Line<3>& g) {
  return {g[0], Half(g[0] + g[2] + g[1]), Half(g[0] + g[2] - g[1]), g[2]};
}

HWY_INLINE Line<3> ToFilterGradient(const Line<4>& u) {
  return {u[0] + Half(u[1] + u[2]), Half(u[1] - u[2]), Half(u[1] + u[2]) + u[3]};
}

// Transforms a square along both axes. Everything is loaded before anything is stored.
template <size_t kIn, size_t kOut, Line<kOut> (*kTransform)(const Line<kIn>&), typename Load, typename Store>
HWY_INLINE void TransformSquare(const Load& load, const Store& store) {
  Line<kIn> columns[kOut];
#pragma GCC unroll 4
  for (size_t x = 0; x < kIn; ++x) {
    Line<kIn> column;
#pragma GCC unroll 4
    for (size_t y = 0; y < kIn; ++y) column[y] = load(y, x);
    const Line<kOut> transformed = kTransform(column);
#pragma GCC unroll 4
    for (size_t y = 0; y < kOut; ++y) columns[y][x] = transformed[y];
  }
#pragma GCC unroll 4
  for (size_t y = 0; y < kOut; ++y) {
    const Line<kOut> row = kTransform(columns[y]);
#pragma GCC unroll 4
    for (size_t x = 0; x < kOut; ++x) store(y, x, row[x]);
  }
}

// Calls visit(row, pixel, inside) for each tile, with the offsets of its row in a plane and of its first pixel, and a
// test of whether one of its pixels is in the image.
template <int64_t kSize, typename Visit>
HWY_INLINE void ForEachTile(const TiledImages& tiling, Interval tiles, int64_t columns, const Visit& visit) {
  int64_t across = tiles.begin % tiling.tiles_across;
  int64_t down = tiles.begin / tiling.tiles_across % tiling.tiles_down;
  int64_t image = tiles.begin / tiling.tiles_across / tiling.tiles_down;
  for (int64_t row = 0; row < tiles.size() * columns; row += columns) {
    const int64_t top = 2 * down - tiling.top, left = 2 * across - tiling.left;
    const int64_t pixel = ((image * tiling.height + top) * tiling.width + left) * tiling.channels;
    if (top >= 0 && left >= 0 && top + kSize <= tiling.height && left + kSize <= tiling.width) {
      visit(row, pixel, [](int64_t, int64_t) { return true; });
    } else {
      visit(row, pixel, [&](int64_t y, int64_t x) {
        return top + y >= 0 && top + y < tiling.height && left + x >= 0 && left + x < tiling.width;
      });
    }
    if (++across < tiling.tiles_across) continue;
    across = 0;
    if (++down < tiling.tiles_down) continue;
    down = 0;
    ++image;
  }
}

// Zero times a value is NaN just when the value is not finite.
class FiniteCheck {
 public:
  HWY_INLINE FiniteCheck() : zeros_{hn::Zero(Tag()), hn::Zero(Tag())} {}
  HWY_INLINE void Add(int64_t chain, Vector value) {
    zeros_[chain % 2] = hn::MulAdd(value, hn::Zero(Tag()), zeros_[chain % 2]);
  }
  HWY_INLINE bool Passed() const { return hn::AllTrue(Tag(), hn::Eq(zeros_[0], zeros_[1])); }

 private:
  Line<2> zeros_;
};

template <size_t kSize, Line<4> (*kTransform)(const Line<kSize>&)>
HWY_FLATTEN void ImagesToPlanes(const float* images, const TiledImages& given_tiling, Interval tiles,
                                const Planes& given_planes) {
  const TiledImages tiling = given_tiling;
  const Planes planes = given_planes;
  ForEachTile<kSize>(tiling, tiles, planes.columns, [&](int64_t row, int64_t pixel, auto inside) HWY_ATTR {
    ForEachVector<float>(planes.channels, [&](int64_t at, auto lanes) HWY_ATTR {
      TransformSquare<kSize, 4, kTransform>(
          [&](int64_t y, int64_t x) HWY_ATTR {
            if (!inside(y, x)) return hn::Zero(Tag());
            return lanes.Load(images + (pixel + at + (y * tiling.width + x) * tiling.channels));
          },
          [&](int64_t y, int64_t x, Vector value)
              HWY_ATTR { hn::Store(value, Tag(), planes.data + row + at + (4 * y + x) * planes.stride); });
    });
  });
}

template <bool kFinishes>
HWY_FLATTEN bool PlanesToImages(const Planes& given_planes, const TiledImages& given_tiling, Interval tiles,
                                float* images, const Epilogue<float> epilogue) {
  const TiledImages tiling = given_tiling;
  const Planes planes = given_planes;
  FiniteCheck check;
  const Vector least = hn::Set(Tag(), epilogue.least), most = hn::Set(Tag(), epilogue.most);
  ForEachTile<2>(tiling, tiles, planes.columns, [&](int64_t row, int64_t pixel, auto inside) HWY_ATTR {
    ForEachVector<float>(planes.channels, [&](int64_t at, auto lanes) HWY_ATTR {
      const Vector scale = kFinishes && epilogue.scale ? lanes.Load(epilogue.scale + at) : hn::Set(Tag(), 1);
      const Vector shift = kFinishes && epilogue.shift ? lanes.Load(epilogue.shift + at) : hn::Set(Tag(), -0.0f);
      const float* from = planes.data + row + at;
      TransformSquare<4, 2, ToTargets>([&](int64_t y, int64_t x)
                                           HWY_ATTR { return hn::Load(Tag(), from + (4 * y + x) * planes.stride); },
                                       [&](int64_t y, int64_t x, Vector value) HWY_ATTR {
                                         if (!inside(y, x)) return;
                                         check.Add(x, value);
                                         const int64_t place = pixel + at + (y * tiling.width + x) * tiling.channels;
                                         if constexpr (kFinishes) {
                                           value = hn::MulAdd(value, scale, shift);
                                           if (epilogue.addend != nullptr)
                                             value = value + lanes.Load(epilogue.addend + place);
                                           value = Clamp<float>(value, least, most);
                                         }
                                         lanes.Store(value, images + place);
                                       });
    });
  });
  return check.Passed();
}

bool PlanesToTargets(const Planes& planes, const TiledImages& tiling, Interval tiles, float* images,
                     const Epilogue<float>& epilogue) {
  return (epilogue.empty() ? PlanesToImages<false> : PlanesToImages<true>)(planes, tiling, tiles, images, epilogue);
}

HWY_FLATTEN void FilterToPlanes(const Planes& planes, int64_t rows) {
  const int64_t stride = planes.stride;
  float* const end = planes.data + rows * planes.columns;
  for (float* at = planes.data; at < end; at += kLanes) {
    TransformSquare<3, 4, FromFilter>(
        [&](int64_t y, int64_t x) HWY_ATTR { return hn::Load(Tag(), at + (3 * y + x) * stride); },
        [&](int64_t y, int64_t x, Vector value) HWY_ATTR { hn::Store(value, Tag(), at + (4 * y + x) * stride); });
  }
}

HWY_FLATTEN bool PlanesToFilter(const Planes& planes, int64_t rows, int64_t filter_row, float* filter) {
  FiniteCheck check;
  for (int64_t row = 0; row < rows; ++row) {
    ForEachVector<float>(planes.channels, [&](int64_t at, auto lanes) HWY_ATTR {
      const float* from = planes.data + row * planes.columns + at;
      TransformSquare<4, 3, ToFilterGradient>(
          [&](int64_t y, int64_t x) HWY_ATTR { return hn::Load(Tag(), from + (4 * y + x) * planes.stride); },
          [&](int64_t y, int64_t x, Vector value) HWY_ATTR {
            check.Add(x, value);
            lanes.Store(value, filter + ((3 * y + x) * rows + row) * filter_row + at);
          });
    });
  }
  return check.Passed();
}

Transforms TargetTransforms() {
  return {ImagesToPlanes<4, FromSources>, PlanesToTargets, ImagesToPlanes<2, FromTargetGradient>, FilterToPlanes,
          PlanesToFilter};
}

}  // namespace
}  // namespace tensorloom::winograd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensorloom::winograd {

HWY_EXPORT(TargetTransforms);

Transforms BestTransforms() { return HWY_DYNAMIC_DISPATCH(TargetTransforms)(); }

}  // namespace tensorloom::winograd
#endif
