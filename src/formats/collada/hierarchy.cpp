#include "formats/collada/hierarchy.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "core/budget.hpp"
#include "core/json_writer.hpp"
#include "core/text.hpp"
#include "core/try.hpp"
#include "formats/collada/numbers.hpp"
#include "formats/collada/space.hpp"

namespace meshkiln::collada {
namespace {

constexpr std::array<std::string_view, 4> attachments{"instance_geometry", "instance_controller",
                                                      "instance_camera", "instance_light"};

bool is_placed(Element instance) {
  return kind_of(instance) == "instance_node" ||
         std::ranges::count(attachments, kind_of(instance)) != 0;
}

Node describe_node(Element element) {
  Node node{.name = label_of(element),
            .visible = read_flag(extra_of(element, "visibility")).value_or(true)};
  if (node.name.empty()) node.name = to_utf8(attribute_of(element, "sid"));
  if (const std::string_view text = word_of(extra_of(element, "user_properties")); !text.empty()) {
    node.metadata.extras =
        JsonWriter().begin_object().field("user_properties", to_utf8(text)).end_object().take();
  }
  return node;
}

std::size_t own_nodes(const Prototype& prototype) {
  return std::max<std::size_t>(prototype.instances.size(), 1);
}

bool turns_like(Quat a, Quat b) {
  return std::abs(a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w) > 1 - 1e-6f;
}

}  // namespace

std::size_t Hierarchy::intern(Element node) {
  const auto [entry, is_new] = prototype_of_.emplace(node, prototypes_.size());
  if (is_new) prototypes_.push_back({node});
  return entry->second;
}

void Hierarchy::add_instance(Prototype& prototype, Element instance) {
  if (kind_of(instance) != "instance_node") {
    prototype.instances.push_back(instance);
  } else if (const Element target = log_.follow(instance, "url", "node")) {
    prototype.children.push_back({intern(target), true});
  }
}

Result<void> Hierarchy::read_prototype(std::size_t index) {
  const Document& document = log_.document();
  const Element element = prototypes_[index].element;
  Prototype prototype{element, read_steps(element, log_)};
  prototype.node = describe_node(element);
  if (const std::optional<Step> step = step_between_files(element, log_)) {
    prototype.steps = {*step};
    add_instance(prototype, element);
  }
  if (const Matrix matrix = matrix_of(prototype.steps); narrow(matrix)) {
    prototype.rest = decompose(matrix);
  } else {
    log_.repaired(element, "a node's transform is too large for a float, and is ignored");
  }
  for (const Element child : element.children()) {
    // An instance that needs a step becomes a node of its own.
    if (kind_of(child) == "node" || (is_placed(child) && step_between_files(child, log_))) {
      MESHKILN_CHECK(
          document.check("nodes", prototype.children.size() + 1, document.limits().nodes, child));
      reserve_memory(sizeof(Prototype));
      checkpoint();
      prototype.children.push_back({intern(child), false});
    } else if (is_placed(child)) {
      add_instance(prototype, child);
    }
  }
  prototypes_[index] = std::move(prototype);
  reserve_memory(prototypes_[index].steps.size() * sizeof(Step));
  checkpoint();
  return {};
}

/// Empty if one of them is also an instance, and so must keep its transform.
std::vector<std::size_t> Hierarchy::top_prototypes(std::size_t visual_scenes) const {
  std::vector<bool> is_instanced(prototypes_.size());
  std::vector<std::size_t> tops;
  for (std::size_t i = 0; i < prototypes_.size(); ++i) {
    for (const Prototype::Child child : prototypes_[i].children) {
      if (child.is_instance) is_instanced[child.prototype] = true;
      if (i < visual_scenes) tops.push_back(child.prototype);
    }
  }
  if (std::ranges::any_of(tops, [&](std::size_t top) { return is_instanced[top]; })) tops.clear();
  return tops;
}

/// A model that came through FBX states +Y up and centimetres, and makes that true by turning its
/// top nodes by -90 degrees and scaling them by 100.
void Hierarchy::cancel_compensation(std::size_t visual_scenes, Space& space) {
  const std::vector<std::size_t> tops = top_prototypes(visual_scenes);
  if (space.up != Axis::y || tops.empty()) return;
  constexpr float half = std::numbers::sqrt2_v<float> / 2;
  std::ptrdiff_t votes_for_turn = 0;
  bool is_scaled = space.unit != 1;
  for (const std::size_t top : tops) {
    const auto [place, rotation, scale] = prototypes_[top].rest.outer;
    if (turns_like(rotation, {-half, 0, 0, half})) ++votes_for_turn;
    if (turns_like(rotation, {0, 0, 0, 1})) --votes_for_turn;
    is_scaled = is_scaled && length(scale * space.unit - Vec3{1, 1, 1}) < 1e-4f;
  }
  const bool is_turned = votes_for_turn > 0;
  if (!is_turned && !is_scaled) return;

  const double s = is_scaled ? space.unit : 1;
  const Step undo{.values = is_turned ? Matrix{s, 0, 0, 0, 0, 0, -s, 0, 0, s, 0, 0, 0, 0, 0, 1}
                                      : Matrix{s, 0, 0, 0, 0, s, 0, 0, 0, 0, s, 0, 0, 0, 0, 1}};
  for (const std::size_t top : tops) {
    Prototype& prototype = prototypes_[top];
    prototype.steps.insert(prototype.steps.begin(), undo);
    const Matrix matrix = matrix_of(prototype.steps);
    if (narrow(matrix)) prototype.rest = decompose(matrix);
  }
  cancellation_ = narrow(matrix_of({&undo, 1})).value_or(Mat4());
  if (is_turned) space.up = Axis::z;
  if (is_scaled) space.unit = 1;
}

/// Counts before anything is placed, since a few lines of instances can stand for billions of
/// nodes.
Result<void> Hierarchy::check_size(std::size_t visual_scenes) const {
  constexpr std::uint64_t ceiling = std::uint64_t{1} << 60;
  enum class State : std::uint8_t { unseen, open, counted };
  std::vector<State> states(prototypes_.size());
  std::vector<std::uint64_t> sizes(prototypes_.size());
  std::vector<std::pair<std::size_t, std::size_t>> stack;
  for (std::size_t i = 0; i < visual_scenes; ++i) stack.emplace_back(i, 0);

  while (!stack.empty()) {
    auto& [index, next] = stack.back();
    const Prototype& prototype = prototypes_[index];
    if (std::exchange(states[index], State::open) == State::unseen && index >= visual_scenes) {
      sizes[index] = own_nodes(prototype);
    }
    if (next == prototype.children.size()) {
      states[index] = State::counted;
      stack.pop_back();
      continue;
    }
    const std::size_t child = prototype.children[next].prototype;
    if (states[child] == State::open) {
      return fail(
          Code::invalid_hierarchy,
          fmt::format("node '{}' holds an instance of itself", prototypes_[child].node.name),
          log_.document().where(prototype.element));
    }
    if (states[child] == State::unseen) {
      stack.emplace_back(child, 0);
    } else {
      sizes[index] = std::min(sizes[index] + sizes[child], ceiling);
      ++next;
    }
  }
  std::uint64_t written = 0;
  for (const Prototype& prototype : std::span(prototypes_).subspan(visual_scenes))
    written += own_nodes(prototype);

  const Document& document = log_.document();
  std::uint64_t total = 0;
  for (std::size_t i = 0; i < visual_scenes; ++i) {
    total = std::min(total + sizes[i], ceiling);
    const Element at = prototypes_[i].element;
    MESHKILN_CHECK(document.check("instances", total - std::min(total, written),
                                  document.limits().instances, at));
    MESHKILN_CHECK(document.check("nodes", total, document.limits().nodes, at));
  }
  const std::uint64_t bytes = std::min(total, ceiling >> 12) * (sizeof(Node) + sizeof(Placement));
  count_derived(bytes);
  reserve_memory(bytes);
  return {};
}

std::size_t Hierarchy::place(std::size_t prototype, std::size_t scope) {
  Prototype& source = prototypes_[prototype];
  const NodeIndex node = scene_.add(source.node);
  NodeIndex top = node;
  if (source.rest.inner) {
    scene_[node].transform = *source.rest.inner;
    const std::string& name = source.node.name;
    top = scene_.add(Node{.name = name.empty() ? "" : name + ".shear", .children = {node}});
  }
  scene_[top].transform = source.rest.outer;

  const std::size_t number = placements_.size();
  placements_.push_back({prototype, top, node, scope});
  source.placements.push_back(number);
  for (const auto& [key, name] :
       {std::pair(Key::sid, "sid"), {Key::id, "id"}, {Key::name, "name"}}) {
    const std::string_view word = attribute_of(source.element, name);
    if (!word.empty()) placements_by_key_[{key, word}].push_back(number);
  }
  return number;
}

Result<void> Hierarchy::place_all(std::size_t visual_scene) {
  struct Frame {
    std::size_t prototype;
    std::optional<std::size_t> placement;
    std::size_t scope;
    std::size_t next = 0;
  };
  const Document& document = log_.document();
  const RootListIndex roots = scene_.add(RootList{.name = prototypes_[visual_scene].node.name});
  std::vector<Frame> stack{{visual_scene, std::nullopt, scopes_.size()}};
  scopes_.push_back({.begin = placements_.size()});

  while (!stack.empty()) {
    Frame& frame = stack.back();
    const Prototype& prototype = prototypes_[frame.prototype];
    if (frame.next == prototype.children.size()) {
      // The last frame of a scope to close is the one that opened it.
      scopes_[frame.scope].end = placements_.size();
      if (frame.placement) placements_[*frame.placement].end = placements_.size();
      stack.pop_back();
      continue;
    }
    const Prototype::Child child = prototype.children[frame.next++];
    std::size_t scope = frame.scope;
    if (child.is_instance) {
      const std::uint64_t depth = scopes_[scope].depth + 1;
      MESHKILN_CHECK(
          document.check("nesting", depth, document.limits().nesting, prototype.element));
      scope = scopes_.size();
      scopes_.push_back({.begin = placements_.size(), .outer = frame.scope, .depth = depth});
    }
    MESHKILN_CHECK(
        document.check("depth", stack.size(), document.limits().depth, prototype.element));
    const Node& described = prototypes_[child.prototype].node;
    count_derived(described.name.size() + described.metadata.extras.size());
    const std::size_t placed = place(child.prototype, scope);
    (frame.placement ? scene_[placements_[*frame.placement].node].children : scene_[roots].nodes)
        .push_back(placements_[placed].top);
    stack.push_back({child.prototype, placed, scope});
  }
  return {};
}

Result<void> Hierarchy::build(Space& space) {
  const Document& document = log_.document();
  for (const Element element : document.library("library_visual_scenes", "visual_scene")) {
    intern(element);
  }
  const std::size_t visual_scenes = prototypes_.size();
  for (std::size_t i = 0; i < prototypes_.size(); ++i) {
    MESHKILN_CHECK(read_prototype(i));
    MESHKILN_CHECK(document.check("nodes", prototypes_.size() - visual_scenes,
                                  document.limits().nodes, prototypes_[i].element));
  }
  MESHKILN_CHECK(check_size(visual_scenes));
  cancel_compensation(visual_scenes, space);
  for (std::size_t i = 0; i < visual_scenes; ++i) MESHKILN_CHECK(place_all(i));

  if (const Element chosen = document.root().child("scene").child("instance_visual_scene")) {
    const std::optional<std::size_t> index =
        prototype_of(log_.follow(chosen, "url", "visual_scene"));
    if (index && *index < visual_scenes) scene_.default_roots = RootListIndex(*index);
  }
  return {};
}

std::optional<std::size_t> Hierarchy::prototype_of(Element node) const {
  const auto found = prototype_of_.find(node);
  return found != prototype_of_.end() ? std::optional(found->second) : std::nullopt;
}

std::optional<std::size_t> Hierarchy::find(Key key, std::string_view word, std::size_t begin,
                                           std::size_t end) const {
  const auto all = placements_by_key_.find({key, word});
  if (all == placements_by_key_.end()) return std::nullopt;
  const auto first = std::ranges::lower_bound(all->second, begin);
  return first != all->second.end() && *first < end ? std::optional(*first) : std::nullopt;
}

std::optional<std::size_t> Hierarchy::find_below(Key key, std::string_view word,
                                                 std::size_t top) const {
  return find(key, word, top, placements_[top].end);
}

std::optional<std::size_t> Hierarchy::find_around(Key key, std::string_view word,
                                                  std::size_t placement) const {
  for (std::size_t i = placements_[placement].scope;; i = scopes_[i].outer) {
    const std::optional<std::size_t> found = find(key, word, scopes_[i].begin, scopes_[i].end);
    if (found || i == 0) return found;
  }
}

}  // namespace meshkiln::collada
