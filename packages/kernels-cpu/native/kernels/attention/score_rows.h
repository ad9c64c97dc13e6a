#pragma once

#include <cstdint>

// The passes of attention over a block of scores, with a row for each query.
namespace tensorloom {

struct ScoreRows {
  int64_t rows;
  // The keys that any of the rows may attend to. Rows are `stride` apart, which is a whole number of cache lines.
  int64_t columns;
  int64_t stride;
  float scale;
  // The first row attends to so many keys, and each later one to one more, as far as there are any.
  int64_t first_reach;
  // Null, or which keys each row may attend to.
  const uint8_t* mask;
  int64_t mask_row;
  int64_t mask_column;
};

// Replaces products of queries and keys by their weights, which are 0 past a row's reach.
void ScoresToWeights(const ScoreRows& block, float* scores);

// Replaces the gradients of the weights by those of the products.
void PullBackThroughWeights(const ScoreRows& block, const float* weights, float* gradients);

}  // namespace tensorloom
