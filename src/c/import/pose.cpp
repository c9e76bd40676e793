#include "c/import/scene.hpp"
#include "c/values.hpp"

using namespace meshkiln;
using namespace meshkiln::c;

mk_pose* mk_pose_at(const mk_scene* scene, uint32_t clip, float time, mk_error** error) {
  return call(error, [&] {
    const auto owned = make_owned<mk_pose>();
    owned->scene = owner_of(scene, "scene").share();
    const Scene& source = owned->scene->model.scene;
    owned->pose = clip == MK_NONE
                      ? rest_pose(source)
                      : pose_at(source, source.clips[below(clip, source.clips.size(), "clip")],
                                if_finite(time, "time"));
    owned->shown.node_count = owned->pose.world.size();
    owned->shown.world = to_c(owned->pose.world.data());
    owned->shown.morph_weights = owned->store.each(
        owned->pose.morph_weights, [](const std::vector<float>& each) { return each.data(); });
    return hand_over(owned);
  });
}

bool mk_pose_bounds(const mk_pose* pose, mk_bounds* bounds, mk_error** error) {
  return call(error, [&] {
    const Owned<mk_pose>& owned = owner_of(pose, "pose");
    *required(bounds, "bounds") = to_c(world_bounds(owned.scene->model.scene, owned.pose));
    return true;
  });
}

bool mk_sample(const mk_scene* scene, uint32_t clip, uint32_t channel, float time, float* out,
               size_t capacity, mk_error** error) {
  return call(error, [&] {
    const std::vector<Clip>& clips = owner_of(scene, "scene").model.scene.clips;
    const std::vector<Channel>& channels = clips[below(clip, clips.size(), "clip")].channels;
    const Channel& keys = channels[below(channel, channels.size(), "channel")];
    check_room(out, capacity, keys.width());
    sample(keys, if_finite(time, "time"), {out, keys.width()});
    return true;
  });
}
