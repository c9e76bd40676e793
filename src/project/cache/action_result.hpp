#pragma once

// The part of the Remote Execution API's `ActionResult` message that an entry needs.

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace meshkiln::cache {

/// The API's `Digest`.
struct BlobId {
  std::string hash{};
  std::uint64_t size = 0;
  friend bool operator==(const BlobId&, const BlobId&) = default;
};

/// Its output files, by path.
using ActionResult = std::map<std::string, BlobId>;

[[nodiscard]] std::string encode_action_result(const ActionResult& result);

/// Skips other fields, such as the metadata that bazel-remote adds. Empty if the message is
/// malformed, or a hash is not up to 64 lower-case hex digits.
[[nodiscard]] std::optional<ActionResult> decode_action_result(std::string_view message);

}  // namespace meshkiln::cache
