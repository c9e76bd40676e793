#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "core/budget.hpp"
#include "meshkiln/details.hpp"
#include "scene/extensions.hpp"
#include "scene/root_motion_node.hpp"
#include "steps/clip_keys.hpp"
#include "steps/step.hpp"

namespace meshkiln {
namespace {

/// How far a time may miss a key, or the take's ends, and still mean it.
constexpr float key_slack = 1e-4f;
constexpr float end_slack = 0.01f;

/// The time of a key that is a rounding error away, or else `time`.
float snap_to_key(const Clip& take, float time) {
  float nearest = time;
  float distance = key_slack;
  for (const Channel& channel : take.channels) {
    const float* key =
        std::lower_bound(channel.times.begin(), channel.times.end(), time - distance);
    for (; key != channel.times.end() && *key <= time + distance; ++key) {
      nearest = *key;
      distance = std::abs(*key - time);
    }
  }
  return std::max(nearest, 0.0f);
}

/// One edit, and the scene as it was before any.
class ClipEditor {
 public:
  ClipEditor(const Scene& scene, const ClipEdit& edit, std::size_t number)
      : scene_(scene), edit_(edit), number_(number) {}

  [[nodiscard]] Failure refuse(std::string_view field, std::string value,
                               std::string allowed) const {
    return fail(InvalidArgument{fmt::format("clips[{}].{}", number_, field), std::move(value),
                                std::move(allowed)});
  }

  [[nodiscard]] Result<std::size_t> find_take() const {
    const std::vector<Clip>& takes = scene_.clips;
    const std::string& wanted = edit_.from.empty() ? edit_.name : edit_.from;
    const auto namesakes = std::ranges::count(takes, wanted, &Clip::name);
    for (std::size_t i = 0; i < takes.size(); ++i) {
      if (namesakes == 1 ? takes[i].name == wanted : edit_.from == fmt::format("#{}", i)) return i;
    }
    if (edit_.from.empty() && takes.size() == 1) return 0;
    return refuse("from", edit_.from.empty() ? "left out" : fmt::format("'{}'", edit_.from),
                  takes.empty() ? "left out, since the file has no clips" : list_takes());
  }

  [[nodiscard]] bool adds_a_clip(const Clip& take) const {
    return has_range() && !edit_.name.empty() && edit_.name != take.name;
  }

  /// Empty for a take that is dropped.
  [[nodiscard]] Result<std::optional<Clip>> apply(const Clip& take) const {
    if (edit_.drop) {
      const std::string_view other = option_against_drop();
      if (other.empty()) return std::nullopt;
      return refuse("drop", fmt::format("true with {}", other),
                    "in an entry of its own, since it drops a take");
    }
    Clip clip = take;
    if (!edit_.name.empty()) step::rename_clip(clip, edit_.name);
    if (has_range()) MESHKILN_CHECK(cut(take, clip));
    if (edit_.loop) clip.loop = edit_.loop;
    if (edit_.root_motion != RootMotion::keep) {
      MESHKILN_TRY(const NodeIndex joint, find_joint(take));
      // The joint of a take with a track plays in place, so a second track would be empty.
      const bool is_done = edit_.root_motion == RootMotion::extract && !take.root_motion.empty();
      if (joint && !is_done)
        MESHKILN_CHECK(step::remove_root_motion(scene_, take, joint, edit_, clip));
    } else if (!edit_.root_joint.empty()) {
      return refuse("rootMotion", "keep with a rootJoint", "extract or drop");
    }
    return clip;
  }

 private:
  [[nodiscard]] bool has_range() const {
    return edit_.start || edit_.end || edit_.start_frame || edit_.end_frame;
  }

  /// One that means nothing for a take that is dropped, or empty.
  [[nodiscard]] std::string_view option_against_drop() const {
    if (has_range()) return "a range";
    if (edit_.loop) return "loop";
    if (edit_.root_motion != RootMotion::keep) return "rootMotion";
    if (!edit_.root_joint.empty()) return "rootJoint";
    if (!edit_.root_turn) return "rootTurn";
    return edit_.root_rise ? "rootRise" : "";
  }

  [[nodiscard]] std::string list_takes() const {
    constexpr std::size_t most_listed = 12;
    std::string list = "one of the file's clips:";
    for (std::size_t i = 0; i < std::min(scene_.clips.size(), most_listed); ++i) {
      const std::string& name = scene_.clips[i].name;
      const bool tells = !name.empty() && std::ranges::count(scene_.clips, name, &Clip::name) == 1;
      list += fmt::format("{} '{}'", i == 0 ? "" : ",", tells ? name : fmt::format("#{}", i));
    }
    return scene_.clips.size() > most_listed ? list + ", ..." : list;
  }

  /// One end of the range, in seconds. `side` is "start" or "end".
  [[nodiscard]] Result<float> time_of(const Clip& take, const std::string& side,
                                      std::optional<float> seconds, std::optional<float> frame,
                                      float usual) const {
    const float duration = take.duration();
    const float rate = edit_.frame_rate.value_or(take.frame_rate);
    const float first = take.frame_rate > 0 ? take.first_frame * (rate / take.frame_rate) : 0;
    if (frame && seconds) return refuse(side + "Frame", "given with " + side, "one or the other");
    if (frame && !(rate > 0)) {
      return refuse("frameRate", "left out", "given with frames, since the file states none");
    }
    const float time = frame ? (*frame - first) / rate : seconds.value_or(usual);
    if (time >= -end_slack && time <= duration + end_slack) {
      return snap_to_key(take, std::clamp(time, 0.0f, duration));
    }
    if (frame) {
      return refuse(side + "Frame", fmt::format("{}", *frame),
                    fmt::format("from {:g} to {:g}, the frames of '{}'", first,
                                first + duration * rate, take.name));
    }
    return refuse(side, fmt::format("{}", time),
                  fmt::format("at most {:g}, the seconds of '{}'", duration, take.name));
  }

  [[nodiscard]] Result<void> cut(const Clip& take, Clip& clip) const {
    MESHKILN_TRY(const float start, time_of(take, "start", edit_.start, edit_.start_frame, 0));
    MESHKILN_TRY(const float end,
                 time_of(take, "end", edit_.end, edit_.end_frame, take.duration()));
    if (end < start) {
      return refuse(edit_.end_frame ? "endFrame" : "end",
                    fmt::format("{}", edit_.end_frame.value_or(end)), "no earlier than the start");
    }
    clip = step::cut_clip(clip, start, end);
    if (adds_a_clip(take)) clip.origin += fmt::format("\n{}\n{}", start, end);
    return {};
  }

  [[nodiscard]] Result<NodeIndex> find_joint(const Clip& take) const {
    const NodeIndex usual = step::find_root_joint(scene_, take);
    if (edit_.root_joint.empty()) return usual;
    const std::vector<Node>& nodes = scene_.nodes;
    if (std::ranges::count(nodes, edit_.root_joint, &Node::name) == 1) {
      const auto found = std::ranges::find(nodes, edit_.root_joint, &Node::name);
      return NodeIndex(static_cast<std::size_t>(found - nodes.begin()));
    }
    return refuse("rootJoint", fmt::format("'{}'", edit_.root_joint),
                  usual ? fmt::format("the name of one node, such as '{}'", scene_[usual].name)
                        : "the name of one node");
  }

  const Scene& scene_;
  const ClipEdit& edit_;
  std::size_t number_;
};

/// Puts the clips that are left in place of the scene's. The first of them stand for its takes.
void replace_clips(Scene& scene, std::vector<std::optional<Clip>> clips) {
  const std::size_t takes = scene.clips.size();
  std::vector<ClipIndex> moved_to;
  moved_to.reserve(clips.size());
  scene.clips.clear();
  for (std::optional<Clip>& clip : clips) {
    moved_to.push_back(clip ? scene.add(std::move(*clip)) : ClipIndex());
  }
  moved_to.resize(takes);
  outdate_extensions(scene, moved_to);
}

}  // namespace

void step::rename_clip(Clip& clip, const std::string& name) {
  if (clip.origin.empty() && name != clip.name) clip.origin = clip.name + '\n';
  clip.name = name;
}

Result<void> step::edit_clips(Scene& scene, const std::vector<ClipEdit>& edits) {
  if (edits.empty()) return {};
  const NodeIndex track = find_root_motion_node(scene);
  for (Clip& take : scene.clips) take_root_motion(take, track);
  std::vector<std::optional<Clip>> clips(scene.clips.begin(), scene.clips.end());
  std::vector<bool> is_edited(clips.size());
  std::map<std::string, std::size_t> named_by;
  for (std::size_t i = 0; i < edits.size(); ++i) {
    // So that one setting can serve a folder in which some models do not move.
    if (scene.clips.empty() && edits[i].from.empty()) continue;
    const ClipEditor editor(scene, edits[i], i);
    MESHKILN_TRY(const std::size_t position, editor.find_take());
    const Clip& take = scene.clips[position];
    reserve_memory(take.channels.size() * sizeof(Channel));
    MESHKILN_TRY(std::optional<Clip> clip, editor.apply(take));
    if (clip && clip->name != take.name) named_by[clip->name] = i;
    if (editor.adds_a_clip(take)) {
      clips.push_back(std::move(clip));
    } else if (is_edited[position]) {
      return editor.refuse("from", fmt::format("'{}' again", take.name),
                           "changed by one entry; the others need a new name and a start or end");
    } else {
      is_edited[position] = true;
      clips[position] = std::move(clip);
    }
  }
  replace_clips(scene, std::move(clips));
  for (const auto& [name, i] : named_by) {
    if (std::ranges::count(scene.clips, name, &Clip::name) == 1) continue;
    return ClipEditor(scene, edits[i], i)
        .refuse("name", fmt::format("'{}'", name), "a name that no other clip has");
  }
  return {};
}

Result<void> edit_clips(Scene& scene, const std::vector<ClipEdit>& edits) {
  return step::atomically<void>(scene, {.clips = edits},
                                [&](Scene& copy) { return step::edit_clips(copy, edits); });
}

}  // namespace meshkiln
