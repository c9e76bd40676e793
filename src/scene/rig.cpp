#include "scene/rig.hpp"

#include <map>
#include <string>
#include <tuple>

#include "core/budget.hpp"
#include "core/text.hpp"
#include "core/try.hpp"
#include "meshkiln/details.hpp"

namespace meshkiln::rig {
namespace {

/// Without namespace and letter case.
std::string bare_name(std::string_view name) {
  std::string bare = lowercase(name.substr(name.find_last_of(":|") + 1));
  // Formats and tools that allow no colon leave "mixamorig_Hips" or "mixamorigHips".
  constexpr std::string_view fused = "mixamorig";
  if (bare.starts_with(fused)) bare.erase(0, bare.find_first_not_of("0123456789_", fused.size()));
  return bare;
}

/// Finds a rig's joints by their names as written, and else by their bare names.
class JointIndex {
 public:
  explicit JointIndex(const Rig& joints) {
    for (std::uint32_t i = 1; i < joints.size(); ++i) {
      const Joint& joint = joints[i];
      for (const bool bare : {false, true}) {
        const std::string name = spelled(joint.name, bare);
        note({bare, name, joint.parent, joint.twin}, i);
        if (!name.empty()) note({bare, name, absent, 0}, i);
      }
    }
  }

  /// A `parent` that is absent asks for the rig's only joint of that name.
  [[nodiscard]] std::uint32_t find(std::string_view name, std::uint32_t parent = absent,
                                   std::uint32_t twin = 0) const {
    for (const bool bare : {false, true}) {
      const auto found = joints_.find({bare, spelled(name, bare), parent, twin});
      if (found != joints_.end()) return found->second;
    }
    return absent;
  }

 private:
  using Key = std::tuple<bool, std::string, std::uint32_t, std::uint32_t>;

  static std::string spelled(std::string_view name, bool bare) {
    return bare ? bare_name(name) : std::string(name);
  }

  void note(Key key, std::uint32_t joint) {
    const auto [entry, is_new] = joints_.try_emplace(std::move(key), joint);
    if (!is_new) entry->second = absent;
  }

  std::map<Key, std::uint32_t> joints_;
};

bool lies_below(const Rig& joints, std::uint32_t joint, std::uint32_t top) {
  while (joint > top) joint = joints[joint].parent;
  return joint == top;
}

/// What the table says of the joints of `from` that it names.
Result<std::map<std::uint32_t, std::uint32_t>> listed_joints(const Rig& from, const JointIndex& to,
                                                             const BindOptions& options) {
  std::map<std::uint32_t, std::uint32_t> listed;
  if (options.joints.empty()) return listed;
  const JointIndex sources(from);
  for (const auto& [source_name, target_name] : options.joints) {
    const std::uint32_t target = to.find(target_name);
    if (target == absent && !target_name.empty()) {
      return fail(InvalidArgument{"joints." + source_name, target_name,
                                  "the name of exactly one of the rig's nodes"});
    }
    if (const std::uint32_t source = sources.find(source_name); source != absent) {
      listed[source] = target;
    }
  }
  return listed;
}

}  // namespace

Result<std::vector<std::uint32_t>> match_joints(const Rig& from, const Rig& to,
                                                const BindOptions& options) {
  const JointIndex index(to);
  MESHKILN_TRY(const auto listed, listed_joints(from, index, options));
  std::vector<std::uint32_t> matches(from.size(), absent);
  std::vector<bool> taken(to.size());
  const auto take = [&](std::uint32_t source, std::uint32_t target) {
    if (target == absent || taken[target]) return;
    taken[target] = true;
    matches[source] = target;
  };
  take(0, 0);
  for (const auto& [source, target] : listed) {
    if (target != absent && taken[target]) {
      return fail(InvalidArgument{"joints." + std::string(from[source].name),
                                  std::string(to[target].name), "a joint that no other is given"});
    }
    take(source, target);
  }

  // The match of the topmost joint above each that has one. A namesake outside it is another thing.
  std::vector<std::uint32_t> within(from.size());
  for (std::uint32_t i = 1; i < from.size(); ++i) {
    checkpoint();
    const Joint& joint = from[i];
    within[i] = within[joint.parent];
    const bool is_open = !listed.contains(i);
    if (is_open && matches[joint.parent] != absent) {
      take(i, index.find(joint.name, matches[joint.parent], joint.twin));
    }
    if (is_open && matches[i] == absent && joint.twin == 0) {
      const std::uint32_t only = index.find(joint.name);
      if (only != absent && lies_below(to, only, within[i])) take(i, only);
    }
    if (within[i] == 0 && matches[i] != absent) within[i] = matches[i];
  }
  return matches;
}

}  // namespace meshkiln::rig
