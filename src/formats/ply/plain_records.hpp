#pragma once

// Nearly all of a text body is one record to a line, with nothing but its numbers. Those are read
// here, on threads where there are many. The general parser goes on from the first batch that
// holds any other line, and alone reports faults.

#include <cstddef>
#include <string_view>

#include "core/budget.hpp"
#include "formats/ply/document.hpp"

namespace meshkiln::ply {

/// Packs records from `offset` on into the element's columns, which are empty and have their types,
/// and lists their offsets. Returns the offset after the last.
[[nodiscard]] std::size_t read_plain_records(std::string_view text, std::size_t offset,
                                             Element& element, const Executor& executor,
                                             Poller& poller);

}  // namespace meshkiln::ply
