#pragma once

#include <cstddef>
#include <vector>

namespace tensorloom::loop {

// Keeps the roots and all that they depend on. Each item's `args` are positions of earlier items.
template <typename Item, typename IsRoot>
std::vector<Item> Prune(std::vector<Item> items, const IsRoot& is_root) {
  std::vector<bool> needed(items.size());
  for (size_t i = items.size(); i-- > 0;) {
    if (is_root(items[i])) needed[i] = true;
    if (!needed[i]) continue;
    for (const size_t arg : items[i].args) needed[arg] = true;
  }
  std::vector<Item> kept;
  std::vector<size_t> moved(items.size());
  for (size_t i = 0; i < items.size(); ++i) {
    if (!needed[i]) continue;
    for (size_t& arg : items[i].args) arg = moved[arg];
    moved[i] = kept.size();
    kept.push_back(std::move(items[i]));
  }
  return kept;
}

}  // namespace tensorloom::loop
