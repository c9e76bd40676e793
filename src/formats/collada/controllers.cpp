#include "formats/collada/controllers.hpp"

#include <algorithm>
#include <cmath>

#include "core/budget.hpp"
#include "core/rounding.hpp"
#include "core/text.hpp"
#include "core/try.hpp"
#include "formats/collada/numbers.hpp"
#include "scene/far_origin.hpp"

namespace meshkiln::collada {
namespace {

Result<void> read_binds(Element skin, Vec3d origin, SkinSource& out, Sources& sources) {
  Step shape{.kind = StepKind::matrix};
  const Element stated = skin.child("bind_shape_matrix");
  const std::size_t numbers = read_numbers(stated, shape.values);
  if (numbers != 16 && !word_of(stated).empty()) {
    sources.log().repaired(stated, "the bind shape matrix lacks 16 finite numbers, and is ignored");
  }
  Matrix bind_shape = numbers == 16 ? matrix_of({&shape, 1}) : identity;
  if (origin != Vec3d{})
    bind_shape = with_translation(bind_shape, transform_point(bind_shape, origin));
  out.bind_shape = narrow(bind_shape).value_or(Mat4());

  const Element source = sources.source_of(input_of(skin.child("joints"), "INV_BIND_MATRIX"));
  MESHKILN_TRY(const Table table, sources.table(source, Columns::all));
  // A far bind shape is all but cancelled by the joints' matrices, so their last digits count.
  Buffer<double> exact;
  if (sources.document().options().local_origins &&
      reach_of(translation_of(bind_shape)) >= far_distance && table.rows != 0) {
    MESHKILN_TRY(exact, sources.exact(source, Columns::all, table));
  }
  for (std::size_t i = 0; i < out.joints.size(); ++i) {
    std::optional<Mat4> bind;
    if (16 * (i + 1) <= table.values.size()) {
      Step joint{.kind = StepKind::matrix};
      std::copy_n(&table.values[16 * i], 16, joint.values.begin());
      if (!exact.empty()) std::copy_n(&exact[16 * i], 16, joint.values.begin());
      bind = narrow(multiply(matrix_of({&joint, 1}), bind_shape));
    }
    if (!bind) sources.log().repaired(skin, "a joint has no usable inverse bind matrix");
    out.inverse_bind.push_back(bind.value_or(out.bind_shape));
  }
  return {};
}

/// For each joint that `<vertex_weights>` lists, its place among those that `<joints>` lists.
Result<std::vector<std::uint32_t>> match_joints(Element weights, Element joint_source,
                                                const SkinSource& skin, Sources& sources) {
  const Element source = sources.source_of(input_of(weights, "JOINT"));
  std::vector<std::uint32_t> places;
  if (!source || source == joint_source) {
    for (std::uint32_t i = 0; i < skin.joints.size(); ++i) places.push_back(i);
    return places;
  }
  std::map<std::string_view, std::uint32_t> place_of;
  for (std::uint32_t i = 0; i < skin.joints.size(); ++i) place_of.emplace(skin.joints[i], i);
  const std::vector<std::string> names = sources.words(source);
  for (const std::string& name : names) {
    const auto found = place_of.find(name);
    places.push_back(found != place_of.end() ? found->second : no_value);
  }
  return places;
}

/// The contents of `<vertex_weights>`.
struct WeightLists {
  Buffer<std::uint32_t> counts{};
  Buffer<std::uint32_t> indices{};
  std::size_t stride = 1;
  std::size_t joint_offset = 0;
  std::size_t weight_offset = 0;
  Table weights{};
  std::vector<std::uint32_t> joints{};
  std::uint16_t spare_joint = 0;

  /// Returns how many influences cannot be used.
  template <class Visitor>
  std::uint64_t visit(std::size_t positions, const Visitor& visitor) const {
    std::uint64_t strays = 0;
    std::size_t at = 0;
    for (std::uint32_t position = 0; position < counts.size(); ++position) {
      if (counts[position] > (indices.size() - at) / stride) return strays + 1;
      for (std::uint32_t i = 0; i < counts[position]; ++i, at += stride) {
        const std::uint32_t listed = indices[at + joint_offset];
        const std::uint32_t row = indices[at + weight_offset];
        // The index -1 means the bind shape.
        const std::uint32_t joint = listed == no_value       ? spare_joint
                                    : listed < joints.size() ? joints[listed]
                                                             : no_value;
        const float weight = row < weights.rows ? weights.values[row * weights.width] : -1;
        if (joint != no_value && position < positions && is_usable_weight(weight)) {
          visitor(position, Influence{weight, static_cast<std::uint16_t>(joint)});
        } else if (!rounds_to_zero(weight)) {
          ++strays;
        }
      }
    }
    return strays;
  }
};

Result<WeightLists> read_weights(Element element, Element joint_source, const SkinSource& skin,
                                 Sources& sources) {
  const Element weight_input = input_of(element, "WEIGHT");
  WeightLists lists{.joint_offset = count_of(input_of(element, "JOINT"), "offset", 0),
                    .weight_offset = count_of(weight_input, "offset", 0),
                    .spare_joint = static_cast<std::uint16_t>(skin.joints.size())};
  for (const Element input : element.children("input")) {
    lists.stride = std::max(lists.stride, count_of(input, "offset", 0) + 1);
  }
  const Document& document = sources.document();
  MESHKILN_TRY(lists.counts, read_indices(document, element.child("vcount"), sources.executor()));
  MESHKILN_TRY(lists.indices, read_indices(document, element.child("v"), sources.executor()));
  MESHKILN_TRY(lists.weights, sources.table(sources.source_of(weight_input), Columns::all));
  MESHKILN_TRY(lists.joints, match_joints(element, joint_source, skin, sources));
  return lists;
}

}  // namespace

MeshKey mesh_key_of(Element instance, Log& log) {
  if (kind_of(instance) == "instance_geometry") return {log.follow(instance, "url", "geometry")};
  MeshKey key;
  Element controller = log.follow(instance, "url", "controller");
  while (controller) {
    const bool is_skin = !controller.child("morph");
    const Element deformer = controller.child(is_skin ? "skin" : "morph");
    if (!deformer || key.morph || (is_skin && key.skin)) {
      log.dropped(controller, "a chain of controllers other than a skin on a morph");
      break;
    }
    (is_skin ? key.skin : key.morph) = deformer;
    const std::string_view url = attribute_of(deformer, "source");
    key.geometry = log.document().find_from(deformer, url, "geometry");
    controller = key.geometry ? Element() : log.document().find_from(deformer, url, "controller");
    if (!key.geometry && !controller) log.missing(deformer, "geometry", url);
  }
  return key;
}

Result<SkinSource> read_skin(Element skin, std::size_t positions, Vec3d origin,
                             std::span<BuiltPrimitive> primitives, Sources& sources) {
  const Element joint_source = sources.source_of(input_of(skin.child("joints"), "JOINT"));
  SkinSource out{.by_id = !joint_source.child("IDREF_array").empty()};
  out.joints = sources.words(joint_source);
  if (out.joints.size() > most_joints) {
    return fail(Code::invalid_value, "a skin has more than 65535 joints",
                sources.document().where(skin));
  }
  MESHKILN_CHECK(read_binds(skin, origin, out, sources));

  const Element element = skin.child("vertex_weights");
  MESHKILN_TRY(const WeightLists lists, read_weights(element, joint_source, out, sources));
  const std::uint64_t strays = lists.visit(positions, [&](std::uint32_t, Influence influence) {
    if (influence.joint == lists.spare_joint) out.has_spare_joint = true;
  });
  if (strays != 0) {
    sources.log().warn(element,
                       diagnose(Code::value_repaired,
                                "a skin weight is negative, not finite or for no joint or vertex, "
                                "and was dropped"),
                       strays);
  }
  const Influences influences(positions, [&](const auto& add) { lists.visit(positions, add); });
  for (BuiltPrimitive& built : primitives) {
    MESHKILN_TRY(const bool unweighted, attach_influences(built, influences, lists.spare_joint,
                                                          sources.document().limits()));
    out.has_spare_joint = out.has_spare_joint || unweighted;
    count_derived(built.primitive.attributes.size() * built.sources.size() * sizeof(Joints));
  }
  return out;
}

Result<MorphSource> read_morph(Element morph, Sources& sources) {
  const Element inputs = morph.child("targets");
  MorphSource out{.is_relative = attribute_of(morph, "method") == "RELATIVE",
                  .weights = sources.source_of(input_of(inputs, "MORPH_WEIGHT"))};
  const std::vector<std::string> ids =
      sources.words(sources.source_of(input_of(inputs, "MORPH_TARGET")));
  MESHKILN_TRY(const Table weights, sources.table(out.weights, Columns::all));
  for (std::size_t i = 0; i < ids.size(); ++i) {
    const Element target =
        out.targets.emplace_back(sources.document().find_from(morph, ids[i], "geometry"));
    if (!target) sources.log().missing(morph, "geometry", ids[i]);
    float weight = i < weights.values.size() ? weights.values[i] : 0;
    if (!std::isfinite(weight)) {
      sources.log().repaired(out.weights, "a morph weight is not finite; 0 is used");
      weight = 0;
    }
    out.morphs.push_back({target ? label_of(target) : to_utf8(ids[i]), weight});
  }
  return out;
}

}  // namespace meshkiln::collada
