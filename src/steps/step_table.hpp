#pragma once

#include <vector>

#include "core/warnings.hpp"
#include "meshkiln/process.hpp"
#include "steps/option.hpp"

namespace meshkiln::step {

/// One call of `process`.
struct Run {
  Scene& scene;
  const ProcessOptions& options;
  const Executor& executor;
  Processed result{};
  Warnings warnings{};
  Result<void> outcome{};

  /// What a step that can fail returned. After a failure, no further step runs.
  template <class Value>
  Value take(Result<Value> returned) {
    if (returned) return std::move(*returned);
    outcome = fail(std::move(returned.error()));
    return {};
  }
};

struct Step {
  option::Row row;
  /// Called with options that have passed `validate`, unless the step is off. It may throw.
  void (*run)(Run&);
};

/// Every step, in the order in which they run. The rows refer to `options`.
[[nodiscard]] std::vector<Step> table(ProcessOptions& options);
[[nodiscard]] option::Rows rows_of(ProcessOptions& options);

}  // namespace meshkiln::step
