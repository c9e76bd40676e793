#pragma once

#include <memory>

#include "c/owner.hpp"
#include "meshkiln/c/import.h"
#include "meshkiln/load.hpp"
#include "meshkiln/pose.hpp"
#include "meshkiln/process.hpp"

namespace meshkiln::c {

template <>
struct Behind<mk_scene> {
  Model model;
  /// What it was loaded from, which saving must not replace.
  std::vector<std::string> inputs;
  Processed processed;
};

template <>
struct Behind<mk_pose> {
  std::shared_ptr<const Owned<mk_scene>> scene;
  Pose pose;
};

/// Shows the model to C, with any levels of detail and shapes, and hands it over.
[[nodiscard]] mk_scene* hand_over_scene(Behind<mk_scene> contents);

}  // namespace meshkiln::c
