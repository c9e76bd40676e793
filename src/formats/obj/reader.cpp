#include <algorithm>

#include "core/budget.hpp"
#include "core/code_page.hpp"
#include "core/text.hpp"
#include "core/try.hpp"
#include "formats/obj/chunk_parser.hpp"
#include "formats/obj/far_positions.hpp"
#include "formats/obj/meshes.hpp"
#include "formats/obj/nodes.hpp"
#include "formats/obj/words.hpp"
#include "input/readers.hpp"
#include "material/invisible_model.hpp"
#include "mesh/polygons/polygon_mesh.hpp"

namespace meshkiln::obj {
namespace {

/// OBJ has no signature. It is taken to be OBJ if statements lead up to a whole vertex.
bool looks_like_obj(std::span<const std::byte> bytes) {
  // A licence or a scanner's log can come first.
  constexpr std::size_t longest_preamble = std::size_t{1} << 20;
  const Bytes head =
      decode_text(Bytes(bytes.first(std::min(bytes.size(), longest_preamble)), nullptr));
  for (std::string_view rest = as_text(head.span()); !rest.empty();) {
    std::string_view line = take_line(rest);
    const std::string_view keyword = take_word(line);
    if (keyword == "v")
      return number_in(take_word(line)) && number_in(take_word(line)) && number_in(take_word(line));
    if (!keyword.empty() && !keyword.starts_with('#') && !is_keyword(keyword)) return false;
  }
  return false;
}

/// Vertices without any element are how scanners save a point cloud.
void make_point_cloud(Document& document) {
  const Vertices& vertices = document.vertices;
  const std::size_t count = vertices.positions.size();
  reserve_memory(count * sizeof(LooseCorner));
  document.points.reserve(count);
  for (std::uint32_t i = 0; i < count; ++i) {
    document.points.push_back({i, vertices.uvs.size() == count ? i : no_value,
                               vertices.normals.size() == count ? i : no_value});
  }
}

void report_code_page(const Outline& outline, ReadContext& context) {
  const auto check = [&](std::string_view name) {
    if (!is_utf8(name)) context.warn(not_utf8(name));
  };
  for (const Object& object : outline.objects) check(object.name.value_or(""));
  for (const Part& part : outline.parts) check(part.group);
  if (!context.options().materials || outline.materials.empty()) return;
  for (const std::string_view name : outline.libraries) check(name);
  for (const std::string_view name : outline.materials) check(name);
}

Result<Scene> read(ReadContext& context) {
  MESHKILN_TRY(Document document, parse_document(context));
  if (document.end() == Place()) make_point_cloud(document);
  MESHKILN_TRY(const Outline outline, outline_of(document, context));
  report_code_page(outline, context);
  const std::vector<Vec3d> origins = subtract_origins(document, outline);

  Scene scene;
  Hierarchy hierarchy;
  std::vector<SideTask> side_tasks{[&] {
    hierarchy = hierarchy_of(outline);
    return Result<void>();
  }};
  if (context.options().materials)
    side_tasks.emplace_back([&] { return add_materials(document, outline, context, scene); });
  MESHKILN_TRY(std::vector<Mesh> meshes, build_meshes(document, outline, context, side_tasks));
  add_hierarchy(scene, std::move(hierarchy), std::move(meshes), origins);
  if (!context.options().materials_as_0_1) {
    if (auto warning = reveal_invisible_model(scene)) context.warn(std::move(*warning));
  }
  release_text(document, context.executor());
  return scene;
}

}  // namespace
}  // namespace meshkiln::obj

namespace meshkiln {

Reader obj_reader() { return {obj::looks_like_obj, obj::read}; }

}  // namespace meshkiln
