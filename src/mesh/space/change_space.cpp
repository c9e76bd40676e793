#include "mesh/space/change_space.hpp"

#include <fmt/core.h>

#include <map>
#include <tuple>

#include "core/buffer.hpp"
#include "core/number.hpp"
#include "core/parallel.hpp"
#include "core/try.hpp"
#include "mesh/space/far_parts.hpp"
#include "mesh/space/space_map.hpp"
#include "mesh/tasks.hpp"
#include "meshkiln/details.hpp"
#include "scene/extensions.hpp"

namespace meshkiln {
namespace {

/// How a stream's values change.
enum class Rule : std::uint8_t { none, point, direction, tangent, uv, uv_offset, winding };

Rule rule_for(Semantic semantic, bool is_offset, const SpaceMap& map) {
  if (semantic == Semantic::position && (map.turns() || map.scale() != 1)) return Rule::point;
  if (semantic == Semantic::normal && map.turns()) return Rule::direction;
  if (semantic == Semantic::tangent && map.turns()) {
    return is_offset ? Rule::direction : Rule::tangent;
  }
  // Tangents keep their sign here: the picture on the surface, and so its bitangent, stays.
  if (semantic == Semantic::uv && map.flips_v()) return is_offset ? Rule::uv_offset : Rule::uv;
  return Rule::none;
}

template <class T, class Change>
Stream mapped(const Stream& stream, const Change& change) {
  const Array<T> values = stream.to_array<T>();
  Buffer<T> result(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) result[i] = change(values[i]);
  return Stream::of(std::move(result).share());
}

template <class T>
Stream reversed(const Stream& stream) {
  const Array<T> indices = stream.to_array<T>();
  Buffer<T> result(indices.size());
  for (std::size_t i = 0; i < indices.size(); i += 3) {
    result[i] = indices[i];
    result[i + 1] = indices[i + 2];
    result[i + 2] = indices[i + 1];
  }
  return Stream::of(std::move(result).share());
}

Stream changed(const Stream& stream, Rule rule, const SpaceMap& map) {
  switch (rule) {
    case Rule::point:
      return mapped<Vec3>(stream, [&](Vec3 p) { return map.point(p); });
    case Rule::direction:
      return mapped<Vec3>(stream, [&](Vec3 v) { return map.direction(v); });
    case Rule::tangent:
      return mapped<Vec4>(stream, [&](Vec4 t) {
        const Vec3 v = map.direction({t.x, t.y, t.z});
        return Vec4{v.x, v.y, v.z, map.mirrors() ? -t.w : t.w};
      });
    case Rule::uv:
      return mapped<Vec2>(stream, [](Vec2 uv) { return Vec2{uv.x, 1 - uv.y}; });
    case Rule::uv_offset:
      return mapped<Vec2>(stream, [](Vec2 uv) { return Vec2{uv.x, 0 - uv.y}; });
    case Rule::winding:
      return stream.format.type == ComponentType::u16 ? reversed<std::uint16_t>(stream)
                                                      : reversed<std::uint32_t>(stream);
    case Rule::none:
      break;
  }
  return stream;
}

/// Streams waiting to be changed. One that primitives share is changed once, and stays shared.
class StreamQueue {
 public:
  void add(Stream& stream, Rule rule) {
    if (rule == Rule::none) return;
    const Key key{stream.bytes.data(),      stream.count, stream.stride, stream.format.type,
                  stream.format.normalized, rule};
    const auto [entry, is_new] = job_of_.try_emplace(key, jobs_.size());
    if (is_new) {
      jobs_.push_back({.rule = rule});
      sizes_.push_back(stream.count);
    }
    jobs_[entry->second].users.push_back(&stream);
  }

  void run(const SpaceMap& map, const Executor& executor) {
    run_sized(executor, sizes_, TaskKind::serial, [&](std::size_t i) {
      const Stream result = changed(*jobs_[i].users.front(), jobs_[i].rule, map);
      for (Stream* user : jobs_[i].users) *user = result;
    });
  }

 private:
  using Key = std::tuple<const std::byte*, std::size_t, std::size_t, ComponentType, bool, Rule>;
  struct Job {
    Rule rule = Rule::none;
    std::vector<Stream*> users{};
  };

  std::map<Key, std::size_t> job_of_;
  std::vector<Job> jobs_;
  std::vector<std::size_t> sizes_;
};

void change_meshes(Scene& scene, const SpaceMap& map, const Executor& executor) {
  StreamQueue queue;
  const auto add = [&](std::vector<Attribute>& attributes, bool are_offsets) {
    for (Attribute& attribute : attributes) {
      queue.add(attribute.stream, rule_for(attribute.semantic, are_offsets, map));
    }
  };
  for (Mesh& mesh : scene.meshes) {
    for (Primitive& primitive : mesh.primitives) {
      add(primitive.attributes, false);
      for (MorphTarget& target : primitive.targets) add(target.attributes, true);
      if (map.mirrors() && primitive.topology == Topology::triangles) {
        queue.add(primitive.index_stream, Rule::winding);
      }
    }
  }
  queue.run(map, executor);
}

/// Changes each key's value and, if cubic, its tangents.
template <class T, class Change>
void change_keys(Channel& channel, const Change& change) {
  const Stream keys{channel.values.bytes(), format_of<T>,
                    channel.values.size() / format_of<T>.components, sizeof(T)};
  const Bytes bytes = mapped<T>(keys, change).bytes;
  channel.values = {{reinterpret_cast<const float*>(bytes.data()), channel.values.size()},
                    bytes.owner()};
}

void change_channel(Channel& channel, const SpaceMap& map) {
  if (channel.target == ChannelTarget::translation) {
    change_keys<Vec3>(channel, [&](Vec3 p) { return map.point(p); });
  } else if (channel.target == ChannelTarget::rotation) {
    change_keys<Quat>(channel, [&](Quat q) { return map.rotation(q); });
  } else if (channel.target == ChannelTarget::scale) {
    change_keys<Vec3>(channel, [&](Vec3 factors) { return map.scale_factors(factors); });
  }
}

void change_transforms(Scene& scene, const SpaceMap& map) {
  for (Node& node : scene.nodes) {
    node.transform = map.transform(node.transform);
    if (node.instances.transforms.empty()) continue;
    Buffer<Transform> instances(node.instances.transforms.size());
    for (std::size_t i = 0; i < instances.size(); ++i) {
      instances[i] = map.transform(node.instances.transforms[i]);
    }
    node.instances.transforms = std::move(instances).share();
  }
  for (Skin& skin : scene.skins) {
    for (Mat4& matrix : skin.inverse_bind) matrix = map.matrix(matrix);
  }
  for (Clip& clip : scene.clips) {
    for (Channel& channel : clip.channels) change_channel(channel, map);
    for (Channel& channel : clip.root_motion) change_channel(channel, map);
  }
}

/// Moves each camera and directed light that shares its node with something else to a new child.
/// Returns, for each node, whether it now holds one.
std::vector<bool> isolate_aimed_nodes(Scene& scene) {
  const std::size_t count = scene.nodes.size();
  std::vector<bool> is_joint(count);
  for (const Skin& skin : scene.skins) {
    for (const NodeIndex joint : skin.joints) is_joint[joint.value] = true;
  }
  std::vector<bool> aimed(count);
  for (std::size_t i = 0; i < count; ++i) {
    Node& node = scene.nodes[i];
    if (!node.camera && (!node.light || scene[node.light].type == LightType::point)) continue;
    aimed[i] = node.children.empty() && !node.mesh && !is_joint[i];
    if (aimed[i]) continue;
    node.children.emplace_back(scene.nodes.size());
    scene.add(Node{.name = node.name + (node.camera ? ".camera" : ".light"),
                   .camera = std::exchange(node.camera, {}),
                   .light = std::exchange(node.light, {})});
    aimed.push_back(true);
  }
  return aimed;
}

/// Every node's own axes turned with the space, but cameras and lights must keep to -Z.
void restore_aim(Scene& scene, const SpaceMap& map, const SpaceMap& back) {
  const Quat aim = map.aim();
  const std::vector<bool> aimed = isolate_aimed_nodes(scene);
  for (std::size_t i = 0; i < aimed.size(); ++i) {
    if (!aimed[i]) continue;
    Transform& transform = scene.nodes[i].transform;
    transform.rotation = transform.rotation * aim;
    transform.scale = back.scale_factors(transform.scale);
  }
  for (Clip& clip : scene.clips) {
    for (Channel& channel : clip.channels) {
      if (!channel.node || !aimed[channel.node.value]) continue;
      if (channel.target == ChannelTarget::rotation) {
        change_keys<Quat>(channel, [&](Quat q) { return q * aim; });
      } else if (channel.target == ChannelTarget::scale) {
        change_channel(channel, back);
      }
    }
  }
}

/// 0.01 for 0.01f, which is 0.0099999998: enough to move a map by decimetres.
double unit_as_written(float unit) {
  const std::string text = fmt::format("{}", unit);
  double number = 0;
  const bool is_read =
      parse_number(text.data(), text.data() + text.size(), number, DecimalComma::no) != nullptr;
  return is_read ? number : unit;
}

}  // namespace

Result<std::vector<Diagnostic>> apply_space_exactly(Scene& scene, const SpaceOptions& options,
                                                    const Executor& executor,
                                                    std::optional<double> from_unit) {
  const double unit = from_unit.value_or(unit_as_written(options.from.unit));
  FarParts parts{.unit = unit_as_written(options.to.unit), .derives_keys = false};
  std::vector<Vec3d> translations;
  if (unit != parts.unit && has_far_nodes(scene, unit)) {
    const SpaceMap map(options);
    for (const Node& node : scene.nodes) {
      translations.push_back(to_vec3d(map.direction(node.transform.translation)) *
                             (unit / parts.unit));
    }
  }
  MESHKILN_TRY(std::vector<Diagnostic> warnings, apply_space(scene, options, executor));
  for (std::size_t i = 0; i < translations.size(); ++i) {
    parts.transforms.emplace_back(
        NodeIndex(i), with_translation(to_affine(scene.nodes[i].transform), translations[i]));
  }
  place_far_parts(scene, parts);
  return warnings;
}

Result<std::vector<Diagnostic>> apply_space(Scene& scene, const SpaceOptions& options,
                                            const Executor& executor) {
  if (options.from == options.to) return {};
  const SpaceMap map(options);
  change_meshes(scene, map, executor);
  if (map.turns() || map.scale() != 1) change_transforms(scene, map);
  if (map.turns()) restore_aim(scene, map, SpaceMap({.from = options.to, .to = options.from}));
  std::vector<Diagnostic> warnings = change_properties(scene, map);
  // They may hold lengths and directions, or give meaning to attributes that do.
  outdate_extensions_if(scene, [](const UnknownExtension&) { return true; });

  if (map.scale() != 1 && !validate(scene)) {
    return fail(InvalidArgument{
        .name = "unit",
        .value = fmt::format("{}", options.to.unit != 1 ? options.to.unit : options.from.unit),
        .allowed = "one in which the scene's lengths fit a float"});
  }
  return warnings;
}

}  // namespace meshkiln
