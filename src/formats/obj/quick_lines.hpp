#pragma once

#include "formats/obj/chunk_parser.hpp"
#include "formats/obj/corner_shapes.hpp"

namespace meshkiln::obj {

/// Parses the chunk's lines from `text` on, for as long as they are vertices and faces in the form
/// that exporters write, and returns the start of the first that is not. `next` says where each
/// kind goes. Lines near the chunk's ends are always left, so that nothing reads past them. UVs are
/// stored as written.
///
/// It uses vectors where the machine has it.
[[nodiscard]] const char* quick_lines(const char* text, const Chunk& chunk, Document& document,
                                      Counts& next, CornerShapes& shapes);

/// The same on any machine. It may stop at other lines.
[[nodiscard]] const char* quick_lines_scalar(const char* text, const Chunk& chunk,
                                             Document& document, Counts& next);

}  // namespace meshkiln::obj
