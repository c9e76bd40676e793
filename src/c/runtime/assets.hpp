#pragma once

#include <memory>
#include <unordered_map>
#include <vector>

#include "c/owner.hpp"
#include "meshkiln/c/runtime.h"
#include "meshkiln/runtime/scene.hpp"

namespace meshkiln::c {

/// The owners that one load has made, so that an asset that it meets twice is shown once.
using ShownAssets = std::unordered_map<const runtime::Asset*, std::shared_ptr<mk_owner>>;

template <class T>
struct BehindAsset {
  using Source = T;
  runtime::Handle<T> asset;
  /// The owners of the assets that it refers to.
  std::vector<std::shared_ptr<mk_owner>> parts;
};

template <>
struct Behind<mk_texture_asset> : BehindAsset<runtime::TextureAsset> {};
template <>
struct Behind<mk_material_asset> : BehindAsset<runtime::MaterialAsset> {};
template <>
struct Behind<mk_mesh_asset> : BehindAsset<runtime::MeshAsset> {};
template <>
struct Behind<mk_skeleton_asset> : BehindAsset<runtime::SkeletonAsset> {};
template <>
struct Behind<mk_skin_asset> : BehindAsset<runtime::SkinAsset> {};
template <>
struct Behind<mk_clip_asset> : BehindAsset<runtime::ClipAsset> {};
template <>
struct Behind<mk_scene_asset> : BehindAsset<runtime::SceneAsset> {
  /// Has every material that its instances draw with, unless they override it.
  ShownAssets reached;
};

/// Shows the asset to C, with all that it refers to, and hands it over.
template <class Shown>
[[nodiscard]] Shown* hand_over_asset(const runtime::Handle<typename Behind<Shown>::Source>& asset);

}  // namespace meshkiln::c
