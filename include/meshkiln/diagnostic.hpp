#pragma once

#include <concepts>
#include <cstdint>
#include <iosfwd>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "meshkiln/api.hpp"
#include "meshkiln/code.hpp"

namespace meshkiln {

enum class Severity : std::uint8_t { warning, error };

/// A place in the input. Fields that do not apply are empty.
struct Location {
  std::string file{};
  /// Counted from 1. Zero means none.
  std::uint64_t line = 0;
  /// Bytes from the start of the file.
  std::optional<std::uint64_t> offset{};
  /// A JSON pointer, such as "/meshes/0/primitives/1".
  std::string pointer{};
};

/// An error or a warning.
struct Diagnostic {
  Code code = Code::custom;
  Severity severity = Severity::error;
  /// What was found, for people. Its wording may change; programs read `code` and `detail_as`.
  std::string message{};
  /// What would have been accepted.
  std::string expected{};
  /// What to do about it.
  std::string hint{};
  /// Where it first occurred.
  Location where{};
  /// How many occurrences this warning stands for.
  std::uint64_t count = 1;
  /// The detail as a JSON object, for reports.
  std::string detail_json = "{}";
  /// Read it with `detail_as`.
  std::shared_ptr<const void> detail{};

  /// The typed facts (see details.hpp), or null unless `T` belongs to this code.
  template <class T>
  [[nodiscard]] const T* detail_as() const {
    return code == T::code ? static_cast<const T*>(detail.get()) : nullptr;
  }
};

/// A detail put into words and JSON.
struct Description {
  std::string message{};
  std::string json = "{}";
  /// These replace the code's general texts unless empty.
  std::string expected{};
  std::string hint{};
};

/// The facts of one code. Each code has at most one such type.
template <class T>
concept Detail = requires(const T& detail) {
  { T::code } -> std::convertible_to<Code>;
  { describe(detail) } -> std::same_as<Description>;
};

/// An error whose code has no detail type.
[[nodiscard]] MESHKILN_API MESHKILN_COLD Diagnostic diagnose(Code code, std::string message,
                                                             Location where = {});
[[nodiscard]] MESHKILN_API MESHKILN_COLD Diagnostic diagnose(Code code, Description description,
                                                             Location where);

/// An error whose code and message follow from its detail.
template <Detail T>
[[nodiscard]] MESHKILN_COLD Diagnostic diagnose(T detail, Location where = {}) {
  Diagnostic diagnostic = diagnose(T::code, describe(detail), std::move(where));
  diagnostic.detail = std::make_shared<const T>(std::move(detail));
  return diagnostic;
}

/// "robot.obj:812: warning[code]: message (3 times)", with the hint on a second line.
/// Control characters from the input are escaped, so the text is safe on a terminal.
[[nodiscard]] MESHKILN_API std::string to_string(const Diagnostic& diagnostic);
[[nodiscard]] MESHKILN_API std::string to_string(const Location& location);
MESHKILN_API std::ostream& operator<<(std::ostream& out, const Diagnostic& diagnostic);

/// A JSON object with code, severity, message, expected, hint, detail, location and count.
[[nodiscard]] MESHKILN_API std::string to_json(const Diagnostic& diagnostic);

}  // namespace meshkiln
