#include "formats/usd/text/number_lists.hpp"

#include <algorithm>
#include <cstring>
#include <vector>

#include "core/hints.hpp"
#include "core/number.hpp"
#include "core/quick_numbers.hpp"
#include "core/spread.hpp"
#include "core/text.hpp"

namespace meshkiln::usd {
namespace {

constexpr bool parts_numbers(char c) {
  return c == ',' || c == ' ' || c == ')' || c == '(' || c == ']' || c == '[' || c == '\n' ||
         c == '\r' || c == '\t';
}

std::size_t count_commas(std::string_view text) {
  std::size_t count = 0;
  std::size_t i = 0;
  // A fixed length and a sum of one byte let the compiler use vectors.
  for (constexpr std::size_t block = 128; i + block <= text.size(); i += block) {
    std::uint8_t in_block = 0;
    for (std::size_t k = 0; k < block; ++k)
      in_block = static_cast<std::uint8_t>(in_block + (text[i + k] == ',' ? 1 : 0));
    count += in_block;
  }
  for (; i < text.size(); ++i) count += text[i] == ',' ? 1 : 0;
  return count;
}

template <class Float>
MESHKILN_ALWAYS_INLINE inline const char* read_usual(const char* text, Float& value) {
  return quick_number<parts_numbers>(text, value);
}

MESHKILN_ALWAYS_INLINE inline const char* read_usual(const char* text, std::uint32_t& index) {
  const Digits digits = quick_digits(text);
  index = digits.value;
  return digits.count != 0 && parts_numbers(text[digits.count]) ? text + digits.count : nullptr;
}

template <class Float>
bool read_unusual(std::string_view word, Float& value) {
  const char* end = word.data() + word.size();
  if (parse_number(word.data(), end, value, DecimalComma::no) == end) return true;
  value = equal_ignoring_case(word, "true") ? 1 : 0;
  return value != 0 || equal_ignoring_case(word, "false");
}

bool read_unusual(std::string_view word, std::uint32_t& index) {
  double value = 0;
  if (!read_unusual(word, value)) return false;
  index = value >= INT32_MIN && value <= UINT32_MAX
              ? static_cast<std::uint32_t>(static_cast<std::int64_t>(value))
              : UINT32_MAX;
  return true;
}

/// A part of a list that ends after a comma, or with the list.
struct ListPiece {
  std::string_view text;
  /// Where its numbers go, and how many it can have: one for each comma.
  std::size_t first = 0;
  std::size_t count = 0;
  const char* fault = nullptr;
};

/// Leaves the count of the numbers that there were, which a comma after the last makes less.
template <class T>
void read_piece(ListPiece& piece, T* numbers) {
  const char* at = piece.text.data();
  const char* const end = at + piece.text.size();
  const char* const quick_end = end - std::min(end - at, quick_reach);
  T* const first = numbers + piece.first;
  T* const last = first + piece.count;
  T* out = first;
  while (at != end) {
    if (parts_numbers(*at)) {
      ++at;
      continue;
    }
    if (out == last) break;
    if (const char* next = at < quick_end ? read_usual(at, *out) : nullptr) {
      at = next + 1;
    } else {
      const std::string_view word(at, std::find_if(at, end, parts_numbers));
      if (!read_unusual(word, *out)) break;
      at += word.size();
    }
    ++out;
  }
  if (at != end) piece.fault = at;
  piece.count = static_cast<std::size_t>(out - first);
}

template <class T>
const char* read_in_pieces(std::string_view text, const Executor& executor, Buffer<T>& numbers) {
  constexpr std::size_t piece_size = std::size_t{1} << 18;
  std::vector<ListPiece> pieces;
  while (pieces.empty() || !text.empty()) {
    const std::size_t comma = text.find(',', piece_size);
    pieces.push_back({text.substr(0, comma == std::string_view::npos ? comma : comma + 1)});
    text.remove_prefix(pieces.back().text.size());
  }
  spread_ranges(executor, pieces.size(), 1, [&](std::size_t i, std::size_t /*end*/) {
    pieces[i].count = count_commas(pieces[i].text);
  });
  ++pieces.back().count;
  std::size_t total = 0;
  for (ListPiece& piece : pieces) {
    piece.first = total;
    total += piece.count;
  }
  numbers = Buffer<T>(total);
  spread_ranges(executor, pieces.size(), 1,
                [&](std::size_t i, std::size_t /*end*/) { read_piece(pieces[i], numbers.data()); });
  total = 0;
  for (const ListPiece& piece : pieces) {
    if (piece.fault != nullptr) return piece.fault;
    if (piece.first != total)
      std::memmove(numbers.data() + total, numbers.data() + piece.first, piece.count * sizeof(T));
    total += piece.count;
  }
  numbers.truncate(total);
  return nullptr;
}

}  // namespace

const char* read_number_list(std::string_view text, const Executor& executor,
                             Buffer<float>& numbers) {
  return read_in_pieces(text, executor, numbers);
}

const char* read_number_list(std::string_view text, const Executor& executor,
                             Buffer<double>& numbers) {
  return read_in_pieces(text, executor, numbers);
}

const char* read_number_list(std::string_view text, const Executor& executor,
                             Buffer<std::uint32_t>& numbers) {
  return read_in_pieces(text, executor, numbers);
}

}  // namespace meshkiln::usd
