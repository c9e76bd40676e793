#pragma once

// The parts of an `Instance` that play clips.

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "meshkiln/api.hpp"
#include "meshkiln/runtime/scene.hpp"

namespace meshkiln::runtime {

struct PlayOptions {
  /// False holds the last pose. Left out, it loops unless the clip is marked as playing once.
  std::optional<bool> loop{};
  /// Seconds over which it takes over from what played before.
  float fade = 0;
  /// Negative plays backwards.
  float speed = 1;
  /// Where in the clip to start, in seconds.
  float start = 0;
};

/// One clip at a time, and the fade from the one before. Nothing here allocates.
class MESHKILN_API Player {
 public:
  /// False, with nothing changed, if the clip is not bound to the instance's scene.
  bool play(const BoundClip& clip, const PlayOptions& options = {});
  /// Plays one of the scene's own clips. False if none has this name.
  bool play(std::string_view clip, const PlayOptions& options = {});
  /// Fades to no clip, over `fade` seconds.
  void stop(float fade = 0);
  /// Jumps to a time in the playing clip, which makes no root motion.
  void seek(float seconds);
  /// Null if there is none.
  [[nodiscard]] const Handle<ClipAsset>& playing() const { return current_.bound.clip; }
  /// Seconds into the playing clip, from zero to its duration.
  [[nodiscard]] float time() const { return current_.time; }

 protected:
  explicit Player(const SceneAsset* scene, bool additive = false)
      : scene_(scene), additive_(additive) {}

 private:
  friend class Instance;

  struct Playback {
    BoundClip bound{};
    PlayOptions options{};
    float time = 0;

    void move_to(float seconds);
  };

  struct Pace {
    Transform motion{};
    float seconds = 1;
  };

  void begin(Playback next);
  [[nodiscard]] bool is_fading() const { return faded_ < current_.options.fade; }
  /// Both let time pass, and return the root motion over that of what plays `below`.
  Transform advance(float seconds, const Transform& below);
  Transform advance(Playback& playback, float seconds, const Transform& below) const;

  const SceneAsset* scene_;
  bool additive_;
  /// Whether a fade has been cut short since the last update.
  bool interrupted_ = false;
  float faded_ = 0;
  Playback current_;
  /// What is being faded out. After a fade was cut short there is none: its last pose stands still,
  /// and its root moves on at `coast_`.
  std::optional<Playback> previous_;
  Pace coast_;
  /// That of the last update in a fade.
  Pace pace_;
};

/// A transform for each node, and the morph weights of all nodes in their order.
struct LocalPose {
  std::vector<Transform> local;
  std::vector<float> weights;
};

struct LayerOptions {
  float weight = 1;
  /// Adds how far its clip has moved from its first frame, in place of replacing the pose.
  bool additive = false;
  /// A factor of the weight for each node. That of `root_node` is for root motion. Empty means 1.
  std::vector<float> mask{};
};

/// A mask of 1 for a node and all below it, and 0 for the others. `node` must name one.
[[nodiscard]] MESHKILN_API std::vector<float> mask_below(const SceneAsset& scene,
                                                         std::uint32_t node);

/// Plays over the instance's own clip and the earlier layers. What its clip does not animate, root
/// motion included, shows through.
class MESHKILN_API Layer : public Player {
 public:
  /// From 0 to 1. Time passes at any weight.
  [[nodiscard]] float& weight() { return weight_; }
  /// One for each node.
  [[nodiscard]] std::span<float> mask() { return mask_; }

 private:
  friend class Instance;

  Layer(const SceneAsset* scene, LayerOptions options, const LocalPose& rest)
      : Player(scene, options.additive),
        weight_(options.weight),
        mask_(std::move(options.mask)),
        change_(rest),
        held_change_(rest) {}

  float weight_;
  std::vector<float> mask_;
  /// What a fade last added to the pose below, and the same when one was cut short.
  LocalPose change_;
  LocalPose held_change_;
};

}  // namespace meshkiln::runtime
