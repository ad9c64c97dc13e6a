#pragma once

#include <cstdint>

namespace tensorloom::trees {

constexpr int kBins = 256;
constexpr int kMissingBin = 0;

// One row of the `nodes` that `KernelAttrs` describes.
struct Node {
  int32_t feature;
  int32_t left;
  uint32_t left_bins[kBins / 32];

  static Node Leaf(int32_t self) { return {0, self, {~0u, ~0u, ~0u, ~0u, ~0u, ~0u, ~0u, ~0u}}; }

  bool SendsLeft(uint8_t bin) const { return left_bins[bin / 32] >> (bin % 32) & 1; }
  void SendLeft(int bin) { left_bins[bin / 32] |= 1u << (bin % 32); }
  int32_t Next(const uint8_t* row) const { return left + !SendsLeft(row[feature]); }
};

}  // namespace tensorloom::trees
