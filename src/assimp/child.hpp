#pragma once

// Running Assimp in a child process, which answers with a GLB, its materials and its diagnostics.

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "assimp/stated_materials.hpp"
#include "meshkiln/file_system.hpp"
#include "meshkiln/format.hpp"
#include "meshkiln/save.hpp"

namespace meshkiln::assimp {

struct ChildOptions {
  /// Run as request.hpp says.
  std::string program{};
  /// Zero means no limit, for both.
  std::chrono::milliseconds time{};
  std::uint64_t memory_bytes = 0;
  /// The folder on the disk that the load's paths are relative to. Empty means the current one.
  std::string root{};
};

/// Whether the extension is one of the bridge's, whether or not this build has it.
[[nodiscard]] bool is_bridged(std::string_view path);

/// The path of meshkiln-assimp, if it lies beside the running program.
[[nodiscard]] std::optional<std::string> find_worker();

/// Turns `unknown_format` into `feature_disabled` for a file that the worker would have read.
[[nodiscard]] Diagnostic explain_missing_bridge(Diagnostic error);

/// The child reads from the disk. Each file that it read or looked for is then asked of the load's
/// file system too, and another answer fails the load with `file_changed`. If the child crashes or
/// runs out of time, it fails with `assimp_crashed` or `assimp_timed_out`. Diagnostics that come
/// from the child have their detail as JSON only.
[[nodiscard]] Format child_format(ChildOptions options);

/// What the child writes to its standard output. The files come first, and `finish` last.
class Answer {
 public:
  void add_read(const std::string& path, const Result<Bytes>& bytes);
  void add_kind(const std::string& path, FileKind kind);
  [[nodiscard]] std::string finish(const Result<Encoded>& glb, const StatedMaterials& stated);

 private:
  std::string text_;
};

}  // namespace meshkiln::assimp
