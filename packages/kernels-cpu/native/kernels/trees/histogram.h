#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "runtime/thread_pool.h"

namespace tensorloom::trees {

struct Totals {
  double gradient = 0;
  double hessian = 0;
  double count = 0;

  Totals operator+(Totals other) const {
    return {gradient + other.gradient, hessian + other.hessian, count + other.count};
  }
  Totals operator-(Totals other) const {
    return {gradient - other.gradient, hessian - other.hessian, count - other.count};
  }
};

// A feature that this tree may use. Its bins lie from `offset` in a histogram.
struct Feature {
  int32_t column;
  int32_t bins;
  bool categorical;
  int64_t offset;
};

struct Samples {
  const uint8_t* bins;
  int64_t columns;
  // A gradient and a hessian for each row.
  const float* derivatives;
  std::vector<Feature> features;
};

using Histogram = std::vector<Totals>;

Histogram BuildHistogram(const Samples& samples, std::span<const int32_t> rows, Threads threads);

}  // namespace tensorloom::trees
