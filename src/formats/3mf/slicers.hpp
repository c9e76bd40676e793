#pragma once

// What PrusaSlicer, Bambu Studio and their forks say about the objects in files of their own.

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "formats/3mf/package.hpp"

namespace meshkiln::threemf {

/// A piece of an object. Prusa's is a range of its triangles, and Bambu's one of its components.
struct Volume {
  std::string name{};
  /// False for a modifier, a negative volume, or one that steers supports.
  bool is_printed = true;
  std::uint32_t first_triangle = 0;
  std::uint32_t last_triangle = 0;
};

struct SlicerObject {
  std::string name{};
  std::vector<Volume> ranges{};
  /// By the ID of the object that a component places. Equal IDs are in the components' order.
  std::multimap<std::uint32_t, Volume> components{};
};

/// By the ID of an object in the root model. A settings file that cannot be read says nothing.
[[nodiscard]] std::map<std::uint32_t, SlicerObject> read_slicer_objects(Package& package);

}  // namespace meshkiln::threemf
