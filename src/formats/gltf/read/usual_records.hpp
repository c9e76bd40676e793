#pragma once

// A rig's JSON is tens of thousands of four small kinds of object. Comparing the text with the few
// members that it can hold takes half the time of finding each key first.

#include "formats/gltf/read/document.hpp"
#include "formats/gltf/read/json_reader.hpp"

namespace meshkiln::gltf::read {

/// Each reads the object that `in` is at as the general parser would, if it is sound and
/// has only the usual members. Otherwise it changes nothing, and returns false.
[[nodiscard]] bool read_usual(JsonReader& in, ViewRecord& view);
[[nodiscard]] bool read_usual(JsonReader& in, AccessorRecord& accessor);
[[nodiscard]] bool read_usual(JsonReader& in, ClipRecord::Sampler& sampler);
[[nodiscard]] bool read_usual(JsonReader& in, ClipRecord::Channel& channel);

}  // namespace meshkiln::gltf::read
