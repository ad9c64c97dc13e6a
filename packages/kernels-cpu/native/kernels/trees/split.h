#pragma once

#include "kernels/trees/histogram.h"
#include "kernels/trees/tree.h"

namespace tensorloom::trees {

struct Regularization {
  double l1;
  double l2;
  double min_leaf_rows;

  // Newton's step for a leaf, and twice the fall in loss that it brings.
  double Value(const Totals& totals) const;
  double Score(const Totals& totals) const;
};

// With a gain of 0, there is none.
struct Split {
  double gain = 0;
  Node node = {};
  Totals left;
};

Split FindSplit(const Samples& samples, const Histogram& histogram, const Totals& all, const Regularization& rules,
                Threads threads);

}  // namespace tensorloom::trees
