#pragma once

// How Python calls the library: without the GIL, and with errors as `meshkiln.Error`.

#include <functional>
#include <optional>
#include <string>
#include <utility>

#include "casters.hpp"
#include "core/throwing.hpp"
#include "meshkiln/executor.hpp"
#include "meshkiln/load_options.hpp"

namespace meshkiln::python {

using throwing::if_finite, throwing::refuse, throwing::take;

/// Runs `work` without the GIL. Its callback runs signal handlers when this thread calls it. Once
/// one has raised, as that of Ctrl-C does, it tells every thread to stop, and the exception goes
/// on.
void run_until_signal(const std::function<void(const ProgressCallback&)>& work);

/// What `work` returns. Its failure is raised.
template <class Work>
auto run(const Work& work) {
  decltype(work(ProgressCallback())) result;
  run_until_signal([&](const ProgressCallback& go_on) { result = work(go_on); });
  return take(std::move(result));
}

/// The executor for the keyword `threads`.
class Threads {
 public:
  explicit Threads(int count);
  /// Null leaves the choice to the library.
  [[nodiscard]] const Executor* executor() const { return executor_ ? &*executor_ : nullptr; }

 private:
  std::optional<ThreadExecutor> executor_;
};

void bind_errors();
void bind_scene(nb::module_& module);
void bind_poses(nb::module_& module);
void bind_models(nb::module_& module);
void bind_builder(nb::module_& module);
void bind_project(nb::module_& module);

}  // namespace meshkiln::python
