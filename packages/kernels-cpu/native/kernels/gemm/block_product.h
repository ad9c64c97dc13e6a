#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "kernels/gemm/epilogue.h"

// The register-blocked microkernel under matmul and convolution, for float and double.
namespace tensorloom {

// What a product does to the values that C holds.
enum class Update { kAssign, kAdd, kSubtract };

// A stretch of the summed dimension, at least 1 deep, which starts at these offsets in A and B.
struct Stretch {
  int64_t a;
  int64_t b;
  int64_t depth;
};

// C[i, j] = sum over blocks, and over k below each one's depth, of
//   a[a_rows[i] + block.a + k * a_step] * b[block.b + k * b_step + j].
// Rows are found through tables, so they can be those of a strided matrix or the pixels of an image alike.
template <typename T>
struct BlockProduct {
  int64_t rows;
  int64_t columns;
  std::span<const Stretch> blocks;
  const T* a;
  const int64_t* a_rows;
  int64_t a_step;
  const T* b;
  int64_t b_step;
  // How far apart B's panels of `PanelColumns` columns start, or 0 if they lie side by side as in a plain matrix.
  int64_t b_panel = 0;
  T* c;
  const int64_t* c_rows;
  Update update = Update::kAssign;
  // For float only.
  Epilogue<T> epilogue = {};
  // How far B's next panel is from this one, if it may be far away in memory and so is worth fetching early.
  int64_t b_ahead = 0;
};

// The bytes in a vector, and in the row of vectors that the microkernel keeps in registers.
int64_t VectorBytes();
int64_t PanelBytes();

// On Highway's scalar target, a vector is one element of any size.
template <typename T>
int64_t VectorColumns() {
  return std::max<int64_t>(VectorBytes() / sizeof(T), 1);
}

template <typename T>
int64_t PanelColumns() {
  return PanelBytes() / VectorBytes() * VectorColumns<T>();
}

void MultiplyBlocks(const BlockProduct<float>& product);
void MultiplyBlocks(const BlockProduct<double>& product);

// The same sum with `+ j` in A's index too, so that columns do not mix: a depthwise convolution. B has no panels.
void MultiplyBlocksByColumn(const BlockProduct<float>& product);
void MultiplyBlocksByColumn(const BlockProduct<double>& product);

}  // namespace tensorloom
