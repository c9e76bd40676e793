#pragma once

#include <exception>
#include <new>
#include <stdexcept>
#include <utility>

#include "meshkiln/result.hpp"

namespace meshkiln {

/// How a call that is cancelled, or past its budget, unwinds.
struct Stopped : std::exception {
  explicit Stopped(Diagnostic why) : reason(std::move(why)) {}
  [[nodiscard]] const char* what() const noexcept override { return reason.message.c_str(); }

  Diagnostic reason;
};

/// Runs the body of a public function, turning an exception into its error.
template <class Body>
auto guarded(const Body& body) -> decltype(body()) {
  try {
    return body();
  } catch (Stopped& stopped) {
    return fail(std::move(stopped.reason));
  } catch (const std::bad_alloc&) {
    return fail(Code::out_of_memory, "memory ran out");
  } catch (const std::length_error&) {
    return fail(Code::out_of_memory, "more memory was asked for than can be addressed");
  } catch (const std::exception& error) {
    return fail(Code::internal_error, error.what());
  } catch (...) {
    return fail(Code::internal_error, "an unknown exception was thrown");
  }
}

}  // namespace meshkiln
