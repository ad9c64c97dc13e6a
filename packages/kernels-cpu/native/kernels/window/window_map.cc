#include "kernels/window/window_map.h"

#include <algorithm>
#include <numeric>

namespace tensorloom {

const Patch::Axis& Patch::LineAxis() const {
  constexpr int64_t kLongEnough = 4;
  const Axis* line = &axes.back();
  for (int i = kPixelAxes - 2; i >= 0 && line->count < kLongEnough; --i) {
    if (axes[i].count > line->count) line = &axes[i];
  }
  return *line;
}

WindowMap::WindowMap(int64_t batch) : sources_{batch}, targets_{batch} {
  axes_[0].taps = {{0, 0}};
  axes_[0].runs = {{batch, 0, 0, {0, 1}}};
}

WindowMap WindowMap::FromInputs(const WindowGeometry& geometry) {
  WindowMap map(geometry.batch);
  for (int i = 1; i < kPixelAxes; ++i) {
    const WindowAxis& axis = geometry.axes[i - 1];
    map.sources_[i] = axis.input;
    map.targets_[i] = axis.output;
    map.axes_[i].window = axis.window;
    map.axes_[i].source_step = axis.stride;
    std::vector<Tap> taps;
    for (int64_t tap = 0; tap < axis.window; ++tap) taps.push_back({tap, tap * axis.dilation - axis.pad_before});
    map.axes_[i].AddTargets(0, axis.output, axis.input, taps);
  }
  return map;
}

WindowMap WindowMap::FromOutputs(const WindowGeometry& geometry) {
  WindowMap map(geometry.batch);
  for (int i = 1; i < kPixelAxes; ++i) {
    const WindowAxis& axis = geometry.axes[i - 1];
    map.sources_[i] = axis.output;
    map.targets_[i] = axis.input;
    map.axes_[i].window = axis.window;
    map.axes_[i].target_step = axis.stride;
    // Inputs that are a stride apart meet the same taps.
    for (int64_t phase = 0; phase < std::min(axis.stride, axis.input); ++phase) {
      std::vector<Tap> taps;
      for (int64_t tap = axis.window - 1; tap >= 0; --tap) {
        const int64_t start = phase + axis.pad_before - tap * axis.dilation;
        if (start % axis.stride == 0) taps.push_back({tap, start / axis.stride});
      }
      map.axes_[i].AddTargets(phase, axis.input, axis.output, taps);
    }
  }
  return map;
}

void WindowMap::Axis::AddTargets(int64_t first, int64_t targets, int64_t sources, const std::vector<Tap>& candidates) {
  const int64_t base = taps.size();
  taps.insert(taps.end(), candidates.begin(), candidates.end());
  // As targets advance, the taps that fall inside the source only move towards the front.
  const int64_t end = taps.size();
  Interval inside{end, end};
  for (int64_t i = 0; first + i * target_step < targets; ++i) {
    const int64_t source = i * source_step;
    while (inside.begin > base && source + taps[inside.begin - 1].offset >= 0) --inside.begin;
    while (inside.end > base && source + taps[inside.end - 1].offset >= sources) --inside.end;
    if (i > 0 && runs.back().taps.begin == inside.begin && runs.back().taps.end == inside.end) {
      ++runs.back().count;
    } else {
      runs.push_back({1, first + i * target_step, source, inside});
    }
  }
}

std::vector<WindowMap::Run> WindowMap::Axis::Clip(Interval interval) const {
  std::vector<Run> clipped;
  clipped.reserve(runs.size());
  for (const Run& run : runs) {
    const auto targets_below = [&](int64_t limit) {
      return std::min(run.count, CeilDivide(std::max<int64_t>(limit - run.target, 0), target_step));
    };
    const int64_t skipped = targets_below(interval.begin);
    const int64_t count = targets_below(interval.end) - skipped;
    if (count <= 0) continue;
    clipped.push_back({count, run.target + skipped * target_step, run.source + skipped * source_step, run.taps});
  }
  return clipped;
}

void WindowMap::FillPatch(const std::array<const Run*, kPixelAxes>& runs, Patch& patch) const {
  patch.source = 0;
  patch.target = 0;
  patch.taps.assign(1, {0, 0});
  int64_t source_pixels = 1;
  int64_t target_pixels = 1;
  int64_t window_taps = 1;
  for (int i = kPixelAxes - 1; i >= 0; --i) {
    const Axis& axis = axes_[i];
    const Run& run = *runs[i];
    patch.axes[i] = {run.count, axis.source_step * source_pixels, axis.target_step * target_pixels};
    patch.target += run.target * target_pixels;
    // Repeats the inner axes' taps for each of this one's, last first so that they are read before they change.
    const int64_t inner = patch.taps.size();
    patch.taps.resize(inner * run.taps.size());
    if (!patch.taps.empty()) {
      const Tap* taps = &axis.taps[run.taps.begin];
      patch.source += (run.source + taps[0].offset) * source_pixels;
      for (int64_t t = run.taps.size() - 1; t >= 0; --t) {
        for (int64_t j = 0; j < inner; ++j) {
          patch.taps[t * inner + j] = {patch.taps[j].index + taps[t].index * window_taps,
                                       patch.taps[j].offset + (taps[t].offset - taps[0].offset) * source_pixels};
        }
      }
    }
    source_pixels *= sources_[i];
    target_pixels *= targets_[i];
    window_taps *= axis.window;
  }
}

void WindowMap::ForEachPatch(const Box& box, const std::function<void(const Patch&)>& visit) const {
  std::array<std::vector<Run>, kPixelAxes> runs;
  for (int i = 0; i < kPixelAxes; ++i) runs[i] = axes_[i].Clip(box[i]);
  Patch patch;
  for (const Run& images : runs[0]) {
    for (const Run& planes : runs[1]) {
      for (const Run& rows : runs[2]) {
        for (const Run& columns : runs[3]) {
          FillPatch({&images, &planes, &rows, &columns}, patch);
          visit(patch);
        }
      }
    }
  }
}

BoxGrid::BoxGrid(const std::array<int64_t, kPixelAxes>& sizes, int64_t most_pixels, int64_t multiple)
    : sizes_(sizes), cuts_{1, 1, 1, 1} {
  const int64_t pixels = sizes[0] * sizes[1] * sizes[2] * sizes[3];
  if (pixels == 0) return;
  int64_t room = std::clamp<int64_t>(most_pixels, 1, CeilDivide(pixels, multiple));
  int axis = kPixelAxes - 1;
  for (; axis > 0 && room >= sizes[axis]; --axis) room /= sizes[axis];
  int64_t outer = 1;
  for (int i = 0; i < axis; ++i) outer *= cuts_[i] = sizes[i];
  cuts_[axis] = std::min(sizes[axis], RoundUp(CeilDivide(sizes[axis], room), multiple / std::gcd(multiple, outer)));
}

Box BoxGrid::operator[](int64_t index) const {
  Box box;
  for (int i = kPixelAxes - 1; i >= 0; index /= cuts_[i--]) box[i] = EvenPart(sizes_[i], cuts_[i], index % cuts_[i]);
  return box;
}

}  // namespace tensorloom
