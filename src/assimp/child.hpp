#pragma once

// Running Assimp in a child process, which answers with a GLB and its diagnostics.

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "meshkiln/format.hpp"
#include "meshkiln/save.hpp"

namespace meshkiln::assimp {

struct ChildOptions {
  /// Run as request.hpp says.
  std::string program{};
  /// Zero means no limit, for both.
  std::chrono::milliseconds time{};
  std::uint64_t memory_bytes = 0;
};

/// The path of meshkiln-assimp, if it lies beside the running program.
[[nodiscard]] std::optional<std::string> find_worker();

/// Turns `unknown_format` into `feature_disabled` for a file that the worker would have read.
[[nodiscard]] Diagnostic explain_missing_bridge(Diagnostic error);

/// The child reads the file from the disk. If it crashes or runs out of time, the load fails with
/// `assimp_crashed` or `assimp_timed_out`. Diagnostics that come from the
/// child have their detail as JSON only.
[[nodiscard]] Format child_format(ChildOptions options);

/// What the child writes to its standard output.
[[nodiscard]] std::string encode_answer(const Result<Encoded>& answer,
                                        const std::vector<std::string>& side_files);

}  // namespace meshkiln::assimp
