#pragma once

// Positions are parsed as floats. Only a chunk whose floats look like map coordinates is read
// again.

#include <vector>

#include "formats/obj/chunk_parser.hpp"
#include "formats/obj/outline.hpp"

namespace meshkiln::obj {

/// Sets the remainders of a chunk that has just been parsed, if its positions may be far.
void read_remainders(Chunk& chunk, const Vertices& vertices);

/// Moves the chunks' remainders into the document, if any has them.
void join_remainders(std::vector<Chunk>& chunks, Vertices& vertices);

/// Makes each part's positions relative to an origin, and returns those. Parts that share a vertex
/// have the same. Empty if there are no remainders.
[[nodiscard]] std::vector<Vec3d> subtract_origins(Document& document, const Outline& outline);

}  // namespace meshkiln::obj
