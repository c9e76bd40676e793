#pragma once

#include <span>

#include "formats/obj/chunk_parser.hpp"

namespace meshkiln::obj {

/// Refuses a file with more groups than `Limits::nodes` before it is parsed. The census cannot
/// tell, since a group may recur any number of times. This keeps eight bytes for each allowed node.
[[nodiscard]] Result<void> check_group_count(std::span<const Chunk> chunks, ReadContext& context);

}  // namespace meshkiln::obj
