#pragma once

#include <vector>

#include "formats/obj/chunk_parser.hpp"

namespace meshkiln::obj {

/// Completes the colours that the chunks wrote: one for each position, linear if the options say
/// so, and white where the file gives none. Empties them if it gives none at all.
void settle_colors(Vertices& vertices, const std::vector<Chunk>& chunks, ReadContext& context);

}  // namespace meshkiln::obj
