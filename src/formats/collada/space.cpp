#include "formats/collada/space.hpp"

#include "core/text.hpp"
#include "formats/collada/numbers.hpp"
#include "mesh/space/space_map.hpp"

namespace meshkiln::collada {

Space space_of(Element asset, Space outer, Log& log) {
  Space space = outer;
  const std::string up = lowercase(word_of(asset.child("up_axis")));
  if (up == "x_up" || up == "y_up" || up == "z_up") {
    space.up = static_cast<Axis>(up[0] - 'x');
  } else if (!up.empty()) {
    log.repaired(asset.child("up_axis"), "the up axis is not X_UP, Y_UP or Z_UP, and is ignored");
  }
  const Element unit = asset.child("unit");
  if (const double metres = number_of(unit, "meter").value_or(0); is_usable_unit(metres)) {
    space.unit = static_cast<float>(metres);
  } else if (unit.attribute("meter")) {
    log.repaired(unit, "the unit is not from 1e-9 to 1e9 metres, and is ignored");
  }
  return space;
}

std::optional<Step> step_between_files(Element instance, Log& log) {
  constexpr std::string_view prefix = "instance_";
  const Document& document = log.document();
  if (document.neighbours().empty() || !kind_of(instance).starts_with(prefix)) return std::nullopt;
  const Element target = document.find_from(instance, attribute_of(instance, "url"),
                                            kind_of(instance).substr(prefix.size()));
  if (!target || target.root() == instance.root()) return std::nullopt;

  Log unheard(document);
  const auto space_around = [&](Element element) {
    return space_of(document.file_of(element).root().child("asset"), {}, unheard);
  };
  const SpaceOptions change{.from = space_around(target), .to = space_around(instance)};
  if (change.from == change.to) return std::nullopt;
  const SpaceMap map(change);
  const Vec3 x = map.point({1, 0, 0});
  const Vec3 y = map.point({0, 1, 0});
  const Vec3 z = map.point({0, 0, 1});
  return Step{.values = {x.x, y.x, z.x, 0, x.y, y.y, z.y, 0, x.z, y.z, z.z, 0, 0, 0, 0, 1}};
}

}  // namespace meshkiln::collada
