#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <vector>

#include "kernels/extents.h"
#include "kernels/window/geometry.h"

namespace tensorloom {

// The batch and the three spatial axes.
inline constexpr int kPixelAxes = 4;

using Box = std::array<Interval, kPixelAxes>;

// One position of a window that is not padding: its row-major index there, and its source pixel from the first tap's.
struct Tap {
  int64_t index;
  int64_t offset;
};

// A grid of target pixels that all have the same taps. Offsets and steps count pixels.
struct Patch {
  struct Axis {
    int64_t count;
    int64_t source_step;
    int64_t target_step;
  };

  int64_t source;
  int64_t target;
  std::array<Axis, kPixelAxes> axes;
  std::vector<Tap> taps;

  int64_t pixels() const { return axes[0].count * axes[1].count * axes[2].count * axes[3].count; }

  // Sees the patch as lines along a long axis, the innermost if it will do. Returns that axis.
  const Axis& LineAxis() const;

  // Calls visit(source, target) with the first pixel of each line.
  template <typename Visit>
  void ForEachLine(const Axis& line, const Visit& visit) const {
    std::array<Axis, kPixelAxes - 1> rest;
    for (int i = 0; i + 1 < kPixelAxes; ++i) rest[i] = axes[&axes[i] < &line ? i : i + 1];
    for (int64_t i = 0; i < rest[0].count; ++i) {
      for (int64_t j = 0; j < rest[1].count; ++j) {
        for (int64_t k = 0; k < rest[2].count; ++k) {
          visit(source + i * rest[0].source_step + j * rest[1].source_step + k * rest[2].source_step,
                target + i * rest[0].target_step + j * rest[1].target_step + k * rest[2].target_step);
        }
      }
    }
  }
};

// Which source pixels each target pixel reads. It sorts targets into patches, so that the loops that do the work see no
// padding, stride or dilation, and no image is copied.
class WindowMap {
 public:
  // Targets are outputs, and sources are the inputs in their windows.
  static WindowMap FromInputs(const WindowGeometry& geometry);
  // Targets are inputs, and sources are the outputs whose windows hold them.
  static WindowMap FromOutputs(const WindowGeometry& geometry);

  const std::array<int64_t, kPixelAxes>& targets() const { return targets_; }
  Box Images(Interval images) const { return {images, {0, targets_[1]}, {0, targets_[2]}, {0, targets_[3]}}; }

  // Visits patches that cover the box once. Those that read nothing have no taps.
  void ForEachPatch(const Box& box, const std::function<void(const Patch&)>& visit) const;

 private:
  // Evenly spaced targets along one axis, with the same taps.
  struct Run {
    int64_t count;
    int64_t target;
    int64_t source;
    // A range of the axis's `taps`.
    Interval taps;
  };

  struct Axis {
    int64_t window = 1;
    int64_t source_step = 1;
    int64_t target_step = 1;
    std::vector<Tap> taps;
    std::vector<Run> runs;

    // Adds targets `first + i * target_step`, which read `i * source_step + offset` for offsets in rising order.
    void AddTargets(int64_t first, int64_t targets, int64_t sources, const std::vector<Tap>& candidates);
    std::vector<Run> Clip(Interval interval) const;
  };

  explicit WindowMap(int64_t batch);
  void FillPatch(const std::array<const Run*, kPixelAxes>& runs, Patch& patch) const;

  std::array<int64_t, kPixelAxes> sources_;
  std::array<int64_t, kPixelAxes> targets_;
  std::array<Axis, kPixelAxes> axes_;
};

// Cuts targets into boxes of about equal size, whole along the inner axes.
class BoxGrid {
 public:
  // Boxes hold at most `most_pixels`. Their number is a multiple of `multiple` where the sizes allow.
  BoxGrid(const std::array<int64_t, kPixelAxes>& sizes, int64_t most_pixels, int64_t multiple);

  int64_t count() const { return cuts_[0] * cuts_[1] * cuts_[2] * cuts_[3]; }
  Box operator[](int64_t index) const;

 private:
  std::array<int64_t, kPixelAxes> sizes_;
  std::array<int64_t, kPixelAxes> cuts_;
};

}  // namespace tensorloom
