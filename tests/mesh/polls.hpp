#pragma once

#include <cstdint>

#include "core/load_scope.hpp"

namespace meshkiln::test {

/// How often a load is asked whether to go on. That follows the work done, and no clock.
template <class Work>
int polls_during(const Work& work) {
  int polls = 0;
  LoadScope scope(UINT64_MAX);
  scope.set_poll([&]() -> Result<void> {
    ++polls;
    return {};
  });
  const LoadScope::Entry entry(&scope);
  work();
  return polls;
}

}  // namespace meshkiln::test
