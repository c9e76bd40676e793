#pragma once

#include "core/json_writer.hpp"
#include "meshkiln/project/sizes.hpp"

namespace meshkiln::cli {

/// Writes a table of the kinds, and one of the largest assets, to stdout.
void print_sizes(const SizeReport& sizes);

/// Writes "sizes" into an open object.
void add_sizes(JsonWriter& json, const SizeReport& sizes);

}  // namespace meshkiln::cli
