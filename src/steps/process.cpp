#include "meshkiln/process.hpp"

#include "core/parallel.hpp"
#include "steps/step.hpp"
#include "steps/step_table.hpp"

namespace meshkiln {
namespace {

Result<Processed> run_steps(Scene& scene, ProcessOptions options) {
  step::Run run{scene, options, executor_or_default(options.executor)};
  for (const step::Step& each : step::table(options)) {
    const auto* object = std::get_if<option::Object>(&each.row.value);
    if (object == nullptr || object->is_on) each.run(run);
    MESHKILN_CHECK(run.outcome);
  }
  run.result.warnings = run.warnings.take();
  MESHKILN_CHECK(check_strict(options.strict, run.result.warnings));
  return std::move(run.result);
}

}  // namespace

Result<void> validate(const ProcessOptions& options) {
  return guarded([&] {
    ProcessOptions copy = options;
    return option::check(step::rows_of(copy));
  });
}

Result<Processed> process(Scene& scene, const ProcessOptions& options) {
  return step::atomically<Processed>(scene, options,
                                     [&](Scene& copy) { return run_steps(copy, options); });
}

LoadOptions with_normals(LoadOptions load, const NormalOptions& normals) {
  // Readers know only the default tolerance.
  load.fill_normals =
      normals.mode == Generate::fill && normals.tolerance == NormalOptions().tolerance;
  load.crease_angle = normals.crease_angle;
  return load;
}

}  // namespace meshkiln
