#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "cli/command.hpp"
#include "cli/option_flag.hpp"
#include "meshkiln/process.hpp"
#include "meshkiln/save.hpp"
#include "steps/option.hpp"

namespace meshkiln::cli {

/// The flags of the processing steps and of `save`, as the option table gives them.
class ProcessFlags {
 public:
  /// Appends the flags, which write into this object.
  void add_to(std::vector<Argument>& arguments);

  /// The options for writing a file with this extension. An error names the flag.
  [[nodiscard]] Result<ProcessOptions> options(std::string_view extension) const;

  /// The options of `save` that have flags. An error names the flag.
  [[nodiscard]] Result<SaveOptions> save_options() const;

 private:
  void declare_all(const option::Rows& rows, std::vector<Argument>& arguments);
  void declare(const option::Row& row, std::string_view step, std::vector<Argument>& arguments);
  [[nodiscard]] Result<void> apply(const option::Row& row) const;

  std::map<std::string_view, TypedFlag> flags_;
};

/// Readies a scene for a file with this extension: runs the steps, puts the last level of each LOD
/// chain in its primitive's place, and prints the warnings and what was done.
[[nodiscard]] Result<void> process_for_file(Scene& scene, const ProcessOptions& options,
                                            std::string_view extension);

}  // namespace meshkiln::cli
