#pragma once

// The edge of the C API. Inside a `call`, every failure is an exception; none gets out.

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "core/throwing.hpp"
#include "meshkiln/c/base.h"
#include "meshkiln/limits.hpp"

namespace meshkiln::c {

using throwing::if_finite, throwing::refuse, throwing::take;

/// Hands the exception that is being handled over as `*error`.
void report_exception(mk_error** error) noexcept;

/// What `body` returns, or else null or false.
template <class Body>
auto call(mk_error** error, const Body& body) noexcept -> decltype(body()) {
  if (error != nullptr) *error = nullptr;
  try {
    return body();
  } catch (...) {
    if (error != nullptr) report_exception(error);
    return {};
  }
}

// Each of these returns its argument, or refuses it.

template <class T>
T* required(T* pointer, std::string_view name) {
  if (pointer == nullptr) refuse(name, "NULL", "given");
  return pointer;
}

std::uint32_t below(std::uint32_t value, std::size_t end, std::string_view name);

/// Refuses an `out` that cannot hold `size` elements.
void check_room(const void* out, std::size_t capacity, std::size_t size);

/// Refuses fields that only a later release knows, instead of ignoring them.
void check_reserved(std::span<const std::uint64_t> reserved);

/// The caller's options, or zeros.
template <class Options>
Options given(const Options* options) {
  if (options == nullptr) return {};
  check_reserved(options->reserved);
  return *options;
}

[[nodiscard]] Limits from_c(const mk_limits& limits);

}  // namespace meshkiln::c
