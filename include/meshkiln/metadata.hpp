#pragma once

#include <string>
#include <vector>

#include "meshkiln/index.hpp"

namespace meshkiln {

/// A glTF extension that meshkiln does not interpret.
struct UnknownExtension {
  std::string name{};
  std::string json{};
  /// Whether it may refer to something that has moved or is gone, so that writers leave it out.
  /// `load` and the steps set it. Do so too when you remove or reorder objects.
  bool outdated = false;
  friend bool operator==(const UnknownExtension&, const UnknownExtension&) = default;
};

/// What an author attached to an object.
struct Metadata {
  /// JSON text, or empty: glTF's `extras`, or another format's user properties as an object.
  std::string extras{};
  std::vector<UnknownExtension> extensions{};
  XmpPacketIndex xmp{};
  friend bool operator==(const Metadata&, const Metadata&) = default;
};

/// Authorship and licence data, as JSON-LD text.
struct XmpPacket {
  std::string json{};
};

}  // namespace meshkiln
