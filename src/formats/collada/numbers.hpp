#pragma once

// The blank-separated lists in which COLLADA keeps all values. Decimal commas are accepted.

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/buffer.hpp"
#include "formats/collada/document.hpp"
#include "meshkiln/executor.hpp"

namespace meshkiln::collada {

/// These three fail with `syntax_error` at the first word that is not a number.
[[nodiscard]] Result<Buffer<float>> read_floats(const Document& document, Element list,
                                                const Executor& executor);
[[nodiscard]] Result<Buffer<double>> read_doubles(const Document& document, Element list,
                                                  const Executor& executor);
/// A negative index becomes `UINT32_MAX`, and one that is too large the number below.
[[nodiscard]] Result<Buffer<std::uint32_t>> read_indices(const Document& document, Element list,
                                                         const Executor& executor);

[[nodiscard]] std::vector<std::string> read_words(const Document& document, Element list);

/// Fills `values` from a short list and returns how many it filled. It stops at a word that is not
/// a number within the range of a float.
std::size_t read_numbers(Element list, std::span<double> values);

/// Empty if the element is null or blank, or, after a warning, holds something else.
[[nodiscard]] std::optional<double> read_number(Element element, Log& log);

/// An attribute. Empty unless it is a number below 1e30.
[[nodiscard]] std::optional<double> number_of(Element element, const char* name);

/// Whether it says "true" or a number other than zero. Empty if it says neither that nor the
/// opposite.
[[nodiscard]] std::optional<bool> read_flag(Element element);

}  // namespace meshkiln::collada
