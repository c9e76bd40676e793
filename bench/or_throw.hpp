#pragma once

#include <stdexcept>
#include <type_traits>
#include <utility>

#include "meshkiln/result.hpp"

namespace meshkiln::bench {

template <class T>
T or_throw(Result<T> result) {
  if (!result) throw std::runtime_error(to_string(result.error()));
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

}  // namespace meshkiln::bench
