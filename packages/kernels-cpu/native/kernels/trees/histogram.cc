#include "kernels/trees/histogram.h"

#include <algorithm>

#include "kernels/trees/tree.h"

namespace tensorloom::trees {
namespace {

// A gradient, a hessian and a count, which one instruction adds.
using Packed = float __attribute__((vector_size(16)));

// The bins of so many features fit the first-level cache.
constexpr size_t kGroup = 6;
// So many rows stay in the second level from group to group, and sum well enough in float32.
constexpr size_t kChunk = 4096;
constexpr size_t kPrefetchDistance = 16;
constexpr int64_t kCellsPerThread = 1 << 15;

void AddGroup(const Samples& samples, std::span<const Feature> group, std::span<const int32_t> rows,
              const Packed* terms, Totals* histogram) {
  Packed sums[kGroup][kBins];
  // A short group repeats its last column, so that the loop below has one length.
  int32_t columns[kGroup];
  for (size_t k = 0; k < kGroup; ++k) {
    const Feature& feature = group[std::min(k, group.size() - 1)];
    columns[k] = feature.column;
    std::fill_n(sums[k], feature.bins, Packed{});
  }
  for (size_t i = 0; i < rows.size(); ++i) {
    const int32_t ahead = rows[std::min(i + kPrefetchDistance, rows.size() - 1)];
    __builtin_prefetch(samples.bins + ahead * samples.columns + columns[kGroup - 1]);
    const uint8_t* row = samples.bins + rows[i] * samples.columns;
    const Packed term = terms[i];
    for (size_t k = 0; k < kGroup; ++k) sums[k][row[columns[k]]] += term;
  }
  for (size_t k = 0; k < group.size(); ++k) {
    Totals* own = histogram + group[k].offset;
    for (int bin = 0; bin < group[k].bins; ++bin)
      own[bin] = own[bin] + Totals{sums[k][bin][0], sums[k][bin][1], sums[k][bin][2]};
  }
}

void AddRows(const Samples& samples, std::span<const int32_t> rows, Totals* histogram) {
  const std::span<const Feature> features = samples.features;
  Packed terms[kChunk];
  for (size_t start = 0; start < rows.size(); start += kChunk) {
    const auto chunk = rows.subspan(start, std::min(kChunk, rows.size() - start));
    for (size_t i = 0; i < chunk.size(); ++i) {
      const float* pair = samples.derivatives + int64_t{2} * chunk[i];
      terms[i] = Packed{pair[0], pair[1], 1, 0};
    }
    for (size_t first = 0; first < features.size(); first += kGroup) {
      AddGroup(samples, features.subspan(first, std::min(kGroup, features.size() - first)), chunk, terms, histogram);
    }
  }
}

}  // namespace

Histogram BuildHistogram(const Samples& samples, std::span<const int32_t> rows, Threads threads) {
  const size_t size = samples.features.back().offset + samples.features.back().bins;
  const int64_t grain = std::max<int64_t>(2 * kBins, kCellsPerThread / samples.features.size());
  std::vector<Histogram> parts(threads.Parts(rows.size(), grain));
  threads.Split(rows.size(), grain, [&](int64_t begin, int64_t end, int part) {
    parts[part].resize(size);
    AddRows(samples, rows.subspan(begin, end - begin), parts[part].data());
  });
  for (size_t part = 1; part < parts.size(); ++part) {
    for (size_t bin = 0; bin < size; ++bin) parts[0][bin] = parts[0][bin] + parts[part][bin];
  }
  return std::move(parts[0]);
}

}  // namespace tensorloom::trees
