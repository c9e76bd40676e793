#include "meshkiln/runtime/instance.hpp"

#include <map>

#include "c/runtime/assets.hpp"
#include "c/values.hpp"

namespace meshkiln::c {

template <>
struct Behind<mk_instance> {
  using Override = std::shared_ptr<Owned<mk_material_asset>>;

  std::shared_ptr<Owned<mk_scene_asset>> scene;
  std::optional<runtime::Instance> instance;
  /// By node and slot.
  std::map<std::pair<std::uint32_t, std::uint32_t>, Override> overrides;
  /// Overrides that the draws may point to until the next update.
  std::vector<Override> replaced;
  /// Room for every submesh of every node.
  std::span<mk_draw*> draws;
};

template <>
struct Behind<mk_bound_clip> {
  runtime::BoundClip bound;
};

namespace {

const mk_material_asset* material_for(const Owned<mk_instance>& owned, const runtime::Draw& draw) {
  const auto chosen = owned.overrides.find({draw.node, draw.part().slot});
  if (chosen != owned.overrides.end() && chosen->second) return &chosen->second->shown;
  const mk_owner& reached = *owned.scene->reached.at(draw.material);
  return &static_cast<const Owned<mk_material_asset>&>(reached).shown;
}

void show_instance(Owned<mk_instance>& owned) {
  const runtime::Instance& instance = *owned.instance;
  mk_instance& shown = owned.shown;
  shown.world = to_c(instance.world().data());
  shown.time = instance.time();
  shown.root_motion = to_c(instance.root_motion());
  shown.draw_count = 0;
  for (const runtime::Draw& draw : instance.draws()) {
    const mk_mesh_asset* mesh = shown.scene->nodes[draw.node]->mesh;
    const auto* submeshes = draw.lod == 0 ? mesh->submeshes : mesh->lods[draw.lod - 1]->submeshes;
    *owned.draws[shown.draw_count++] = {.node = draw.node,
                                        .mesh = mesh,
                                        .submesh = submeshes[draw.submesh],
                                        .material = material_for(owned, draw),
                                        .world = to_c(draw.world),
                                        .palette = to_c(draw.palette.data()),
                                        .joint_count = draw.palette.size(),
                                        .morph_weights = draw.morph_weights.data(),
                                        .instances = to_c(draw.instances.data()),
                                        .instance_count = draw.instances.size()};
  }
  owned.replaced.clear();
}

/// Calls `change` with the C++ instance.
template <class Change>
bool change_instance(mk_instance* instance, mk_error** error, const Change& change) {
  return call(error, [&] {
    change(*owner_of(instance, "instance").instance);
    return true;
  });
}

std::uint32_t node_in(const runtime::Instance& instance, std::uint32_t node) {
  return below(node, instance.scene()->nodes.size(), "node");
}

runtime::PlayOptions play_options(const mk_play_options* options) {
  const mk_play_options o = given(options);
  runtime::PlayOptions play{.fade = if_finite(o.fade, "fade"),
                            .speed = if_finite(o.speed, "speed") == 0 ? 1 : o.speed,
                            .start = if_finite(o.start, "start")};
  if (below(o.loop, MK_LOOP_ONCE + 1, "loop") != MK_LOOP_UNSTATED)
    play.loop = o.loop == MK_LOOP_REPEAT;
  return play;
}

}  // namespace
}  // namespace meshkiln::c

using namespace meshkiln;
using namespace meshkiln::c;

mk_instance* mk_instantiate(const mk_scene_asset* scene, mk_error** error) {
  return call(error, [&] {
    const auto owned = make_owned<mk_instance>();
    owned->scene = owner_of(scene, "scene").share();
    owned->instance = take(runtime::instantiate(owned->scene->asset));
    std::size_t most_draws = 0;
    for (const runtime::SceneNode& node : owned->scene->asset->nodes)
      most_draws += node.mesh ? node.mesh->submeshes.size() : 0;
    owned->draws = owned->store.list<mk_draw>(most_draws);
    owned->shown.scene = &owned->scene->shown;
    owned->shown.draws = owned->draws.data();
    show_instance(*owned);
    return hand_over(owned);
  });
}

bool mk_update(mk_instance* instance, float seconds, mk_error** error) {
  return change_instance(instance, error, [&](runtime::Instance& changed) {
    changed.update(if_finite(seconds, "seconds"));
    show_instance(owner_of(instance, "instance"));
  });
}

bool mk_set_transform(mk_instance* instance, uint32_t node, const mk_transform* transform,
                      mk_error** error) {
  return change_instance(instance, error, [&](runtime::Instance& changed) {
    for (const float value :
         std::bit_cast<std::array<float, 10>>(*required(transform, "transform")))
      if_finite(value, "transform");
    changed.local(node_in(changed, node)) = std::bit_cast<Transform>(*transform);
  });
}

bool mk_set_morph_weight(mk_instance* instance, uint32_t node, uint32_t morph, float weight,
                         mk_error** error) {
  return change_instance(instance, error, [&](runtime::Instance& changed) {
    const std::span<float> weights = changed.morph_weights(node_in(changed, node));
    weights[below(morph, weights.size(), "morph")] = if_finite(weight, "weight");
  });
}

bool mk_set_visible(mk_instance* instance, uint32_t node, bool visible, mk_error** error) {
  return change_instance(instance, error, [&](runtime::Instance& changed) {
    changed.set_visible(node_in(changed, node), visible);
  });
}

bool mk_set_material(mk_instance* instance, uint32_t node, uint32_t slot,
                     const mk_material_asset* material, mk_error** error) {
  return change_instance(instance, error, [&](runtime::Instance& changed) {
    Owned<mk_instance>& owned = owner_of(instance, "instance");
    const auto chosen = material != nullptr ? owner_of(material, "material").share() : nullptr;
    if (!changed.set_material(node_in(changed, node), slot, chosen ? chosen->asset : nullptr))
      refuse("slot", std::to_string(slot), "a material slot of the node's mesh");
    owned.replaced.push_back(std::exchange(owned.overrides[{node, slot}], chosen));
  });
}

bool mk_set_variant(mk_instance* instance, const char* name, mk_error** error) {
  return change_instance(instance, error, [&](runtime::Instance& changed) {
    changed.set_variant(required(name, "name"));
  });
}

bool mk_set_lod(mk_instance* instance, uint32_t level, mk_error** error) {
  return change_instance(instance, error,
                         [&](runtime::Instance& changed) { changed.set_lod(level); });
}

bool mk_play(mk_instance* instance, const char* clip, const mk_play_options* options,
             mk_error** error) {
  return change_instance(instance, error, [&](runtime::Instance& changed) {
    if (!changed.play(required(clip, "clip"), play_options(options)))
      refuse("clip", clip, "the name of one of the scene's clips");
  });
}

bool mk_stop(mk_instance* instance, float fade, mk_error** error) {
  return change_instance(
      instance, error, [&](runtime::Instance& changed) { changed.stop(if_finite(fade, "fade")); });
}

mk_bound_clip* mk_bind_clip(const mk_clip_asset* clip, const mk_scene_asset* scene,
                            mk_error** error) {
  return call(error, [&] {
    const auto owned = make_owned<mk_bound_clip>();
    owned->bound =
        take(runtime::bind_clip(owner_of(clip, "clip").asset, owner_of(scene, "scene").asset));
    const Array<std::string>& missing = owned->bound.missing;
    owned->shown.missing =
        owned->store.each(missing, [](const std::string& path) { return path.c_str(); });
    owned->shown.missing_count = missing.size();
    return hand_over(owned);
  });
}

bool mk_play_bound(mk_instance* instance, const mk_bound_clip* clip, const mk_play_options* options,
                   mk_error** error) {
  return change_instance(instance, error, [&](runtime::Instance& changed) {
    if (!changed.play(owner_of(clip, "clip").bound, play_options(options)))
      refuse("clip", "bound to another scene", "bound to the instance's own");
  });
}
