#pragma once

#include <map>
#include <vector>

#include "formats/usd/compose/files.hpp"

namespace meshkiln::usd {

/// A layer's time codes in one second.
[[nodiscard]] double rate_of(const Layer& layer);

/// `authored`, an offset that `outer` gives to `inner`, with the change between their rates.
[[nodiscard]] TimeMap time_between(const Layer& outer, const Layer& inner, TimeMap authored);

struct StackedLayer {
  const Layer* layer;
  /// To the time codes of the stack's root layer.
  TimeMap time;
};

/// A layer with all its sublayers, and the prims that they relocate.
class LayerStack {
 public:
  /// Stops with `invalid_hierarchy` if a layer is its own sublayer.
  LayerStack(const Layer& root, Files& files);

  /// The strongest first.
  [[nodiscard]] const std::vector<StackedLayer>& layers() const { return layers_; }
  [[nodiscard]] const Layer& root() const { return *layers_.front().layer; }

  struct Relocation {
    Path source;
    /// None if the prim is deleted.
    Path target;
  };
  [[nodiscard]] bool relocates() const { return !relocations_.empty(); }
  [[nodiscard]] const std::vector<Relocation>& relocations() const { return relocations_; }
  [[nodiscard]] bool is_source(Path path) const { return targets_.contains(path); }
  /// None unless a prim is moved to this very path.
  [[nodiscard]] Path source_of(Path target) const;
  /// Where a path ends up, or none.
  [[nodiscard]] Path relocated(Path path) const { return follow(targets_, path); }
  /// Where it came from.
  [[nodiscard]] Path unrelocated(Path path) const { return follow(sources_, path); }

 private:
  void add(const Layer& layer, TimeMap time, std::vector<const Layer*>& above, Files& files);
  void add_relocations(const Layer& layer, Files& files);
  [[nodiscard]] Path follow(const std::map<Path, Path>& moves, Path path) const;

  std::vector<StackedLayer> layers_;
  std::vector<Relocation> relocations_;
  std::map<Path, Path> targets_;
  std::map<Path, Path> sources_;
};

}  // namespace meshkiln::usd
