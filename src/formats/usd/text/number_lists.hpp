#pragma once

#include <cstdint>
#include <string_view>

#include "core/buffer.hpp"
#include "meshkiln/executor.hpp"

namespace meshkiln::usd {

// Read all numbers of a value such as "[(1, 2), (3, 4)]", which holds no comment. A long one is
// read on several threads. They return the first place that holds no number, or else null.

[[nodiscard]] const char* read_number_list(std::string_view text, const Executor& executor,
                                           Buffer<float>& numbers);
[[nodiscard]] const char* read_number_list(std::string_view text, const Executor& executor,
                                           Buffer<double>& numbers);
[[nodiscard]] const char* read_number_list(std::string_view text, const Executor& executor,
                                           Buffer<std::uint32_t>& numbers);

}  // namespace meshkiln::usd
