#pragma once

#include <string>
#include <tl/expected.hpp>
#include <utility>

#include "meshkiln/api.hpp"
#include "meshkiln/diagnostic.hpp"

namespace meshkiln {

/// A value, or the error that prevented it. A call that returns one never throws.
template <class T>
using Result = tl::expected<T, Diagnostic>;

/// Converts to a failed `Result` of any type.
using Failure = tl::unexpected<Diagnostic>;

[[nodiscard]] MESHKILN_API MESHKILN_COLD Failure fail(Diagnostic error);
[[nodiscard]] MESHKILN_API MESHKILN_COLD Failure fail(Code code, std::string message,
                                                      Location where = {});

template <Detail T>
[[nodiscard]] MESHKILN_COLD Failure fail(T detail, Location where = {}) {
  return fail(diagnose(std::move(detail), std::move(where)));
}

}  // namespace meshkiln
