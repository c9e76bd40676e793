#pragma once

#include <string>
#include <vector>

#include "measure.hpp"

namespace meshkiln::bench {

/// Prints a table under `title`, with each time as a multiple of meshkiln's, or one line of JSON.
/// Returns false if meshkiln failed or nobody was timed; a peer that fails is only reported.
[[nodiscard]] bool report(const std::string& title, const std::vector<Measurement>& measurements,
                          const Settings& settings);

}  // namespace meshkiln::bench
