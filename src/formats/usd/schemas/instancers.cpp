// PointInstancers: a prototype's nodes once, with a list of instances on each mesh, or else a copy
// of them for each instance.

#include <algorithm>
#include <set>

#include "formats/usd/schemas/hierarchy.hpp"

namespace meshkiln::usd {
namespace {

std::set<double> masked_ids(Import& import, const Prim& prim) {
  std::vector<Listed> inactive;
  for (std::size_t i = prim.opinions.size(); i-- > 0;) {
    const Opinion& opinion = prim.opinions[i];
    if (const Rep value = opinion.layer().field(*opinion.spec, "inactiveIds"_t))
      apply_edits(inactive, opinion.layer().list(value), 0);
  }
  std::vector<double> ids = import.value(prim, "invisibleIds").doubles();
  for (const Listed& each : inactive) ids.push_back(each.item.number);
  std::erase_if(ids, [](double id) { return std::isnan(id); });
  return {ids.begin(), ids.end()};
}

void report_instance_primvars(Import& import, const Prim& prim) {
  const auto is_primvar = [](std::string_view name) {
    return name.starts_with("primvars:") && !name.ends_with(":indices");
  };
  for (const Token name : properties_of(prim, is_primvar)) {
    const Token spread = metadata_of(prim, name, "interpolation"_t).word();
    if (spread != Token::empty && spread != "constant"_t && attribute_of(prim, name))
      import.dropped(prim, "each instance's own " + import.label(name));
  }
}

/// Each of `inner`, moved by `relative` and then by each of `outer`. Empty if any shears.
Array<Transform> combine(const std::vector<Placement>& outer, const Matrix& relative,
                         const Array<Transform>& inner) {
  const std::size_t each = std::max<std::size_t>(inner.size(), 1);
  count_decoded(outer.size(), each * sizeof(Transform));
  Buffer<Transform> all(outer.size() * each);
  Poller poller(std::size_t{1} << 12);
  for (std::size_t k = 0; k < each; ++k) {
    const Matrix matrix = inner.empty() ? relative : relative * matrix_of(inner[k]);
    const bool is_identity = matrix == Matrix(1);
    for (std::size_t i = 0; i < outer.size(); ++i) {
      const Placement whole = is_identity ? outer[i] : placement_of(matrix_of(outer[i]) * matrix);
      if (whole.inner) return {};
      all[i * each + k] = narrow(whole);
      poller.add(1);
    }
  }
  return std::move(all).share();
}

}  // namespace

std::vector<Hierarchy::Crowd> Hierarchy::crowds_of(const Prim& prim, std::size_t count) {
  std::vector<Crowd> crowds;
  for (const Path path : targets_of(prim, import_.token("prototypes"))) {
    crowds.push_back({path > Path::root ? import_.stage.find(path) : nullptr});
    if (crowds.back().prototype == nullptr)
      import_.warn(prim, diagnose(InvalidReference{"prototype", import_.paths.text_of(path)}));
  }
  const Array<std::uint32_t> choices = import_.value(prim, "protoIndices").indices();
  const std::set<double> masked = masked_ids(import_, prim);
  const std::vector<double> ids =
      masked.empty() ? std::vector<double>() : import_.value(prim, "ids").doubles();
  bool has_strays = choices.size() > count;
  reserve_memory(count * sizeof(std::uint32_t));
  for (std::uint32_t i = 0; i < std::min(choices.size(), count); ++i) {
    if (masked.contains(i < ids.size() ? ids[i] : i)) continue;
    has_strays = has_strays || choices[i] >= crowds.size();
    if (choices[i] < crowds.size()) crowds[choices[i]].members.push_back(i);
  }
  if (has_strays) {
    import_.warn(prim, diagnose(Code::invalid_value,
                                "an instance lacks its position or prototype, and is dropped"));
  }
  std::erase_if(crowds, [](const Crowd& crowd) {
    return crowd.prototype == nullptr || crowd.members.empty();
  });
  return crowds;
}

/// Returns the node that takes the instance's place.
NodeIndex Hierarchy::add_copy(const Crowd& crowd, Place place) {
  place.parent = import_.add_node(import_.label(crowd.prototype->name) + ".instance", place.parent);
  place.copy = ++copies_;
  visit(*crowd.prototype, place);
  return place.parent;
}

/// Lets the copy that was added last stand for the whole crowd, unless an instance would shear.
bool Hierarchy::share_copy(NodeIndex holder, std::size_t first_use, const Crowd& crowd,
                           const PlacementTracks& tracks) {
  const std::span<Node> nodes = std::span(import_.scene.nodes).subspan(holder.value);
  std::vector<Matrix> relative(nodes.size(), Matrix(1));
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    relative[i] *= matrix_of(nodes[i].transform);
    for (const NodeIndex child : nodes[i].children)
      relative[child.value - holder.value] = relative[i];
  }
  const auto memory = count_memory(crowd.members.size() * sizeof(Placement));
  std::vector<Placement> places(crowd.members.size());
  for (std::size_t i = 0; i < places.size(); ++i) places[i] = tracks.at_start(crowd.members[i]);

  const std::span<const Meshes::Use> uses = std::span(meshes_.uses()).subspan(first_use);
  std::vector<Array<Transform>> lists;
  for (const Meshes::Use& use : uses) {
    const std::size_t i = use.node.value - holder.value;
    lists.push_back(combine(places, relative[i], nodes[i].instances.transforms));
    if (lists.back().empty()) return false;
  }
  for (std::size_t i = 0; i < uses.size(); ++i)
    import_.scene[uses[i].node].instances.transforms = lists[i];
  for (Node& node : nodes) node.transform = {};
  auto& exact = import_.exact.transforms;
  while (!exact.empty() && !(exact.back().first < holder)) exact.pop_back();
  return true;
}

void Hierarchy::add_instancer(const Prim& prim, const Place& place) {
  report_instance_primvars(import_, prim);
  const Value wide = import_.attribute(prim, "orientationsf");
  std::array values{import_.attribute(prim, "positions"),
                    wide ? wide : import_.attribute(prim, "orientations"),
                    import_.attribute(prim, "scales")};
  // Where instances come and go, the elements of two samples are not the same instance.
  if (!Track(import_.attribute(prim, "protoIndices"), import_.clock).is_constant()) {
    for (Value& value : values) value = import_.at_start(value);
  }
  const PlacementTracks tracks{{&import_.keep_track(values[0]), &import_.keep_track(values[1]),
                                &import_.keep_track(values[2])}};
  const bool moves = import_.options.clips && !tracks.is_constant();
  const Scene& scene = import_.scene;
  const auto own_things = [&] {
    return import_.motions.size() + skeletons_.size() + scene.cameras.size() + scene.lights.size();
  };

  for (const Crowd& crowd : crowds_of(prim, tracks.parts[0]->size(0) / 3)) {
    const std::size_t things = own_things();
    const std::size_t first_use = meshes_.uses().size();
    NodeIndex holder = add_copy(crowd, place);
    const bool can_share = !moves && own_things() == things && crowd.members.size() > 1;
    if (can_share && share_copy(holder, first_use, crowd, tracks)) continue;
    const std::uint64_t each = scene.nodes.size() - holder.value - 1;
    or_stop(check_limit("instances", copied_nodes_ + each * (crowd.members.size() - 1),
                        import_.options.limits.instances));
    for (std::size_t i = 0; i < crowd.members.size(); ++i) {
      if (i > 0) holder = add_copy(crowd, place);
      import_.scene[holder].transform = narrow(tracks.at_start(crowd.members[i]));
      tracks.animate(import_, holder, crowd.members[i], place.magnified);
    }
  }
}

}  // namespace meshkiln::usd
