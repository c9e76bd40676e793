#include "formats/gltf/read/primitive.hpp"

#include <algorithm>
#include <tuple>

#include "core/budget.hpp"
#include "core/try.hpp"
#include "formats/gltf/read/places.hpp"
#include "formats/gltf/read/topology.hpp"
#include "formats/gltf/schema.hpp"
#include "input/vertex_colors.hpp"

namespace meshkiln::gltf::read {
namespace {

auto key_of(const Attribute& attribute) {
  return std::tie(attribute.semantic, attribute.set, attribute.name);
}

bool is_skinning(const Attribute& attribute) {
  return attribute.semantic == Semantic::joints || attribute.semantic == Semantic::weights;
}

class PrimitiveReader {
 public:
  PrimitiveReader(const Assembly& file, const PrimitiveSource& source, Primitive& primitive)
      : file_(file), source_(source), record_(source.record), primitive_(primitive) {}

  Result<bool> read() {
    const NamedIndices attributes = record_.attributes;
    const auto positions = std::ranges::find(attributes, "POSITION", &NamedIndex::name);
    if (positions == attributes.end()) return drop("a primitive without positions");

    // The positions go first, since they set the count of all the rest.
    primitive_.attributes.reserve(attributes.size());
    MESHKILN_CHECK(add(*positions, false, primitive_.attributes));
    vertices_ = primitive_.attributes[0].stream.count;
    if (*vertices_ == 0) return drop("a primitive without vertices");
    for (const NamedIndex& attribute : attributes) {
      if (&attribute == &*positions) continue;
      MESHKILN_CHECK(add_if_sound(attribute, false, primitive_.attributes));
    }
    put_in_order(primitive_.attributes);
    finish_skinning();
    MESHKILN_CHECK(read_targets());
    MESHKILN_CHECK(read_indices());
    if (primitive_.index_stream.empty()) return drop("a primitive with too few corners to draw");
    return !has_normals_;
  }

 private:
  struct JointSet {
    std::uint32_t set = 0;
    Use use;
    std::uint32_t largest = 0;
  };

  bool drop(const char* what) {
    file_.context.warn(diagnose(FeatureDropped{what}, source_.where()));
    return false;
  }

  void warn(Code code, const Use& use, std::string_view problem) const {
    file_.warn(code, fmt::format("accessor {} ({}) {}", use.accessor, use.semantic, problem),
               pointer("/accessors/{}", use.accessor));
  }

  Result<Values> values_of(const Use& use, bool in_target) {
    if (source_.draco != nullptr && !in_target) {
      const NamedIndices decoded = record_.draco->attributes;
      const auto found = std::ranges::find(decoded, use.semantic, &NamedIndex::name);
      if (found != decoded.end()) {
        return file_.accessors.adopt(use, source_.draco->attributes[found - decoded.begin()]);
      }
    }
    return file_.accessors.read(use);
  }

  /// What Draco decodes is one primitive's own, whichever accessor it stands for.
  void repair(Stream& stream, Repairs::Key key, std::uint64_t bytes,
              const std::function<Stream()>& make) const {
    const auto shared = source_.draco == nullptr ? std::optional(key) : std::nullopt;
    stream = source_.repairs.copy(shared, bytes, make);
  }

  /// Exporters leave NaN where a direction, a UV or a weight is undefined, and viewers draw the
  /// rest.
  Result<void> repair_non_finite(const Use& use, Semantic semantic, bool in_target,
                                 Stream& stream) {
    if (semantic == Semantic::custom) return {};
    if (semantic == Semantic::color || semantic == Semantic::joints ||
        (semantic == Semantic::position && !in_target)) {
      return malformed(use, Fault::non_finite, "a value is not finite");
    }
    if (semantic == Semantic::normal && !in_target) {
      warn(Code::non_finite_value, use, "has normals that are not finite");
      return {};
    }
    repair(stream, {Repairs::Kind::non_finite, use.accessor}, stream.bytes.size(),
           [&] { return with_zeros_for_non_finite(stream); });
    warn(Code::non_finite_value, use, "has values that are not finite, which were set to 0");
    return {};
  }

  /// A tangent has a handedness, and its offset has none.
  void fit_tangents(const Use& use, bool in_target, Stream& stream) {
    const std::uint8_t components = in_target ? 3 : 4;
    if (stream.format.components == components) return;
    repair(stream, {Repairs::Kind::tangent_size, use.accessor}, stream.count * sizeof(Vec4), [&] {
      return stream.packed({ComponentType::f32, components});
    });
    warn(Code::value_repaired, use, fmt::format("was read as VEC{}", components));
  }

  Result<void> add(const NamedIndex& named, bool in_target, std::vector<Attribute>& attributes) {
    Attribute attribute = attribute_named(named.name);
    if (named.name.empty() || (in_target && is_skinning(attribute))) {
      drop("an attribute without a name, or a morph of joints or weights");
      return {};
    }
    const Semantic semantic = attribute.semantic;
    if (semantic == Semantic::color && drops_colors(file_.context.options())) return {};
    const Use use{named.index, named.name, shape_of(semantic), vertices_};
    MESHKILN_TRY(Values values, values_of(use, in_target));
    const bool finite = values.finite();
    if (!finite) MESHKILN_CHECK(repair_non_finite(use, semantic, in_target, values.stream));

    if (semantic == Semantic::tangent) fit_tangents(use, in_target, values.stream);
    if (semantic == Semantic::normal && !in_target) has_normals_ = finite;
    if (semantic == Semantic::joints) joint_sets_.push_back({attribute.set, use, values.largest});
    if (semantic == Semantic::color && !in_target) check_range(use, values.stream);
    attribute.stream = std::move(values.stream);
    attributes.push_back(std::move(attribute));
    return {};
  }

  /// A colour set that is declared must never pass for absent.
  Result<void> add_if_sound(const NamedIndex& named, bool in_target,
                            std::vector<Attribute>& attributes) {
    Result<void> added = add(named, in_target, attributes);
    if (added || named.semantic == Semantic::color) return added;
    return file_.pass_over(std::move(added.error()), "the attribute");
  }

  void check_range(const Use& use, const Stream& colors) {
    const bool is_new = source_.draco != nullptr || source_.colors_seen.insert(use.accessor).second;
    if (is_new && exceeds_unit_range(colors)) {
      warn(Code::color_out_of_range, use, "has values outside 0 to 1");
    }
  }

  /// Sorts by key. Of two with the same key, the first stays.
  void put_in_order(std::vector<Attribute>& attributes) {
    const auto not_before = [](const Attribute& a, const Attribute& b) {
      return key_of(a) >= key_of(b);
    };
    if (std::ranges::adjacent_find(attributes, not_before) == attributes.end()) return;
    std::ranges::stable_sort(attributes, {}, key_of);
    const auto repeats = std::unique(attributes.begin(), attributes.end(), not_before);
    if (repeats != attributes.end()) drop("a second attribute with the same name");
    attributes.erase(repeats, attributes.end());
  }

  /// The attributes must be in order.
  Attribute* find_sorted(Semantic semantic, std::uint32_t set) {
    const Attribute wanted{.semantic = semantic, .set = set};
    const auto found = std::ranges::lower_bound(primitive_.attributes, key_of(wanted), {}, key_of);
    return found != primitive_.attributes.end() && key_of(*found) == key_of(wanted) ? &*found
                                                                                    : nullptr;
  }

  void finish_skinning() {
    bool unpaired = false;
    for (Attribute& attribute : primitive_.attributes) {
      if (is_skinning(attribute) && (find_sorted(Semantic::joints, attribute.set) == nullptr ||
                                     find_sorted(Semantic::weights, attribute.set) == nullptr)) {
        attribute.stream = {};
        unpaired = true;
      }
    }
    if (unpaired) {
      std::erase_if(primitive_.attributes, [](const Attribute& a) { return a.stream.empty(); });
      drop("a set of joints without weights, or of weights without joints");
    }
    for (const JointSet& joints : joint_sets_) {
      Attribute* const attribute = find_sorted(Semantic::joints, joints.set);
      if (attribute != nullptr) check_joints(joints, attribute->stream);
    }
  }

  /// Exporters leave anything in a joint without weight, and early ones wrote joints as floats.
  void check_joints(const JointSet& joints, Stream& stream) {
    const ComponentType type = stream.format.type;
    const bool well_typed =
        (type == ComponentType::u8 || type == ComponentType::u16) && !stream.format.normalized;
    if (well_typed && joints.largest < source_.joints) return;

    Stream& weights = find_sorted(Semantic::weights, joints.set)->stream;
    const auto written = reinterpret_cast<std::uintptr_t>(weights.bytes.data());
    repair(weights, {Repairs::Kind::weights, joints.use.accessor, written, source_.joints},
           stream.count * sizeof(Vec4),
           [&] { return on_known_joints(weights, stream, source_.joints); });
    repair(stream, {Repairs::Kind::joints, joints.use.accessor, 0, source_.joints},
           stream.count * sizeof(Joints),
           [&] { return with_known_joints(stream, source_.joints); });
    if (reinterpret_cast<std::uintptr_t>(weights.bytes.data()) != written) {
      warn(Code::value_repaired, joints.use,
           "gives weight to joints that the skin lacks; those weights were set to 0");
      return;
    }
    warn(Code::value_repaired, joints.use,
         well_typed ? "names joints that the skin lacks, without weight; they were set to 0"
                    : "was converted to unsigned shorts");
  }

  Result<void> read_targets() {
    const std::size_t morphs = file_.scene.meshes[source_.mesh].morphs.size();
    if (morphs == 0) return {};
    count_decoded(morphs * sizeof(MorphTarget));
    reserve_memory(morphs * sizeof(MorphTarget));
    primitive_.targets.resize(morphs);
    const auto targets = record_.targets;
    for (std::size_t i = 0; i < targets.size(); ++i) {
      std::vector<Attribute>& attributes = primitive_.targets[i].attributes;
      checkpoint();
      attributes.reserve(targets[i].size());
      for (const NamedIndex& attribute : targets[i]) {
        MESHKILN_CHECK(add_if_sound(attribute, true, attributes));
      }
      put_in_order(attributes);
    }
    return {};
  }

  Result<std::optional<Stream>> stored_indices(bool decoded) {
    if (!decoded && record_.indices == absent) return std::nullopt;
    const Use use{record_.indices, "indices", index_shape};
    MESHKILN_TRY(Values values, decoded ? file_.accessors.adopt(use, source_.draco->indices)
                                        : file_.accessors.read(use));
    if (values.largest >= *vertices_) {
      return malformed(
          use, Fault::bounds,
          fmt::format("it names vertex {}, but the primitive has {}", values.largest, *vertices_));
    }
    return std::move(values.stream);
  }

  Result<void> read_indices() {
    if (record_.mode > static_cast<std::uint32_t>(Mode::triangle_fan)) {
      return fail(Code::invalid_value,
                  fmt::format("a primitive's mode is {}; glTF defines 0 to 6", record_.mode),
                  source_.where());
    }
    auto mode = static_cast<Mode>(record_.mode);
    primitive_.topology = topology_of(mode);
    // Draco holds a list of triangles or a cloud of points, whatever the mode was.
    const bool decoded = source_.draco != nullptr && primitive_.topology == Topology::triangles;
    if (decoded) mode = Mode::triangles;
    MESHKILN_TRY(std::optional<Stream> indices, stored_indices(decoded));

    const std::size_t count = indices ? indices->count : *vertices_;
    const std::size_t corners = corner_count(mode, count);
    const std::uint64_t needed = std::max(corners, *vertices_);
    const std::uint64_t allowed = file_.most_elements();
    if (needed > allowed) return fail(LimitExceeded{"elements", needed, allowed}, source_.where());
    if (corners < count) {
      file_.warn(Code::incomplete_face, "a primitive's last corners make no whole face or line",
                 source_.where());
    }
    if (!indices || !is_ready(mode, elements_of(*indices))) {
      count_derived(corners * index_size(indices, *vertices_));
    }
    primitive_.index_stream = as_list(mode, std::move(indices), *vertices_);
    return {};
  }

  const Assembly& file_;
  const PrimitiveSource& source_;
  const PrimitiveRecord& record_;
  Primitive& primitive_;
  std::optional<std::size_t> vertices_;
  std::vector<JointSet> joint_sets_;
  bool has_normals_ = false;
};

}  // namespace

Shape shape_of(Semantic semantic) {
  constexpr Shape::Storage fraction = Shape::Storage::fraction;
  switch (semantic) {
    case Semantic::position:
      return {3, 3};
    case Semantic::normal:
      return {3, 3, fraction};
    case Semantic::tangent:
    case Semantic::color:
      return {3, 4, fraction};
    case Semantic::uv:
      return {2, 2};
    case Semantic::joints:
      return {4, 4};
    case Semantic::weights:
      return {4, 4, fraction};
    default:
      return {};
  }
}

Location PrimitiveSource::where() const {
  return pointer("/meshes/{}/primitives/{}", mesh, position_in_mesh);
}

Result<bool> read_primitive(const Assembly& file, const PrimitiveSource& source,
                            Primitive& primitive) {
  return PrimitiveReader(file, source, primitive).read();
}

}  // namespace meshkiln::gltf::read
