#include "staging.hpp"

#include "meshkiln/details.hpp"
#include "meshkiln/runtime/posed.hpp"
#include "skeleton.hpp"

namespace meshkiln::viewer {
namespace {

Result<const runtime::BoundClip*> find_clip(const runtime::SceneAsset& scene,
                                            const std::string& wanted) {
  if (const runtime::BoundClip* named = scene.find_clip(wanted)) return named;
  std::string labels;
  for (std::size_t i = 0; i < scene.clips.size(); ++i) {
    if (wanted == std::to_string(i)) return &scene.clips[i];
    labels += (i == 0 ? "" : ", ") + clip_label(scene, i);
  }
  return fail(InvalidArgument{
      "--clip", wanted, labels.empty() ? "left out: the model has no clips" : "one of " + labels});
}

/// What it draws or, as for a file that holds only a rig, its joints.
Result<Bounds> visible_bounds(const runtime::Instance& instance) {
  Result<Bounds> bounds = runtime::posed_bounds(instance);
  if (!bounds || !bounds->empty()) return bounds;
  const std::vector<bool> is_joint = find_joints(*instance.scene());
  for (std::size_t node = 0; node < is_joint.size(); ++node) {
    if (is_joint[node]) bounds->add(transform_point(instance.world()[node], {}));
  }
  return bounds;
}

Result<Bounds> clip_bounds(runtime::Instance& instance) {
  constexpr int steps = 12;
  // Just short of the end, where a looping clip would start over.
  const float step = instance.playing()->duration * 0.9999f / steps;
  Bounds all;
  for (int i = 0; i <= steps; ++i) {
    instance.seek(step * static_cast<float>(i));
    instance.update();
    const Result<Bounds> bounds = visible_bounds(instance);
    if (!bounds) return bounds;
    all.add(*bounds);
  }
  return all;
}

}  // namespace

std::string clip_label(const runtime::SceneAsset& scene, std::size_t clip) {
  const std::string_view name = scene.clips[clip].clip->name;
  return name.empty() ? std::to_string(clip) : std::string(name);
}

std::optional<std::size_t> playing_clip(const runtime::Instance& instance) {
  const std::vector<runtime::BoundClip>& clips = instance.scene()->clips;
  for (std::size_t i = 0; i < clips.size(); ++i) {
    if (clips[i].clip == instance.playing()) return i;
  }
  return std::nullopt;
}

Result<void> start_clip(runtime::Instance& instance, const Staging& staging, bool loop) {
  const runtime::SceneAsset& scene = *instance.scene();
  if (staging.clip.empty() && (!staging.time || scene.clips.empty())) return {};
  const Result<const runtime::BoundClip*> clip =
      staging.clip.empty() ? &scene.clips[playing_clip(instance).value_or(0)]
                           : find_clip(scene, staging.clip);
  if (!clip) return fail(clip.error());
  instance.play(**clip, {.loop = loop, .start = staging.time.value_or(0)});
  instance.update();
  return {};
}

Result<void> frame_instance(Orbit& camera, runtime::Instance& instance, float aspect_ratio) {
  const float time = instance.time();
  const Result<Bounds> bounds =
      instance.playing() ? clip_bounds(instance) : visible_bounds(instance);
  instance.seek(time);
  instance.update();
  return bounds.and_then([&](const Bounds& box) { return camera.fit(box, aspect_ratio); });
}

}  // namespace meshkiln::viewer
