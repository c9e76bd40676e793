// Loading, processing and saving. Options arrive as JSON, for the library's own table to read.

#include "core/absolute_paths.hpp"
#include "meshkiln/flat.hpp"
#include "meshkiln/load.hpp"
#include "meshkiln/project/read_options.hpp"
#include "parts.hpp"

namespace meshkiln::python {
namespace {

using namespace nb::literals;

/// Runs `work` with the options that the keywords give.
template <class Options, class Work>
auto run_with(const std::string& keywords, int threads, const Work& work) {
  const Threads workers(threads);
  return run([&](const ProgressCallback& go_on) {
    Options options;
    options.executor = workers.executor();
    options.progress = go_on;
    return read_options(keywords, options, Spelling::snake_case).and_then([&] {
      return work(std::move(options));
    });
  });
}

std::optional<Bytes> copy_of(const std::optional<nb::bytes>& data) {
  if (!data) return std::nullopt;
  return copy_bytes({static_cast<const std::byte*>(data->data()), data->size()});
}

auto parts_of(Model model) {
  return std::tuple(SceneObject(std::move(model.scene), absolute_paths(model.files)),
                    std::move(model.warnings), std::move(model.format), model.files);
}

auto load_model(const Path& path, const std::optional<nb::bytes>& data, const std::string& keywords,
                int threads) {
  const std::optional<Bytes> bytes = copy_of(data);
  return parts_of(run_with<LoadOptions>(keywords, threads, [&](const LoadOptions& options) {
    return bytes ? load(*bytes, path, options) : load(path, options);
  }));
}

/// For each path, the parts of its model or else its error.
auto load_models(const std::vector<Path>& given, const std::string& keywords, int threads) {
  const std::vector<std::filesystem::path> paths(given.begin(), given.end());
  std::vector<Result<Model>> models = run_with<LoadOptions>(
      keywords, threads, [&](const LoadOptions& options) { return load_many(paths, options); });
  using Outcome = std::variant<decltype(parts_of(Model())), Diagnostic>;
  std::vector<Outcome> outcomes;
  outcomes.reserve(models.size());
  for (Result<Model>& model : models)
    outcomes.push_back(model ? Outcome(parts_of(std::move(*model))) : Outcome(model.error()));
  return outcomes;
}

FlatLayout flat_layout(const std::string& name) {
  if (name == "position_uv_normal") return FlatLayout::position_uv_normal;
  if (name == "position_uv") return FlatLayout::position_uv;
  if (name != "position")
    refuse("layout", "'" + name + "'", "position, position_uv or position_uv_normal");
  return FlatLayout::position;
}

auto load_flat_mesh(const Path& path, const std::optional<nb::bytes>& data,
                    const std::string& layout_name, bool bottom_left, bool authored_normals,
                    bool local_origin, const std::string& keywords, int threads) {
  const std::optional<Bytes> bytes = copy_of(data);
  const FlatLayout layout = flat_layout(layout_name);
  FlatMesh mesh = run_with<LoadOptions>(keywords, threads, [&](LoadOptions loading) {
    const FlatOptions options{.uv_origin = bottom_left ? UvOrigin::bottom_left : UvOrigin::top_left,
                              .require_authored_normals = authored_normals,
                              .load = std::move(loading),
                              .local_origin = local_origin};
    return bytes ? load_flat(*bytes, path, layout, options) : load_flat(path, layout, options);
  });
  const std::size_t count = mesh.vertex_count();
  return std::tuple(view_of<float>(Array<float>(std::move(mesh.vertices)).bytes(),
                                   {count, mesh.floats_per_vertex}),
                    rows_of(Array<std::uint32_t>(std::move(mesh.indices)), 3),
                    std::tuple(mesh.origin.x, mesh.origin.y, mesh.origin.z),
                    std::move(mesh.warnings));
}

auto process_scene(const SceneObject& given, const std::string& keywords, int threads) {
  Scene scene = given.share->scene;
  Processed done = run_with<ProcessOptions>(
      keywords, threads, [&](const ProcessOptions& options) { return process(scene, options); });
  const auto chain_of = [](const LodChain& chain) {
    return tuple_of(chain,
                    [](const Lod& lod) { return std::tuple(rows_of(lod.indices, 3), lod.error); });
  };
  const auto shape_of = [](const NodeShape& made) {
    return std::tuple(made.node.value, made.shape.kind == Collision::convex,
                      rows_of<float>(made.shape.positions), rows_of(made.shape.indices, 3));
  };
  return std::tuple(
      SceneObject(std::move(scene), given.share->files), std::move(done.warnings),
      tuple_of(done.lods, [&](const auto& chains) { return tuple_of(chains, chain_of); }),
      tuple_of(done.shapes, shape_of));
}

auto save_scene(const SceneObject& given, const Path& path, const std::string& keywords,
                int threads) {
  Saved saved = run_with<SaveOptions>(keywords, threads, [&](SaveOptions options) {
    options.inputs = given.share->files;
    return save(given.share->scene, path, options);
  });
  return std::tuple(std::move(saved.files), std::move(saved.warnings));
}

auto encode_glb(const SceneObject& given, const std::string& keywords, int threads) {
  Encoded encoded = run_with<SaveOptions>(keywords, threads, [&](const SaveOptions& options) {
    return to_glb(given.share->scene, options);
  });
  return std::tuple(nb::bytes(encoded.bytes.data(), encoded.bytes.size()),
                    std::move(encoded.warnings));
}

}  // namespace

void bind_models(nb::module_& module) {
  module.def("load", load_model, "path"_a, "data"_a.none(), "keywords"_a, "threads"_a);
  module.def("load_many", load_models, "paths"_a, "keywords"_a, "threads"_a);
  module.def("load_flat", load_flat_mesh, "path"_a, "data"_a.none(), "layout"_a, "bottom_left"_a,
             "authored_normals"_a, "local_origin"_a, "keywords"_a, "threads"_a);
  module.def("process", process_scene, "scene"_a, "keywords"_a, "threads"_a);
  module.def("save", save_scene, "scene"_a, "path"_a, "keywords"_a, "threads"_a);
  module.def("to_glb", encode_glb, "scene"_a, "keywords"_a, "threads"_a);
}

}  // namespace meshkiln::python
