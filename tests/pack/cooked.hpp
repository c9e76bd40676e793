#pragma once

// Scenes to cook, and the short way from a scene to its loaded assets.

#include <string_view>

#include "meshkiln/project/cook_scene.hpp"
#include "meshkiln/runtime/runtime.hpp"
#include "support/models.hpp"

namespace meshkiln::test {

/// A small scene with every kind of asset. The frozen pack was cooked from it, so only add to it.
///
///     Rig ─ Hips ─ Leg, Leg, (unnamed)     the joints of skin "Bones"
///     Body                                 mesh "Body": skinned, with the morph "Smile"
///     Crate, Crates                        mesh "Crate": three submeshes in two slots
///     Eye, Lamp                            a camera, and a hidden light
///
/// Clip "Kick" moves the second Leg by 2 in x over one second; "Jump" moves Hips by 4 in y over two
/// seconds and takes Smile to 1.
[[nodiscard]] Scene every_kind_scene();

/// The same with tangents, and a clip "Shake" that compresses to every form of keys. The frozen
/// compressed pack was cooked from it.
[[nodiscard]] Scene compressible_scene();

[[nodiscard]] Channel channel_of(NodeIndex node, ChannelTarget target, std::vector<float> times,
                                 std::vector<float> values);

[[nodiscard]] Bytes pack_of(const Scene& scene, const CookSceneOptions& options = {});

/// A registry that offers one pack.
struct Cooked {
  explicit Cooked(const Bytes& pack);
  explicit Cooked(const Scene& source, const CookSceneOptions& options = {})
      : Cooked(pack_of(source, options)) {}

  template <class T>
  [[nodiscard]] runtime::Handle<T> load(std::string_view key) const {
    return value_of(registry.load<T>(guid_of(key)));
  }
  [[nodiscard]] Guid guid_of(std::string_view key) const;
  [[nodiscard]] runtime::Instance instance() const { return value_of(runtime::instantiate(scene)); }

  runtime::Registry registry;
  runtime::Handle<runtime::SceneAsset> scene;
};

/// The furthest that a drawn vertex of one lies from the other's, at rest and at this many times
/// in each clip.
[[nodiscard]] float furthest_apart(const Cooked& first, const Cooked& second, int poses);

}  // namespace meshkiln::test
