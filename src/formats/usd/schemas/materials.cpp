#include "formats/usd/schemas/materials.hpp"

#include <algorithm>
#include <cmath>

#include "core/number.hpp"
#include "input/vertex_colors.hpp"

namespace meshkiln::usd {
namespace {

/// The set of that name, or else the first.
std::uint32_t uv_set_of(const Geometry& geometry, std::string_view name) {
  std::uint32_t set = 0;
  for (const Primvar& primvar : geometry.primvars) {
    if (primvar.semantic != Semantic::uv) continue;
    if (primvar.label == name) return set;
    ++set;
  }
  return 0;
}

/// The first element of a primvar, which its indices may choose. Leaves `out` alone without one.
bool read_constant(const Primvar& primvar, std::span<double> out) {
  const Array<std::uint32_t> indices = primvar.indices.indices();
  const std::vector<double> numbers = primvar.values.doubles();
  const std::uint64_t first =
      std::uint64_t{indices.empty() ? 0 : indices[0]} * primvar.values.rep.width();
  if (first + out.size() > numbers.size()) return false;
  const auto element = std::span(numbers).subspan(static_cast<std::size_t>(first), out.size());
  if (!std::ranges::all_of(element, [](double each) { return std::isfinite(each); })) return false;
  std::ranges::copy(element, out.begin());
  return true;
}

float unit_range(double number) { return to_float(std::clamp(number, 0.0, 1.0)); }

}  // namespace

Look plain_look() {
  return {.material = {.name = "displayColor", .metallic = 0, .roughness = 0.5f},
          .color_primvar = "primvars:displayColor"_t,
          .opacity_primvar = "primvars:displayOpacity"_t};
}

const Look& Materials::look_of(const Prim* material) {
  if (material == nullptr) return plain_;
  auto found = looks_.find(material);
  if (found == looks_.end()) {
    reserve_memory(2 * sizeof(Look));
    found = looks_.emplace(material, read_look(import_, *material)).first;
  }
  return found->second;
}

MaterialIndex Materials::add_distinct(Material material) {
  // Instances each bring their own copy of a material.
  constexpr std::size_t most_compared = 64;
  const Vec4 color = material.base_color;
  std::vector<MaterialIndex>& alike = added_[{material.name, {color.x, color.y, color.z, color.w}}];
  for (const MaterialIndex each : std::span(alike).last(std::min(alike.size(), most_compared))) {
    if (import_.scene[each] == material) return each;
  }
  reserve_memory(2 * sizeof(Material));
  return alike.emplace_back(import_.scene.add(std::move(material)));
}

/// Takes a constant primvar into the material, and any other into the geometry. Returns whether the
/// material shows the geometry's colours.
bool Materials::tint(const Look& look, Geometry& geometry, Material& material) {
  const auto is_constant = [&](const Primvar& primvar) {
    return primvar.spread == Spread::constant || !geometry.points;
  };
  bool shows_colors = false;
  Vec4& base = material.base_color;
  Primvar colors = find_primvar(import_, *geometry.prim, look.color_primvar);
  if (const std::size_t width = colors.values.rep.width(); width < 3 || width > 4) {
    colors = {};
  } else if (!is_constant(colors)) {
    base = {1, 1, 1, base.w};
    shows_colors = true;
  } else if (std::array<double, 3> numbers{}; read_constant(colors, numbers)) {
    base = {unit_range(numbers[0]), unit_range(numbers[1]), unit_range(numbers[2]), base.w};
  }
  if (shows_colors &&
      std::ranges::count(geometry.primvars, Semantic::color, &Primvar::semantic) == 0) {
    std::erase_if(geometry.primvars, [&](const Primvar& each) { return each.name == colors.name; });
    colors.semantic = Semantic::color;
    colors.label = import_.label(colors.name).substr(std::string_view("primvars:").size());
    if (!drops_colors(import_.options)) geometry.primvars.push_back(std::move(colors));
  }

  Primvar opacity = find_primvar(import_, *geometry.prim, look.opacity_primvar);
  if (opacity.values.rep.width() != 1) return shows_colors;
  const bool varies = !is_constant(opacity);
  double alpha = 1;
  if (!varies) read_constant(opacity, {&alpha, 1});
  base.w = unit_range(alpha);
  if (material.alpha_mode == AlphaMode::opaque && (varies || base.w < 1))
    material.alpha_mode = AlphaMode::blend;
  opacity.label = "displayOpacity";
  opacity.element_size = 1;
  if (varies && !drops_colors(import_.options)) geometry.opacity = std::move(opacity);
  return shows_colors || varies;
}

MaterialIndex Materials::add_slot(const Look& look, Geometry& geometry) {
  Material material = look.material;
  material.double_sided = import_.number(*geometry.prim, "doubleSided"_t,
                                         geometry.prim->type == "Plane"_t ? 1 : 0) != 0;
  for (TextureBinding& binding : material.textures)
    binding.uv_set = uv_set_of(geometry, look.uv_names[binding.uv_set]);
  const bool shows_colors = tint(look, geometry, material);
  geometry.shows_colors.push_back(shows_colors);
  const bool says_nothing = &look == &plain_ && !shows_colors && material == plain_.material &&
                            !find_primvar(import_, *geometry.prim, look.color_primvar);
  return says_nothing || !import_.options.materials ? MaterialIndex()
                                                    : add_distinct(std::move(material));
}

std::vector<MaterialIndex> Materials::dress(Geometry& geometry) {
  const Prim& prim = *geometry.prim;
  if (!import_.options.materials) return {add_slot(plain_, geometry)};
  std::vector<const Prim*> bound{bound_material(import_, collections_, prim)};
  for (const Prim& child : import_.stage.children(prim)) {
    if (child.type != "GeomSubset"_t || prim.type != "Mesh"_t || child.specifier != Specifier::def)
      continue;
    const std::string_view element = import_.word(child, "elementType");
    if (!element.empty() && element != "face") continue;
    const Prim* material = bound_material(import_, collections_, child);
    const bool only_inherits = material == bound.front() && !import_.has(child, Trait::binding);
    if (material == nullptr || only_inherits) continue;
    geometry.subsets.push_back(import_.value(child, "indices"));
    bound.push_back(material);
  }
  std::vector<MaterialIndex> slots(bound.size());
  for (std::size_t i = 0; i < slots.size(); ++i) slots[i] = add_slot(look_of(bound[i]), geometry);
  return slots;
}

void Materials::add(const Prim& material) {
  if (!import_.options.materials) return;
  Material plain = look_of(&material).material;
  for (TextureBinding& binding : plain.textures) binding.uv_set = 0;
  add_distinct(std::move(plain));
}

}  // namespace meshkiln::usd
