#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "formats/fbx/syntax/entries.hpp"
#include "formats/fbx/syntax/values.hpp"
#include "meshkiln/executor.hpp"
#include "meshkiln/limits.hpp"
#include "meshkiln/result.hpp"

namespace meshkiln::fbx {

inline constexpr std::string_view binary_magic = "Kaydara FBX Binary";

struct BinaryHeader {
  Syntax syntax = Syntax::little_endian;
  std::uint32_t version = 0;
};

[[nodiscard]] Result<BinaryHeader> parse_binary_header(std::string_view file);

/// The first top record, or null. What all arrays inflate to is counted against the budget here,
/// before any of them is read.
[[nodiscard]] Result<const Entry*> parse_binary(std::string_view file, BinaryHeader header,
                                                const Limits& limits, const Executor& executor,
                                                EntryStore& store);

}  // namespace meshkiln::fbx
