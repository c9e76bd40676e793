#include <algorithm>
#include <array>

#include "core/budget.hpp"
#include "core/text.hpp"
#include "core/try.hpp"
#include "core/words.hpp"
#include "formats/3mf/objects.hpp"
#include "input/readers.hpp"
#include "mesh/space/change_space.hpp"
#include "scene/hierarchy.hpp"

namespace meshkiln::threemf {
namespace {

/// A zip lists its files at its end.
bool looks_like_3mf(std::span<const std::byte> bytes) {
  constexpr std::size_t tail = 4096;
  return is_zip(bytes) &&
         as_text(bytes.last(std::min(bytes.size(), tail))).find("3D/3dmodel.model") !=
             std::string_view::npos;
}

double metres_in_unit(const Part& root) {
  constexpr double millimetre = 1e-3;
  constexpr std::array<std::pair<std::string_view, double>, 7> units{{{"", millimetre},
                                                                      {"micron", 1e-6},
                                                                      {"millimeter", millimetre},
                                                                      {"centimeter", 0.01},
                                                                      {"inch", 0.0254},
                                                                      {"foot", 0.3048},
                                                                      {"meter", 1}}};
  const std::string stated = lowercase(trim(root.root().attribute("unit").value()));
  for (const auto& [name, metres] : units) {
    if (name == stated) return metres;
  }
  root.warn(root.root(),
            diagnose(FeatureApproximated{"the unit " + to_utf8(stated), "millimetres"}));
  return millimetre;
}

/// Slices only repeat a mesh, and the other three are read.
void report_required_extensions(const Part& root) {
  std::string_view prefixes = root.root().attribute("requiredextensions").value();
  std::string key;
  for (std::string_view word = take_word(prefixes); !word.empty(); word = take_word(prefixes)) {
    checkpoint();
    key.assign("xmlns:").append(word);
    const std::string_view space = root.root().attribute(key.c_str()).value();
    const auto is_named = [&](const char* name) { return space.find(name) != space.npos; };
    if (std::ranges::none_of(std::array{"/core/", "/material/", "/production/", "/slice/"},
                             is_named))
      root.warn(root.root(), diagnose(FeatureDropped{"the extension " + to_utf8(space)}));
  }
}

SourceInfo describe_source(const Part& root) {
  const std::string metadata = root.core_name("metadata");
  const auto stated = [&](const char* name) {
    return to_utf8(
        trim(root.root().find_child_by_attribute(metadata.c_str(), "name", name).child_value()));
  };
  return {.generator = stated("Application"),
          .copyright = stated("Copyright"),
          .states_space = true,
          .metadata = {metadata_of(root, root.root())}};
}

Result<Scene> read(ReadContext& context) {
  if (!is_zip(context.bytes().span()))
    return fail(Code::unrecognised_content, "the file is no zip archive", {.offset = 0});
  Package package(context);
  MESHKILN_CHECK(package.open());
  MESHKILN_TRY(const std::string path, package.root_model());
  MESHKILN_TRY(const Part* root, package.parse(path));
  if (kind_of(root->root()) != "model") {
    return fail(Code::unrecognised_content, "the part has no <model> element at its top",
                root->where(root->root()));
  }
  report_progress(0.3f);
  report_required_extensions(*root);
  const double unit = metres_in_unit(*root);
  Scene scene{.source = describe_source(*root)};
  FarParts far_parts{.unit = unit};
  MESHKILN_CHECK(add_build(*root, package, context, scene, far_parts));
  // Listed now, so that an item which gets a new parent keeps its turn.
  scene.default_roots = scene.add(RootList{.nodes = parentless_nodes(scene)});
  report_progress(0.9f);

  const Space space{.up = Axis::z, .unit = static_cast<float>(unit)};
  const bool is_far = context.options().local_origins &&
                      (!far_parts.mesh_origins.empty() || has_far_nodes(scene, unit));
  if (is_far) place_far_parts(scene, far_parts);
  MESHKILN_TRY(std::vector<Diagnostic> warnings,
               is_far ? apply_space_exactly(scene, {.from = space}, context.executor(), unit)
                      : apply_space(scene, {.from = space}, context.executor()));
  for (Diagnostic& warning : warnings) context.warn(std::move(warning));
  return scene;
}

}  // namespace
}  // namespace meshkiln::threemf

namespace meshkiln {

Reader threemf_reader() { return {threemf::looks_like_3mf, threemf::read}; }

}  // namespace meshkiln
