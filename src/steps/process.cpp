#include "meshkiln/process.hpp"

#include "core/budget.hpp"
#include "core/parallel.hpp"
#include "steps/set_materials.hpp"
#include "steps/step.hpp"
#include "steps/step_table.hpp"

namespace meshkiln {
namespace {

Result<Processed> run_steps(Scene& scene, ProcessOptions options) {
  step::Run run{scene, options, executor_or_default(options.executor)};
  const auto steps = step::table(options);
  float done = 0;
  for (const step::Step& each : steps) {
    report_progress(done++ / static_cast<float>(steps.size()));
    const auto* object = std::get_if<option::Object>(&each.row.value);
    if (object == nullptr || object->is_on) each.run(run);
    MESHKILN_CHECK(run.outcome);
  }
  run.result.warnings = run.warnings.take();
  MESHKILN_CHECK(check_strict(options.strict, run.result.warnings));
  report_progress(1);
  return std::move(run.result);
}

}  // namespace

Result<void> validate(const ProcessOptions& options) {
  return guarded([&] {
    ProcessOptions copy = options;
    return step::check_materials(options.materials).and_then([&] {
      return option::check(step::rows_of(copy));
    });
  });
}

Result<Processed> process(Scene& scene, const ProcessOptions& options) {
  const auto run = [&](Scene& copy) { return run_steps(copy, options); };
  const auto body = [&] { return step::atomically<Processed>(scene, options, run); };
  return fit_within(options.limits, body, options.progress);
}

LoadOptions with_normals(LoadOptions load, const NormalOptions& normals) {
  // Readers know only the default tolerance.
  load.fill_normals =
      normals.mode == Generate::fill && normals.tolerance == NormalOptions().tolerance;
  load.crease_angle = normals.crease_angle;
  return load;
}

}  // namespace meshkiln
