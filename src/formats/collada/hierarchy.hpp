#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "formats/collada/transform.hpp"
#include "meshkiln/scene.hpp"
#include "meshkiln/space.hpp"
#include "scene/decompose.hpp"

namespace meshkiln::collada {

/// A `<node>`, which `<instance_node>` may place many times.
struct Prototype {
  struct Child {
    std::size_t prototype;
    bool is_instance;
  };

  Element element;
  std::vector<Step> steps{};
  Decomposed rest{};
  /// Its name, visibility and properties.
  Node node{};
  std::vector<Child> children{};
  /// Its geometries, controllers, cameras and lights.
  std::vector<Element> instances{};
  std::vector<std::size_t> placements{};
};

/// One occurrence of a prototype. Placements are numbered depth first.
struct Placement {
  std::size_t prototype;
  /// `top` takes the transform and `node` everything else. They differ where the transform shears.
  NodeIndex top;
  NodeIndex node;
  std::size_t scope;
  /// One past the last placement below it.
  std::size_t end = 0;
};

/// Adds a root list for each visual scene, and the nodes below it.
class Hierarchy {
 public:
  enum class Key : std::uint8_t { sid, id, name };

  Hierarchy(Scene& scene, Log& log) : scene_(scene), log_(log) {}

  /// Where the top nodes only make up for the stated `space`, that is cancelled, and `space`
  /// becomes the one that the numbers below them are in.
  [[nodiscard]] Result<void> build(Space& space);

  /// What cancelling did to the file's world.
  [[nodiscard]] const Mat4& cancellation() const { return cancellation_; }

  [[nodiscard]] const std::vector<Prototype>& prototypes() const { return prototypes_; }
  [[nodiscard]] const std::vector<Placement>& placements() const { return placements_; }
  /// Empty if no visual scene reaches it.
  [[nodiscard]] std::optional<std::size_t> prototype_of(Element node) const;

  /// The first placement with this key, at or below `top`.
  [[nodiscard]] std::optional<std::size_t> find_below(Key key, std::string_view word,
                                                      std::size_t top) const;
  /// The same in the smallest instance around `placement` that has one, or else anywhere.
  [[nodiscard]] std::optional<std::size_t> find_around(Key key, std::string_view word,
                                                       std::size_t placement) const;

 private:
  /// The placements of the whole file, of a visual scene, or of one `<instance_node>`.
  struct Scope {
    std::size_t begin = 0;
    std::size_t end = SIZE_MAX;
    std::size_t outer = 0;
    std::uint64_t depth = 0;
  };

  std::size_t intern(Element node);
  void add_instance(Prototype& prototype, Element instance);
  Result<void> read_prototype(std::size_t index);
  [[nodiscard]] std::vector<std::size_t> top_prototypes(std::size_t visual_scenes) const;
  void cancel_compensation(std::size_t visual_scenes, Space& space);
  [[nodiscard]] Result<void> check_size(std::size_t visual_scenes) const;
  Result<void> place_all(std::size_t visual_scene);
  std::size_t place(std::size_t prototype, std::size_t scope);
  [[nodiscard]] std::optional<std::size_t> find(Key key, std::string_view word, std::size_t begin,
                                                std::size_t end) const;

  Scene& scene_;
  Log& log_;
  Mat4 cancellation_;
  /// The visual scenes come first.
  std::vector<Prototype> prototypes_;
  std::map<Element, std::size_t> prototype_of_;
  std::vector<Placement> placements_;
  std::vector<Scope> scopes_{Scope()};
  std::map<std::pair<Key, std::string_view>, std::vector<std::size_t>> placements_by_key_;
};

}  // namespace meshkiln::collada
