#include <cstring>
#include <vector>

#include "kernels/closure_kernel.h"
#include "kernels/row_copy.h"

namespace tensorloom {
namespace {

// The result is a matrix of bytes, and each input is a range of its columns.
struct Piece {
  int input;
  Interval columns;
};

void CopyRows(const KernelCall& call, const std::vector<Piece>& pieces, int64_t width, Interval rows) {
  // Each input fills its columns of a band in turn, while the band stays in the first-level cache.
  const int64_t band = CeilDivide(16 << 10, width);
  for (int64_t first = rows.begin; first < rows.end; first += band) {
    const int64_t count = std::min(band, rows.end - first);
    for (const Piece& piece : pieces) {
      const std::byte* from = call.input<std::byte>(piece.input) + first * piece.columns.size();
      std::byte* to = call.output<std::byte>(0) + first * width + piece.columns.begin;
      WithRowBytes(piece.columns.size(), [=](auto bytes) {
        for (int64_t row = 0; row < count; ++row) std::memcpy(to + row * width, from + row * bytes, bytes);
      });
    }
  }
}

void CopyBytes(const KernelCall& call, const std::vector<Piece>& pieces, int64_t width, Interval bytes) {
  ForEachRowIn(bytes, width, [&](int64_t row, Interval columns) {
    for (const Piece& piece : pieces) {
      const int64_t begin = std::max(columns.begin, piece.columns.begin);
      const int64_t end = std::min(columns.end, piece.columns.end);
      if (begin >= end) continue;
      const std::byte* from = call.input<std::byte>(piece.input) + row * piece.columns.size();
      std::memcpy(call.output<std::byte>(0) + row * width + begin, from + (begin - piece.columns.begin), end - begin);
    }
  });
}

std::unique_ptr<Kernel> MakeConcat(const KernelSpec& spec) {
  const Operand& result = spec.outputs[0];
  int64_t rows = 1;
  for (int64_t axis = 0; axis < spec.attrs.Int("axis"); ++axis) rows *= result.shape[axis];
  std::vector<Piece> pieces;
  int64_t width = 0;
  for (int input = 0; input < std::ssize(spec.inputs); ++input) {
    const int64_t bytes = spec.inputs[input].size() / rows * SizeOf(result.dtype);
    if (bytes > 0) pieces.push_back({input, {width, width + bytes}});
    width += bytes;
  }
  return ClosureKernel([=, threads = spec.threads](const KernelCall& call) {
    if (width >= kBytesPerThread) {
      threads.Split(rows * width, kBytesPerThread,
                    [&](int64_t begin, int64_t end, int) { CopyBytes(call, pieces, width, {begin, end}); });
    } else {
      threads.Split(rows, StreamingGrain(width),
                    [&](int64_t begin, int64_t end, int) { CopyRows(call, pieces, width, {begin, end}); });
    }
  });
}

const KernelRegistration kConcat("concat", MakeConcat);

}  // namespace
}  // namespace tensorloom
