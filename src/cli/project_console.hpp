#pragma once

// What the commands that work on a project have in common.

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cli/command.hpp"
#include "core/json_writer.hpp"
#include "meshkiln/project/lookup.hpp"

namespace meshkiln::cli {

/// Says on stderr why nothing is happening.
void print_waiting();

/// These add members to an open object. A null error adds nothing.
void add_diagnostics(JsonWriter& json, std::string_view name, std::span<const Diagnostic> list);
void add_error(JsonWriter& json, const Diagnostic* error);
void add_name(JsonWriter& json, const AssetName& name);
void add_status(JsonWriter& json, const AssetStatus& status);

[[nodiscard]] Argument json_flag(bool& json);
[[nodiscard]] Argument threads_option(unsigned& threads);

/// The flags of `lookup` and `verify`.
struct LookupFlags {
  std::string guid;
  std::string project;
  std::string catalog;
  std::string profile;
  bool json = false;

  [[nodiscard]] std::vector<Argument> arguments(std::string guid_help);
  [[nodiscard]] LookupOptions options() const;
  /// Fails with `invalid_argument`.
  [[nodiscard]] Result<Guid> parsed_guid() const;
};

}  // namespace meshkiln::cli
