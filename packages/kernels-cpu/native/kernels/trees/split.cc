#include "kernels/trees/split.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace tensorloom::trees {
namespace {

// A side with less curvature would take a wild step.
constexpr double kLeastHessian = 1e-3;
// A rarer category stays on the right, and the same number damps the order of the others.
constexpr double kCategorySupport = 10;
constexpr int64_t kBinsPerThread = 2048;

double Shrunk(double gradient, double l1) { return std::copysign(std::max(std::abs(gradient) - l1, 0.0), gradient); }

class Search {
 public:
  Search(const Totals& all, const Regularization& rules) : all_(all), rules_(rules), unsplit_(rules.Score(all)) {}

  void Consider(const Feature& feature, const Totals* bins) {
    int order[kBins];
    if (!feature.categorical) {
      std::iota(order, order + feature.bins, 0);
      Scan(feature, bins, {order + 1, order + feature.bins});
      if (bins[kMissingBin].count > 0) Scan(feature, bins, {order, order + feature.bins});
      return;
    }
    int used = 0;
    for (int bin = 0; bin < feature.bins; ++bin) {
      if (bins[bin].count >= std::min(kCategorySupport, rules_.min_leaf_rows)) order[used++] = bin;
    }
    const auto pull = [&](int bin) {
      const double ratio = bins[bin].gradient / (bins[bin].hessian + kCategorySupport);
      return std::isnan(ratio) ? 0 : ratio;
    };
    std::stable_sort(order, order + used, [&](int a, int b) { return pull(a) < pull(b); });
    Scan(feature, bins, {order, order + (used + 1) / 2});
    std::reverse(order, order + used);
    Scan(feature, bins, {order, order + (used + 1) / 2});
  }

  Split best;

 private:
  // Tries to send each prefix of `order` to the left.
  void Scan(const Feature& feature, const Totals* bins, std::span<const int> order) {
    Totals left;
    size_t length = 0;
    for (size_t i = 0; i < order.size(); ++i) {
      if (bins[order[i]].count == 0) continue;
      left = left + bins[order[i]];
      const Totals right = all_ - left;
      if (right.count < rules_.min_leaf_rows) break;
      if (left.count < rules_.min_leaf_rows || std::min(left.hessian, right.hessian) < kLeastHessian) continue;
      const double gain = rules_.Score(left) + rules_.Score(right) - unsplit_;
      if (!(gain > best.gain)) continue;
      best.gain = gain;
      best.left = left;
      length = i + 1;
    }
    if (length == 0) return;
    best.node = {feature.column, 0, {}};
    for (int bin : order.first(length)) best.node.SendLeft(bin);
    // Where training met no missing value, one follows the most rows.
    if (bins[kMissingBin].count == 0 && 2 * best.left.count > all_.count) best.node.SendLeft(kMissingBin);
  }

  const Totals all_;
  const Regularization rules_;
  const double unsplit_;
};

}  // namespace

double Regularization::Value(const Totals& totals) const {
  return totals.hessian + l2 <= 1e-15 ? 0 : -Shrunk(totals.gradient, l1) / (totals.hessian + l2);
}

double Regularization::Score(const Totals& totals) const { return -Value(totals) * Shrunk(totals.gradient, l1); }

Split FindSplit(const Samples& samples, const Histogram& histogram, const Totals& all, const Regularization& rules,
                Threads threads) {
  const int64_t count = samples.features.size(), grain = kBinsPerThread * count / histogram.size();
  std::vector<Split> bests(threads.Parts(count, grain));
  threads.Split(count, grain, [&](int64_t begin, int64_t end, int part) {
    Search search(all, rules);
    for (int64_t i = begin; i < end; ++i) search.Consider(samples.features[i], &histogram[samples.features[i].offset]);
    bests[part] = search.best;
  });
  return *std::ranges::max_element(bests, {}, &Split::gain);
}

}  // namespace tensorloom::trees
