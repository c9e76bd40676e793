#include <assimp/postprocess.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "assimp_import.hpp"
#include "core/json_writer.hpp"
#include "meshkiln/checks.hpp"
#include "meshkiln/executor.hpp"
#include "meshkiln/flat.hpp"
#include "meshkiln/flatten.hpp"
#include "meshkiln/framing.hpp"
#include "meshkiln/interleave.hpp"
#include "meshkiln/process.hpp"
#include "meshkiln/save.hpp"
#include "modes.hpp"
#include "step_inputs.hpp"

namespace meshkiln::bench {
namespace {

using Timer = std::function<double(const StepInputs&)>;

struct Step {
  std::string name{};
  Timer ours{};
  /// Empty where Assimp is not compared.
  Timer assimp{};
};

/// Times a call that returns a `Result`.
template <class Call>
Timer timed(Call call) {
  return [call](const StepInputs& inputs) {
    const Stopwatch watch;
    const auto result = call(inputs);
    const double seconds = watch.seconds();
    if (!result) throw std::runtime_error(to_string(result.error()));
    return seconds;
  };
}

/// Assimp gets the same indexed vertices, and keeps its default settings, which are its fastest.
Timer assimp_step(Scene StepInputs::*input, aiPostProcessSteps step) {
  return [=](const StepInputs& inputs) {
    const Bytes glb = to_glb(inputs.*input).value().bytes;
    Assimp::Importer importer;
    const aiScene* scene = importer.ReadFileFromMemory(glb.data(), glb.size(), 0, "glb");
    const auto is_done = [&] {
      if (scene == nullptr) throw std::runtime_error(importer.GetErrorString());
      return step == aiProcess_GenSmoothNormals ? scene->mMeshes[0]->HasNormals()
                                                : scene->mMeshes[0]->HasTangentsAndBitangents();
    };
    if (is_done()) throw std::runtime_error("there was nothing to compute");
    const Stopwatch watch;
    scene = importer.ApplyPostProcessing(step);
    const double seconds = watch.seconds();
    if (!is_done()) throw std::runtime_error("it computed nothing");
    return seconds;
  };
}

std::vector<Step> geometry_steps(const Executor* executor) {
  const auto step = [executor](Scene StepInputs::*input, ProcessOptions options) {
    options.executor = executor;
    return timed([=](const StepInputs& inputs) {
      Scene scene = inputs.*input;
      return process(scene, options).map([&](const Processed&) { return std::move(scene); });
    });
  };
  const Space elsewhere{Axis::z, Handedness::left, 0.01f, UvOrigin::bottom_left};
  return {{"normals", step(&StepInputs::without_normals, {.normals = {}}),
           assimp_step(&StepInputs::without_normals, aiProcess_GenSmoothNormals)},
          {"tangents", step(&StepInputs::ball, {.tangents = {}}),
           assimp_step(&StepInputs::ball, aiProcess_CalcTangentSpace)},
          {"weld", step(&StepInputs::unwelded, {.weld = WeldOptions()})},
          {"weld-nearby", step(&StepInputs::unwelded, {.weld = WeldOptions{1e-5f}})},
          {"degenerates", step(&StepInputs::degenerate, {.degenerates = DegenerateOptions()})},
          {"influences", step(&StepInputs::skinned, {.influences = InfluenceOptions()})},
          {"drop", step(&StepInputs::pieces, {.drop = {{"fur"}}})},
          {"space", step(&StepInputs::ball, {.space = elsewhere})},
          {"optimize", step(&StepInputs::ball, {.optimize = OptimizeOptions()})},
          {"lods", step(&StepInputs::ball, {.lods = LodOptions()})}};
}

std::vector<Step> output_steps(const Executor* executor) {
  using In = const StepInputs&;
  const auto interleaved = [=](In in) {
    const Primitive& ball = in.ball.meshes[0].primitives[0];
    return interleave(ball, layout_for(ball.attributes).value(), {.executor = executor});
  };
  const auto flat = [=](In in) {
    return to_flat(in.ball, FlatLayout::position_uv_normal, {.load = {.executor = executor}});
  };
  return {{"merge", timed([](In in) { return merge(in.pieces.meshes[0]); })},
          {"interleave", timed(interleaved)},
          {"flatten", timed([=](In in) { return flatten(in.pieces, {.executor = executor}); })},
          {"flat", timed(flat)},
          {"frame", timed([](In in) { return frame(in.ball); })},
          {"checks", timed([=](In in) { return check_scene(in.ball, {.executor = executor}); })},
          {"sphere", timed([](In in) { return make_sphere(in.sphere); })}};
}

std::vector<Step> chosen_steps(const Executor* executor, const std::vector<std::string>& only) {
  std::vector<Step> steps = geometry_steps(executor);
  for (Step& step : output_steps(executor)) steps.push_back(std::move(step));

  std::vector<Contender> names;
  names.reserve(steps.size());
  for (const Step& step : steps) names.push_back({step.name, [] { return 0.0; }});
  keep_chosen(names, only);
  std::erase_if(steps, [&](const Step& step) {
    return std::ranges::count(names, step.name, &Contender::name) == 0;
  });
  return steps;
}

void print_row(const std::array<std::string, 6>& cells) {
  fmt::print("  {:<12} {:>9} {:>9} {:>7} {:>10} {:>12}\n", cells[0], cells[1], cells[2], cells[3],
             cells[4], cells[5]);
}

/// The measurements are ours on the small and the large input, then Assimp's on the large one.
void print_step(const std::string& name, const std::vector<Measurement>& measurements,
                bool as_json) {
  if (as_json) {
    JsonWriter json;
    json.begin_object().field("step", name);
    for (const Measurement& measurement : measurements)
      json.field(measurement.name, *measurement.seconds);
    fmt::print("{}\n", json.end_object().take());
    return;
  }
  const auto time = [&](std::size_t i) {
    return i < measurements.size() ? fmt::format("{:.2f}", *measurements[i].seconds * 1e3) : "";
  };
  const auto ratio = [&](std::size_t i) {
    if (i >= measurements.size()) return std::string();
    return fmt::format("{:.1f}x", *measurements[i].seconds / *measurements[i - 1].seconds);
  };
  print_row({name, time(0), time(1), ratio(1), time(2), ratio(2)});
}

}  // namespace

void run_steps_mode(std::size_t triangles, const Settings& settings) {
  const ThreadExecutor executor(settings.threads);
  const std::vector<Step> steps = chosen_steps(&executor, settings.only);
  const StepInputs small = make_step_inputs(triangles / 10);
  const StepInputs large = make_step_inputs(triangles);
  if (!settings.json) {
    fmt::print("steps on {} and {} triangles\n",
               small.ball.meshes[0].primitives[0].triangle_count(),
               large.ball.meshes[0].primitives[0].triangle_count());
    print_row({"step", "small ms", "large ms", "growth", "assimp ms", "vs meshkiln"});
  }

  for (const Step& step : steps) {
    std::vector<Contender> contenders{{"small", [&] { return step.ours(small); }},
                                      {"large", [&] { return step.ours(large); }}};
    if (step.assimp) contenders.push_back({"assimp", [&] { return step.assimp(large); }});
    // As for JSON, no round measures memory: the inputs would outweigh the step.
    const std::vector<Measurement> measurements =
        measure(contenders, {.runs = settings.runs, .json = true});
    for (const Measurement& measurement : measurements) {
      if (measurement.seconds) continue;
      throw std::runtime_error(
          fmt::format("{}, {}: {}", step.name, measurement.name, measurement.failure));
    }
    print_step(step.name, measurements, settings.json);
  }
}

}  // namespace meshkiln::bench
