#pragma once

#include <cstdint>

#include "kernels/extents.h"
#include "kernels/gemm/epilogue.h"

// The transforms of Winograd's F(2x2, 3x3), as in Lavin and Gray, "Fast algorithms for convolutional neural networks"
// (2015). They take a 4 by 4 tile of sources, or a 3 by 3 filter, to 16 planes in which convolution is a product.
namespace tensorloom::winograd {

inline constexpr int kPlanes = 16;

// Images cut into tiles, which are counted in row-major order. Tile (y, x) starts at pixel (2y - top, 2x - left).
struct TiledImages {
  int64_t height;
  int64_t width;
  int64_t channels;
  int64_t top;
  int64_t left;
  int64_t tiles_down;
  int64_t tiles_across;
};

// 16 matrices, `stride` apart, with dense rows of a whole number of vectors. Past the channels, columns are zero.
struct Planes {
  float* data;
  int64_t stride;
  int64_t columns;
  int64_t channels;
};

// A tile is a row of each plane. Image pointers are at the first channel that the planes hold. Those that return a bool
// say whether all that they wrote is finite.
struct Transforms {
  void (*from_sources)(const float* images, const TiledImages& tiling, Interval tiles, const Planes& planes);
  bool (*to_targets)(const Planes& planes, const TiledImages& tiling, Interval tiles, float* images,
                     const Epilogue<float>& epilogue);
  // The transpose of `to_targets`.
  void (*from_target_gradient)(const float* images, const TiledImages& tiling, Interval tiles, const Planes& planes);
  // In place, from a tap in each of the first 9 planes.
  void (*from_filter)(const Planes& planes, int64_t rows);
  // The transpose of `from_filter`, into a filter whose rows are `filter_row` apart.
  bool (*to_filter_gradient)(const Planes& planes, int64_t rows, int64_t filter_row, float* filter);
};

Transforms BestTransforms();

}  // namespace tensorloom::winograd
