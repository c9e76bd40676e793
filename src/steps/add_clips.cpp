#include "meshkiln/add_clips.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <string_view>

#include "core/guard.hpp"
#include "core/paths.hpp"
#include "core/text.hpp"
#include "core/try.hpp"
#include "meshkiln/details.hpp"
#include "scene/hierarchy.hpp"
#include "scene/retarget.hpp"
#include "scene/root_motion_node.hpp"

namespace meshkiln {
namespace {

/// A scene's nodes as a rig.
struct SceneRig {
  SceneRig(const Scene& scene, const Transform& root)
      : joints{rig::Joint{.rest = root}}, joint_of(scene.nodes.size()) {
    const std::vector<NodeIndex> parents = parents_of(scene);
    std::map<std::pair<std::uint32_t, std::string_view>, std::uint32_t> twins;
    for (const NodeIndex index : depth_first(scene, parentless_nodes(scene))) {
      const Node& node = scene[index];
      const NodeIndex above = parents[index.value];
      const std::uint32_t parent = above ? joint_of[above.value] : 0;
      joint_of[index.value] = static_cast<std::uint32_t>(joints.size());
      node_of.push_back(index);
      joints.push_back({.name = node.name,
                        .parent = parent,
                        .twin = twins[{parent, node.name}]++,
                        .rest = node.transform,
                        .has_mesh = static_cast<bool>(node.mesh),
                        .morphs = node.mesh ? scene[node.mesh].morphs.size() : 0});
    }
  }

  rig::Rig joints;
  std::vector<NodeIndex> node_of{NodeIndex()};
  std::vector<std::uint32_t> joint_of;
};

Diagnostic left_out_of_clips(const ClipFile& file, std::string what, std::string hint) {
  Diagnostic warning = diagnose(FeatureDropped{std::move(what)}, {.file = file.path});
  warning.severity = Severity::warning;
  warning.hint = std::move(hint);
  return warning;
}

Diagnostic unmatched_joints(const ClipFile& file, const rig::Rig& joints,
                            const std::set<std::uint32_t>& missing) {
  std::string names;
  for (const std::uint32_t joint : missing) {
    names += fmt::format("{}'{}'", names.empty() ? "" : ", ", joints[joint].name);
  }
  return left_out_of_clips(file, "the motion of " + names,
                           "the character has no such node, or another number of morphs on it; "
                           "pair joints' names with --joint CLIP=RIG, or in BindOptions::joints");
}

/// The clips of one file that move the character.
Result<std::vector<Clip>> retarget_file(const ClipFile& file, const SceneRig& character,
                                        const BindOptions& options,
                                        std::vector<Diagnostic>& warnings) {
  const SceneRig own(file.scene, character.joints[0].rest);
  const NodeIndex track = find_root_motion_node(file.scene);
  std::vector<Clip> clips;
  std::set<std::uint32_t> missing;
  std::size_t pointers = 0;
  for (Clip clip : file.scene.clips) {
    take_root_motion(clip, track);
    // So that the clip is not taken for one of the character's file, and named after that.
    if (clip.origin.empty()) clip.origin = clip.name + '\n';
    pointers += std::erase_if(clip.channels, [](const Channel& channel) { return !channel.node; });
    for (Channel& channel : clip.channels) channel.node.value = own.joint_of[channel.node.value];
    MESHKILN_TRY(rig::Retargeted result, rig::retarget(clip.channels, clip.root_motion, own.joints,
                                                       character.joints, options));
    missing.insert(result.missing.begin(), result.missing.end());
    if (result.channels.empty()) continue;
    clip.channels = std::move(result.channels);
    clip.root_motion = std::move(result.root_motion);
    for (Channel& channel : clip.channels) {
      channel.node = character.node_of[result.targets[channel.node.value]];
    }
    clips.push_back(std::move(clip));
  }
  if (file.scene.clips.empty()) {
    return fail(InvalidArgument{"a file of clips", file.path, "one that holds a clip"});
  }
  if (clips.empty()) {
    return fail(rig::nothing_bound(file.scene.clips[0].name,
                                   missing.empty() ? "" : own.joints[*missing.begin()].name));
  }
  if (!missing.empty()) warnings.push_back(unmatched_joints(file, own.joints, missing));
  if (pointers != 0) {
    warnings.push_back(left_out_of_clips(file, "the animation of materials, cameras and lights",
                                         "only nodes and morphs carry over to another model"));
  }
  return clips;
}

/// Whether it is what a tool calls a clip that nobody has named.
bool is_stock_clip_name(std::string_view name) {
  constexpr std::array<std::string_view, 11> stock{
      "",          "take",   "default take",   "default", "anim",       "animation",
      "animstack", "action", "armatureaction", "scene",   "unreal take"};
  std::string plain = lowercase(name);
  if (plain.find("mixamo.com") != std::string::npos) return true;
  plain.erase(0, plain.rfind('|') + 1);
  plain.erase(plain.find_last_not_of("0123456789 ._") + 1);
  return std::ranges::count(stock, plain) != 0;
}

/// `added` has the clips of each file.
void name_after_files(const Scene& character, const std::vector<ClipFile>& files,
                      std::vector<std::vector<Clip>>& added) {
  std::set<std::string> taken;
  for (const Clip& clip : character.clips) taken.insert(clip.name);
  std::multiset<std::string> all(taken.begin(), taken.end());
  for (const std::vector<Clip>& clips : added) {
    for (const Clip& clip : clips) all.insert(clip.name);
  }
  std::vector<std::pair<Clip*, std::string>> renamed;
  for (std::size_t i = 0; i < files.size(); ++i) {
    const std::string stem(stem_of(files[i].path));
    for (Clip& clip : added[i]) {
      const bool is_stock = is_stock_clip_name(clip.name);
      if (!is_stock && all.count(clip.name) == 1) {
        taken.insert(clip.name);
      } else if (is_stock || added[i].size() == 1) {
        renamed.emplace_back(&clip, stem);
      } else {
        renamed.emplace_back(&clip, fmt::format("{} {}", stem, clip.name));
      }
    }
  }
  std::map<std::string, std::size_t> numbers;
  for (const auto& [clip, name] : renamed) {
    clip->name = name;
    while (!taken.insert(clip->name).second) {
      clip->name = fmt::format("{} {}", name, ++numbers[name] + 1);
    }
  }
}

}  // namespace

Result<std::vector<Diagnostic>> add_clips(Scene& character, const std::vector<ClipFile>& files,
                                          const BindOptions& options, Axis up) {
  return guarded([&]() -> Result<std::vector<Diagnostic>> {
    const SceneRig target(character, rig::upright(up));
    std::vector<Diagnostic> warnings;
    std::vector<std::vector<Clip>> added;
    for (const ClipFile& file : files) {
      Result<std::vector<Clip>> clips = retarget_file(file, target, options, warnings);
      if (!clips) {
        clips.error().where.file = file.path;
        return fail(std::move(clips.error()));
      }
      added.push_back(std::move(*clips));
    }
    name_after_files(character, files, added);
    std::vector<Clip> all = character.clips;
    for (const std::vector<Clip>& clips : added) all.insert(all.end(), clips.begin(), clips.end());
    character.clips = std::move(all);
    return warnings;
  });
}

}  // namespace meshkiln
