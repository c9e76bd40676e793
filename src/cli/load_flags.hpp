#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "cli/command.hpp"
#include "cli/option_flag.hpp"
#include "cli/trust_flags.hpp"
#include "meshkiln/file_system.hpp"
#include "meshkiln/load.hpp"

namespace meshkiln::cli {

/// The flags of every command that loads a model.
struct LoadFlags {
  std::vector<std::string> search_paths;
  TrustFlags trust;
  bool strict = false;
  bool map_files = false;
  unsigned threads = 0;
  /// Those of the option table, by name.
  std::map<std::string_view, TypedFlag> typed;

  /// Appends the flags, which write into this object.
  void add_to(std::vector<Argument>& arguments);

  [[nodiscard]] ReadMode read_mode() const { return map_files ? ReadMode::map : ReadMode::copy; }

  /// Fails with `invalid_argument` if a flag's value is wrong.
  [[nodiscard]] Result<LoadOptions> applied_to(LoadOptions options) const;

  /// Loads with these flags on top of `options`, showing progress. Prints no diagnostic.
  [[nodiscard]] Result<Model> load(const std::string& path, LoadOptions options = {}) const;
};

}  // namespace meshkiln::cli
