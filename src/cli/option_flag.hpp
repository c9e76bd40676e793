#pragma once

// A row of the option table as a flag.

#include <string>
#include <string_view>
#include <vector>

#include "cli/command.hpp"
#include "steps/option.hpp"

namespace meshkiln::cli {

/// What the parser found for one flag.
struct TypedFlag {
  std::string_view step{};
  bool is_given = false;
  unsigned whole = 0;
  float real = 0;
  std::string word{};
  std::vector<std::string> words{};
};

/// The row's flag, which writes into `typed`. Its help gives the row's present value as the
/// default.
[[nodiscard]] Argument argument_for(const option::Row& row, TypedFlag& typed);

/// Sets the row's field from a flag that was given. An error names the flag.
[[nodiscard]] Result<void> set_from_flag(const option::Row& row, const TypedFlag& typed);

}  // namespace meshkiln::cli
