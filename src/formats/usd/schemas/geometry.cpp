#include "formats/usd/schemas/geometry.hpp"

#include <algorithm>

#include "core/text.hpp"

namespace meshkiln::usd {
namespace {

constexpr std::string_view primvar_prefix = "primvars:";

class KeyWriter {
 public:
  KeyWriter() { key_.reserve(256); }

  template <class... Plain>
  void add(const Plain&... parts) {
    (key_.append(reinterpret_cast<const char*>(&parts), sizeof parts), ...);
  }
  void add_values(std::initializer_list<const Value*> values) {
    for (const Value* value : values) {
      add(static_cast<bool>(*value));
      if (*value) add(reinterpret_cast<std::uintptr_t>(value->spec), value->rep.bits);
    }
  }
  void add_primvar(const Primvar& primvar) {
    add_values({&primvar.values, &primvar.indices});
    add(primvar.spread, primvar.element_size, primvar.semantic);
  }
  void add_text(std::string_view text) {
    add(text.size());
    key_ += text;
  }
  std::string take() { return std::move(key_); }

 private:
  std::string key_;
};

Primvar own_primvar(Import& import, const Prim& prim, Token name, Spread usual) {
  Primvar primvar{.name = name, .values = import.value(prim, name), .spread = usual};
  if (!primvar) return primvar;
  const Token spread = metadata_of(prim, name, "interpolation"_t).word();
  if (spread == "constant"_t) primvar.spread = Spread::constant;
  if (spread == "uniform"_t) primvar.spread = Spread::face;
  if (spread == "vertex"_t || spread == "varying"_t) primvar.spread = Spread::point;
  if (spread == "faceVarying"_t) primvar.spread = Spread::corner;
  const double size = metadata_of(prim, name, "elementSize"_t).number(1);
  primvar.element_size = static_cast<std::uint32_t>(std::clamp(size, 1.0, 1e9));
  if (import.has(prim, Trait::primvar))
    primvar.indices = import.value(prim, std::string(import.text(name)) + ":indices");
  return primvar;
}

bool is_other_primvar(std::string_view name) {
  if (!name.starts_with(primvar_prefix) || name.ends_with(":indices")) return false;
  name.remove_prefix(primvar_prefix.size());
  return !name.starts_with("skel:") && name != "st" && name != "normals" &&
         name != "displayColor" && name != "displayOpacity" && !name.empty();
}

void add_primvars(Import& import, const Prim& prim, Geometry& geometry) {
  const auto add = [&](Primvar primvar, Semantic semantic) {
    primvar.semantic = semantic;
    if (semantic != Semantic::normal)
      primvar.label = import.label(primvar.name).substr(primvar_prefix.size());
    geometry.primvars.push_back(std::move(primvar));
  };
  geometry.primvars.reserve(2);
  Primvar normals = own_primvar(import, prim, "primvars:normals"_t, Spread::constant);
  if (!normals) normals = own_primvar(import, prim, "normals"_t, Spread::point);
  if (normals.values.rep.width() == 3) add(std::move(normals), Semantic::normal);
  Primvar st = own_primvar(import, prim, "primvars:st"_t, Spread::constant);
  if (st.values.rep.width() >= 2 && st.values.rep.width() <= 3) add(std::move(st), Semantic::uv);
  if (!import.has(prim, Trait::primvar)) return;

  for (const Token name : properties_of(prim, is_other_primvar)) {
    Primvar primvar = own_primvar(import, prim, name, Spread::constant);
    const std::size_t width = primvar.values.rep.width();
    if (width == 0 || width * primvar.element_size > 4 || primvar.spread == Spread::constant)
      continue;
    const bool is_uv =
        (width == 2 && numeric_of(primvar.values.rep.type()).is_real()) ||
        (width == 3 && import.text(primvar.values.spec->type).starts_with("texCoord"));
    add(std::move(primvar), is_uv ? Semantic::uv : Semantic::custom);
  }
}

}  // namespace

std::string Geometry::key() const {
  KeyWriter out;
  out.add(prim->type, shape, is_left_handed, is_periodic, spare_joint);
  out.add(primvars.size(), subsets.size(), joint_order.size());
  out.add_values({&points, &counts, &indices, &holes});
  for (const Primvar& primvar : primvars) out.add_primvar(primvar);
  for (const Primvar* primvar : {&opacity, &joints, &weights}) out.add_primvar(*primvar);
  for (const Value& subset : subsets) out.add_values({&subset});
  for (const bool shows : shows_colors) out.add(shows);
  for (const std::uint32_t joint : joint_order) out.add(joint);
  for (const MorphSource& morph : morphs) {
    out.add_text(morph.name);
    if (morph.shape) out.add(*morph.shape);
    out.add_values({&morph.offsets, &morph.normal_offsets, &morph.indices});
  }
  return out.take();
}

std::size_t Geometry::rough_size() const {
  const Value& largest = indices ? indices : points;
  return largest ? largest.layer().rough_size(largest.rep) : 0;
}

bool is_geometry(Token type) {
  static constexpr std::array types{"Mesh"_t,    "Points"_t,    "BasisCurves"_t, "Cube"_t,
                                    "Sphere"_t,  "Cone"_t,      "Cylinder"_t,    "Cylinder_1"_t,
                                    "Capsule"_t, "Capsule_1"_t, "Plane"_t};
  return std::ranges::find(types, type) != types.end();
}

Primvar find_primvar(Import& import, const Prim& prim, Name name) {
  const Token token = import.token(name);
  for (const Prim* holder = &prim; holder != nullptr; holder = holder->parent) {
    if (!import.has(*holder, Trait::primvar)) continue;
    Primvar primvar = own_primvar(import, *holder, token, Spread::constant);
    if (primvar) return holder == &prim || primvar.spread == Spread::constant ? primvar : Primvar();
  }
  return {};
}

std::optional<double> largest_size(Import& import, const Value& size) {
  if (!import.options.clips || !size.is_sampled()) return std::nullopt;
  const Track track(size, import.clock);
  double largest = 0;
  for (const TimeSample& each : track.samples())
    largest = std::max(largest, track.value_of(each).number(0));
  return !track.is_constant() && largest > 0 ? std::optional(largest) : std::nullopt;
}

Shape describe_shape(Import& import, const Prim& prim, std::string_view halved) {
  const auto size = [&](std::string_view name, double otherwise) {
    const std::optional<double> largest = largest_size(import, import.attribute(prim, name));
    return largest ? *largest / (name == halved ? 2 : 1) : import.number(prim, name, otherwise);
  };
  const bool is_capsule = prim.type == "Capsule"_t || prim.type == "Capsule_1"_t;
  const std::string_view axis = import.word(prim, "axis");
  Shape shape{.axis = axis == "X" ? 0.0 : axis == "Y" ? 1.0 : 2.0};
  const double radius = size("radius", is_capsule ? 0.5 : 1);
  shape.top_radius = prim.type == "Cone"_t ? 0 : size("radiusTop", radius);
  shape.bottom_radius = size("radiusBottom", radius);
  shape.height = size(prim.type == "Cube"_t ? "size" : "height", is_capsule ? 1 : 2);
  shape.width = size("width", 2);
  shape.length = size("length", 2);
  return shape;
}

Geometry describe_geometry(Import& import, const Prim& prim) {
  Geometry geometry{.prim = &prim};
  if (prim.type == "Mesh"_t) {
    geometry.counts = import.value(prim, "faceVertexCounts"_t);
    geometry.indices = import.value(prim, "faceVertexIndices"_t);
    geometry.holes = import.value(prim, "holeIndices"_t);
    geometry.is_left_handed = import.value(prim, "orientation"_t).word() == "leftHanded"_t;
  } else if (prim.type == "BasisCurves"_t) {
    geometry.counts = import.value(prim, "curveVertexCounts"_t);
    geometry.is_periodic = import.word(prim, "wrap") == "periodic";
    if (import.word(prim, "type") != "linear")
      import.approximated(prim, "a cubic curve", "lines through its control points");
  } else if (prim.type != "Points"_t) {
    geometry.shape = describe_shape(import, prim);
    geometry.is_shape = true;
    return geometry;
  }
  // Their time samples become morphs.
  const Value points = import.attribute(prim, "points"_t);
  geometry.points = points.is_sampled() ? Track(points, import.clock).held(0) : points;
  if (geometry.points.rep.width() != 3) geometry.points = {};
  add_primvars(import, prim, geometry);
  return geometry;
}

}  // namespace meshkiln::usd
