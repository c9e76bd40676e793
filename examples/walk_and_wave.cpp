// The robot walks by root motion, while a layer makes its upper body wave.

#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <meshkiln/load.hpp>
#include <meshkiln/project/cook_scene.hpp>
#include <meshkiln/runtime/runtime.hpp>
#include <vector>

using namespace meshkiln;
using namespace meshkiln::runtime;

namespace {

template <class T>
T or_exit(Result<T> result) {
  if (result) return std::move(*result);
  std::cerr << result.error() << '\n';
  std::exit(1);
}

/// The sample walks on the spot. This moves its hips forward, as those of a captured walk do.
void add_travel(Scene& scene, float metres_per_second) {
  for (Clip& clip : scene.clips) {
    for (Channel& channel : clip.channels) {
      if (clip.name != "Walk" || channel.target != ChannelTarget::translation) continue;
      if (scene[channel.node].name != "Hips") continue;
      std::vector<float> values(channel.values.begin(), channel.values.end());
      for (std::size_t key = 0; key < channel.times.size(); ++key) {
        values[3 * key + 2] += metres_per_second * channel.times[key];
      }
      channel.values = Array<float>(std::move(values));
    }
  }
}

/// In a project, this is the setting
/// "clips": [{"name": "Walk", "loop": true, "rootMotion": "extract"}].
Handle<SceneAsset> cook_robot() {
  Scene scene = or_exit(load("samples/robot.glb")).scene;
  add_travel(scene, 0.66f);
  CookSceneOptions options;
  options.process.clips = {{.name = "Walk", .loop = true, .root_motion = RootMotion::extract}};
  const CookedScene cooked = or_exit(cook_scene(std::move(scene), options));
  Registry registry;
  return or_exit(registry.load<SceneAsset>(or_exit(registry.add_pack(cooked.pack))));
}

}  // namespace

int main() {
  Instance robot = or_exit(instantiate(cook_robot()));
  const auto position_of = [&](const char* joint) {
    return transform_point(robot.world()[robot.find(joint).value()], {});
  };
  const std::uint32_t upper_body =
      or_exit(robot.add_layer({.mask = mask_below(*robot.scene(), robot.find("Chest").value())}));

  // A game with physics would hand `robot.root_motion()` to its character controller instead.
  robot.follow_root_motion(true);
  robot.play("Walk");
  for (int frame = 1; frame <= 225; ++frame) {
    if (frame == 61) robot.layer(upper_body).play("Wave", {.fade = 0.25f});
    robot.update(1.0f / 60);
    if (frame % 30 != 15) continue;
    std::printf("%.2f s: walked %.2f m, %s foot ahead, hand %s\n", static_cast<double>(frame) / 60,
                static_cast<double>(robot.root().translation.z),
                position_of("Foot.L").z > position_of("Foot.R").z ? "left" : "right",
                position_of("Hand.L").y > position_of("UpperArm.L").y ? "up" : "down");
  }
}
