#include "core/budget.hpp"
#include "core/try.hpp"
#include "formats/gltf/read/assembly.hpp"
#include "formats/gltf/read/places.hpp"
#include "scene/extensions.hpp"

namespace meshkiln::gltf::read {
namespace {

Result<void> read_inverse_bind(const Assembly& file, Skin& skin, std::uint32_t accessor) {
  checkpoint();
  reserve_memory(skin.joints.size() * sizeof(Mat4));
  skin.inverse_bind.resize(skin.joints.size());
  if (accessor == absent || skin.joints.empty()) return {};
  const Use use{accessor, "inverseBindMatrices", {16, 16, Shape::Storage::floats}};
  MESHKILN_TRY(const Stream stream, file.accessors.read_finite(use));
  if (stream.count < skin.joints.size()) {
    return malformed(
        use, Fault::count,
        fmt::format("it has {} matrices for {} joints", stream.count, skin.joints.size()));
  }
  const View<Mat4> matrices = stream.view<Mat4>();
  for (std::size_t i = 0; i < skin.joints.size(); ++i) skin.inverse_bind[i] = matrices[i];
  return {};
}

}  // namespace

Result<void> read_skins(const Assembly& file) {
  Scene& scene = file.scene;
  if (scene.skins.empty()) return {};
  std::vector<Skin> skins = std::exchange(scene.skins, {});
  std::vector<SkinIndex> moved_to(skins.size());
  for (std::size_t i = 0; i < skins.size(); ++i) {
    if (auto matrices = read_inverse_bind(file, skins[i], file.document.inverse_bind[i]);
        !matrices) {
      MESHKILN_CHECK(file.pass_over(std::move(matrices.error()), "the skin"));
    } else if (skins[i].joints.empty()) {
      file.context.warn(diagnose(FeatureDropped{"a skin without joints"}, pointer("/skins/{}", i)));
    } else {
      moved_to[i] = scene.add(std::move(skins[i]));
    }
  }
  for (Node& node : scene.nodes) {
    if (node.skin) node.skin = moved_to[node.skin.value];
  }
  outdate_extensions(scene, moved_to);
  return {};
}

}  // namespace meshkiln::gltf::read
