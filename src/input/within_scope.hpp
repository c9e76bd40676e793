#pragma once

#include <optional>
#include <utility>

#include "core/guard.hpp"
#include "core/load_scope.hpp"
#include "meshkiln/limits.hpp"

namespace meshkiln {

/// Runs `body` in `scope`. If the scope was stopped, that is the error, whatever `body` has made
/// of it.
template <class Body>
auto run_in_scope(LoadScope& scope, const Body& body) -> decltype(body()) {
  const LoadScope::Entry entry(&scope);
  auto result = guarded(body);
  std::optional<Diagnostic> reason = scope.stop_reason();
  // A reader that has passed the reason on may have added a location.
  if (!reason || (!result && result.error().code == reason->code)) return result;
  return fail(std::move(*reason));
}

/// Runs `body` under the memory limit, which it shares with the work that it is a part of. No
/// exception gets out.
template <class Body>
auto within_scope(const Limits& limits, const Body& body,
                  LoadScope::Attempt attempt = LoadScope::Attempt::inherited) -> decltype(body()) {
  return guarded([&]() -> decltype(body()) {
    LoadScope scope(limits.memory_bytes, LoadScope::current(), attempt);
    auto result = run_in_scope(scope, body);
    scope.hand_over();
    return result;
  });
}

/// The same for a `body` whose failure changes nothing. If its threads together pass the limit, it
/// runs again on one.
template <class Body>
auto fit_within(const Limits& limits, const Body& body) -> decltype(body()) {
  return guarded([&]() -> decltype(body()) {
    {
      LoadScope scope(limits.memory_bytes, LoadScope::current(), LoadScope::Attempt::side_by_side);
      auto result = run_in_scope(scope, body);
      if (!scope.was_refused()) {
        scope.hand_over();
        return result;
      }
    }
    return within_scope(limits, body, LoadScope::Attempt::alone);
  });
}

}  // namespace meshkiln
