#pragma once

#include <cstdint>

#include "core/budget.hpp"

namespace meshkiln::test {

/// How often a load is asked whether to go on. That follows the work done, and no clock.
template <class Work>
int polls_during(const Work& work) {
  int polls = 0;
  const Budget::Progress count = [&](float) { return ++polls > 0; };
  Budget budget(Limits{});
  budget.set_progress(count);
  const Budget::Entry entry(&budget);
  work();
  return polls;
}

}  // namespace meshkiln::test
