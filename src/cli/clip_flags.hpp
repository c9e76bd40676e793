#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"
#include "meshkiln/bind_options.hpp"
#include "meshkiln/result.hpp"

namespace meshkiln::cli {

/// The flags that put the clips of other files on a character.
struct ClipFlags {
  std::vector<std::string> files;
  std::vector<std::string> joints;

  /// Appends the flags, which write into this object.
  void add_to(std::vector<Argument>& arguments);

  /// An error names the flag.
  [[nodiscard]] Result<BindOptions> options() const;
};

}  // namespace meshkiln::cli
