#pragma once

// Failures as exceptions, for the bindings, which catch `Stopped` at their edge.

#include <cmath>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "core/guard.hpp"
#include "meshkiln/details.hpp"

namespace meshkiln::throwing {

template <class T>
T take(Result<T> result) {
  if (!result) throw Stopped(std::move(result.error()));
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

/// Throws `invalid_argument`. `allowed` completes "it must be ...".
[[noreturn]] inline void refuse(std::string_view name, std::string value, std::string allowed) {
  throw Stopped(diagnose(InvalidArgument{std::string(name), std::move(value), std::move(allowed)}));
}

/// `value`, which is refused unless it is finite.
inline float if_finite(float value, std::string_view name) {
  if (!std::isfinite(value)) refuse(name, std::isnan(value) ? "NaN" : "infinite", "finite");
  return value;
}

}  // namespace meshkiln::throwing
