#pragma once

// Programs that are not linked in: they time themselves and print the result.

#include <optional>
#include <string>
#include <string_view>

#include "measure.hpp"

namespace meshkiln::bench {

/// The contender for NAME=COMMAND. The quoted path replaces each `{}`, or else is appended.
/// Throws `std::invalid_argument` if the name or the command is missing.
[[nodiscard]] Contender outside_peer(const std::string& definition, const std::string& path);

/// The likeliest duration in a program's output: a number labelled as seconds or milliseconds,
/// else one with a fraction, else a whole one. Among equals, the first on the last line wins.
[[nodiscard]] std::optional<double> find_seconds(std::string_view output);

}  // namespace meshkiln::bench
