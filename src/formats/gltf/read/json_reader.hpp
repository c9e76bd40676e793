#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "formats/gltf/read/json_text.hpp"
#include "formats/gltf/read/outline.hpp"
#include "formats/gltf/read/store.hpp"
#include "meshkiln/result.hpp"

namespace meshkiln::gltf::read {

/// Visits JSON once, front to back and in place. The reader is always at one value, which may be
/// read once; of a value that is not read, only the strings and the count of brackets are checked.
///
/// The first error sticks: loops end, values read as zero or empty, and `status` returns it.
///
/// simdjson's On Demand does the same job, but first indexes and pads the text, which makes it
/// slower on glTF's short tokens and keeps it from starting in the middle of a list.
class JsonReader {
 public:
  /// Strings lie in `text` or in `store`, and both must outlive the reader. `nesting` limits the
  /// depth of the values that it skips or copies.
  JsonReader(const JsonText& text, Store& store, std::uint64_t nesting);
  JsonReader(const JsonReader&) = delete;
  JsonReader& operator=(const JsonReader&) = delete;
  ~JsonReader() = default;

  /// Calls `visit(key)` at each member's value. Members that are null count as absent.
  template <class Visit>
  void members(const Visit& visit) {
    every_member([&](std::string_view key) {
      if (peek() != 'n') visit(key);
    });
  }

  /// The same, with the nulls.
  template <class Visit>
  void every_member(const Visit& visit) {
    Level level(level_);
    for (bool more = first_member(); more; more = next_member()) visit(level.key);
  }

  /// Calls `visit()` at each element.
  template <class Visit>
  void elements(const Visit& visit) {
    Level level(level_);
    for (bool more = first_element(); more; more = next_element()) visit();
  }

  /// Reads one piece of the list that `whole` is at, and calls `visit(index)` at each of its
  /// objects. Several readers may do so at once.
  template <class Visit>
  void piece_of(const JsonReader& whole, const ListOutline& list, std::size_t piece,
                const Visit& visit) {
    level_ = whole.level_;
    Level level(level_);
    for (bool more = enter_piece(list, piece); continues_piece(more, list, piece);
         more = next_element()) {
      visit(level.reached - 1);
    }
  }

  /// Moves past the list, once all its pieces are read.
  void leave(const ListOutline& list) { at_ = begin_ + list.end; }

  /// The text from the value on, for a caller that reads it by itself and then calls `read_to`.
  [[nodiscard]] std::string_view rest() const { return {value_, end_}; }
  void read_to(const char* end) { at_ = end; }

  /// The first character of the value.
  [[nodiscard]] char peek() const { return *value_; }

  [[nodiscard]] bool boolean();
  /// Finite: a number beyond the range becomes the largest float.
  [[nodiscard]] float number();
  /// An array of exactly `out.size()` numbers.
  void numbers(std::span<float> out);
  /// The same with all their digits, and slower.
  void doubles(std::span<double> out);
  /// From 0 to 2^53, however it is spelled: 3, 3.0 or 0.3e1. Anything else is `otherwise`.
  [[nodiscard]] std::uint64_t integer_or(std::uint64_t otherwise);
  [[nodiscard]] std::uint64_t integer();
  /// An integer below 2^31.
  [[nodiscard]] std::uint32_t index();
  /// A string, or a number as it is written. One that is not UTF-8 is read as Windows-1252.
  [[nodiscard]] std::string_view string();
  /// A string with its escapes still in it, found without looking at its characters. It may be
  /// read again as a `string`. The search for its end passes over `stretches`.
  [[nodiscard]] std::string_view escaped_string(std::span<const Stretch> stretches);
  /// The value as compact JSON. Empty if it is not valid, which is no error.
  [[nodiscard]] std::string copy();

  [[nodiscard]] const JsonText& text() const { return text_; }
  /// The pointer of the value.
  [[nodiscard]] Location where() const;
  /// The characters before the value.
  [[nodiscard]] std::size_t position() const { return error_ ? text_.size : value_ - begin_; }

  /// Ends the visit, unless it has failed already.
  void stop(Diagnostic error);
  /// Stops with `invalid_value`: the value is not what `wanted` describes.
  void reject(std::string_view wanted);
  /// Stops if anything follows the top object, which has been visited.
  void expect_end();
  [[nodiscard]] bool failed() const { return error_.has_value(); }
  [[nodiscard]] Result<void> status() const;

  /// The first string that was not UTF-8.
  std::optional<Location> transcoded;

 private:
  /// An object or array that is being visited. It is the reader's innermost while it lives.
  struct Level {
    explicit Level(Level*& innermost) : slot(innermost), outer(innermost) { slot = this; }
    Level(const Level&) = delete;
    Level& operator=(const Level&) = delete;
    ~Level() { slot = outer; }

    Level*& slot;
    Level* outer;
    /// Null in an array, and before the first member.
    std::string_view key{};
    /// The elements of an array up to the current one.
    std::size_t reached = 0;
  };

  // Each of these moves to a value and returns true, or leaves the container or stops.
  bool first_member();
  bool next_member();
  bool first_element();
  bool next_element();
  bool enter_piece(const ListOutline& list, std::size_t piece);
  bool start_member(const char* text);
  bool start_value(const char* text);

  bool continues_piece(bool more, const ListOutline& list, std::size_t piece);
  bool leave_level(const char* text, char bracket);
  void skip();
  /// The closing quote of the string that `text` is in. Null, after stopping, if there is none.
  const char* find_closing_quote(const char* text);
  /// Reads a string that is not plain ASCII, and moves `at_` past it.
  std::string_view unusual_string(const char* first);
  std::string as_utf8(std::string_view text);
  /// The value up to the character that ends a number or `true`.
  [[nodiscard]] std::string_view word() const;
  float unusual_number();
  void expect_numbers(std::size_t count, std::size_t wanted);
  std::uint64_t unusual_integer(std::uint64_t otherwise);
  bool stop_at_misplaced(const char* position);
  void stop_at_bad_syntax(std::string_view problem, const char* position);

  const JsonText& text_;
  Store& store_;
  std::uint64_t nesting_;
  const char* begin_;
  // After an error these three point at one zero character, so that no loop need ask for it.
  const char* end_;
  const char* value_ = nullptr;
  /// The end of what has been read, which is `value_` until the value is.
  const char* at_ = nullptr;
  Level* level_ = nullptr;
  std::optional<Diagnostic> error_;
};

}  // namespace meshkiln::gltf::read
