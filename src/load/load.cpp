#include "load/load.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>

#include "core/budget.hpp"
#include "core/code_page.hpp"
#include "core/native_path.hpp"
#include "core/paths.hpp"
#include "core/text.hpp"
#include "core/try.hpp"
#include "core/warnings.hpp"
#include "input/files_read.hpp"
#include "input/format_table.hpp"
#include "input/gzip.hpp"
#include "input/private_copy.hpp"
#include "input/source_file.hpp"
#include "input/vertex_colors.hpp"
#include "material/split_tiles.hpp"
#include "mesh/normals/fill_normals.hpp"
#include "mesh/normals/normal_offsets.hpp"
#include "scene/collapsed_triangles.hpp"
#include "scene/hazards.hpp"
#include "scene/hierarchy.hpp"
#include "scene/node_marks.hpp"

namespace meshkiln {
namespace {

Result<void> check_options(const LoadOptions& options) {
  if (!(options.crease_angle >= 0 && options.crease_angle <= std::numbers::pi_v<float>)) {
    return fail(InvalidArgument{"crease_angle", fmt::format("{}", options.crease_angle),
                                "from 0 to pi radians"});
  }
  for (const Format* format : options.formats) {
    if (format == nullptr || !format->read) {
      return fail(
          InvalidArgument{"formats", "without a reader", "a list of formats that can read"});
    }
  }
  return check_encoding(options.encoding);
}

bool is_blank_file(const Bytes& bytes) {
  if (!trim(text_head(bytes.span())).empty()) return false;
  return trim(as_text(decode_text(bytes).span())).empty();
}

/// The built-in readers establish the invariants as they go. A caller's own is checked.
Result<void> finish_foreign(Scene& scene, const ReadContext& context) {
  MESHKILN_CHECK(validate(scene));
  if (!context.options().fill_normals) return {};
  for (Mesh& mesh : scene.meshes) {
    for (Primitive& primitive : mesh.primitives) {
      fill_normals(primitive, context.options().crease_angle, context.executor());
    }
  }
  return {};
}

Result<void> check_depth(const Scene& scene, std::uint64_t allowed) {
  if (scene.nodes.size() <= allowed) return {};
  std::vector<std::uint64_t> depths(scene.nodes.size(), 1);
  for (const NodeIndex node : depth_first(scene, parentless_nodes(scene))) {
    for (const NodeIndex child : scene[node].children) depths[child.value] += depths[node.value];
  }
  return check_limit("depth", std::ranges::max(depths), allowed);
}

void add_default_roots(Scene& scene) {
  if (scene.root_lists.empty()) scene.add(RootList{.nodes = parentless_nodes(scene)});
  if (!scene.default_roots) scene.default_roots = RootListIndex(0);
}

enum class ReadBy : std::uint8_t { load, caller };

Result<Model> read_model(Bytes bytes, ReadBy read_by, const std::string& path,
                         const LoadOptions& options) {
  MESHKILN_CHECK(check_options(options));
  MESHKILN_TRY(bytes, unpack_model(std::move(bytes), path, options));
  if (is_blank_file(bytes)) return fail(Code::empty_file, "the file is empty");
  MESHKILN_TRY(const Format* format, pick_format(bytes, path, options));
  const bool is_foreign = std::ranges::count(options.formats, format) != 0;
  if (read_by == ReadBy::load && !is_foreign) allow_spending(bytes);
  // A built-in format counts its own, since it can be called without `load`.
  if (is_foreign) count_input(bytes.size());

  FilesRead side_files;  // NOLINT(misc-const-correctness): the context adds to it.
  ReadContext context(std::move(bytes), path, options);
  checkpoint();
  MESHKILN_TRY(Scene scene, format->read(context));
  MESHKILN_CHECK(check_limit("nodes", scene.nodes.size(), options.limits.nodes));
  if (is_foreign) MESHKILN_CHECK(finish_foreign(scene, context));
  // glTF's vertices are floats in the file, so reading rounds none.
  if (options.local_origins && !is_foreign && format->name != "gltf") {
    if (auto warning = find_collapsed_triangles(scene)) context.warn(std::move(*warning));
  }
  add_normal_offsets(scene.meshes, context.executor());
  mark_named_nodes(scene);
  MESHKILN_CHECK(check_depth(scene, options.limits.depth));
  if (drops_colors(options)) remove_colors(scene);
  split_uv_tiles(scene, context);
  unpin_private_copies(scene, context.executor());

  scene.name = to_utf8(stem_of(without_gz(path)), find_code_page(options.encoding));
  add_default_roots(scene);
  std::vector<Diagnostic> warnings = context.take_warnings();
  MESHKILN_CHECK(check_strict(options.strict, warnings));
  report_progress(1);
  std::vector<std::string> files = side_files.paths();
  files.insert(files.begin(), path);
  return Model{std::move(scene), std::move(warnings), format->name, std::move(files)};
}

/// Runs `read` on the path as text. An error that names no file gets this one.
template <class Read>
Result<Model> load_named(const std::filesystem::path& path, const LoadOptions& options,
                         const Read& read) {
  std::string name;
  const auto body = [&] {
    Budget::current()->batch_small_blocks();
    return read(name = from_native(path));
  };
  Result<Model> model = within_budget(options.limits, body, options.progress);
  if (!model && model.error().where.file.empty()) model.error().where.file = std::move(name);
  return model;
}

Result<Model> with_hazards(Result<Model> model, bool strict) {
  if (!model) return model;
  return guarded([&]() -> Result<Model> {
    for (Diagnostic& hazard : find_hazards(model->scene)) {
      hazard.where.file = model->files.front();
      model->warnings.push_back(std::move(hazard));
    }
    MESHKILN_CHECK(check_strict(strict, model->warnings));
    return std::move(model);
  });
}

}  // namespace

Result<Model> load_without_hazards(const std::filesystem::path& path, const LoadOptions& options) {
  return load_named(path, options, [&](const std::string& name) -> Result<Model> {
    if (name.empty()) return fail(Code::empty_path, "the path is empty");
    MESHKILN_TRY(Bytes bytes, read_source_file(name, options));
    return read_model(std::move(bytes), ReadBy::load, name, options);
  });
}

Result<Model> load(const std::filesystem::path& path, const LoadOptions& options) {
  return with_hazards(load_without_hazards(path, options), options.strict);
}

Result<Model> load(Bytes bytes, const std::filesystem::path& path, const LoadOptions& options) {
  Result<Model> model = load_named(path, options, [&](const std::string& name) -> Result<Model> {
    MESHKILN_CHECK(check_source_file(bytes, options));
    return read_model(std::move(bytes), ReadBy::caller, name, options);
  });
  return with_hazards(std::move(model), options.strict);
}

bool is_supported(const std::filesystem::path& path, const LoadOptions& options) {
  return check_options(options) && format_by_extension(from_native(path), options) != nullptr;
}

}  // namespace meshkiln
