// Decides whether the values that atomics returned can have happened.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

/// The operations on one cell, each a step from the value that it returned to
/// the value that it must have left.
class history {
public:
  void add_step(uint64_t from, uint64_t to) {
    --values[from].balance;
    ++values[to].balance;
    values[from].next.push_back(to);
  }

  /// Whether the steps can be put in an order that leads from `first` to
  /// `last`: that is, whether they form an Eulerian path.
  bool leads(uint64_t first, uint64_t last) {
    ++values[first].balance;
    --values[last].balance;
    for (std::vector<uint64_t> open = {first}; !open.empty();) {
      node &value = values[open.back()];
      open.pop_back();
      if (!value.reached)
        open.insert(open.end(), value.next.begin(), value.next.end());
      value.reached = true;
    }
    for (const auto &[bits, value] : values)
      if (!value.reached || value.balance != 0)
        return false;
    return true;
  }

private:
  struct node {
    int balance = 0;
    bool reached = false;
    std::vector<uint64_t> next;
  };
  std::unordered_map<uint64_t, node> values;
};
