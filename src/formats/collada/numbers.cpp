#include "formats/collada/numbers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <type_traits>

#include "core/budget.hpp"
#include "core/hints.hpp"
#include "core/number.hpp"
#include "core/parallel.hpp"
#include "core/platform/machine.hpp"
#include "core/quick_numbers.hpp"
#include "core/text.hpp"
#include "core/try.hpp"
#include "core/words.hpp"
#include "input/float_queue.hpp"

namespace meshkiln::collada {
namespace {

constexpr std::size_t chunk_bytes = std::size_t{1} << 18;

std::size_t count_words(std::string_view text) {
  if (text.empty()) return 0;
  const auto starts_at = [&](std::size_t i) {
    return static_cast<std::uint8_t>(static_cast<int>(is_blank(text[i - 1])) &
                                     static_cast<int>(!is_blank(text[i])));
  };
  std::size_t words = is_blank(text[0]) ? 0 : 1;
  std::size_t i = 1;
  // A fixed length and a sum of one byte let the compiler use vectors.
  for (constexpr std::size_t block = 128; i + block <= text.size(); i += block) {
    std::uint8_t in_block = 0;
    for (std::size_t k = 0; k < block; ++k) in_block += starts_at(i + k);
    words += in_block;
  }
  for (; i < text.size(); ++i) words += starts_at(i);
  return words;
}

template <class Float>
bool parse_item(std::string_view word, Float& value) {
  if (word.ends_with(',')) word.remove_suffix(1);
  return parse_word(word, word.data() + word.size(), value);
}

bool parse_item(std::string_view word, std::uint32_t& index) {
  double value = 0;
  if (!parse_item(word, value) || value != std::floor(value)) return false;
  index = value < 0 ? UINT32_MAX : static_cast<std::uint32_t>(std::min(value, UINT32_MAX - 1.0));
  return true;
}

template <class Float>
MESHKILN_ALWAYS_INLINE inline const char* parse_quickly(const char* text, Float& value) {
  return quick_number<is_blank>(text, value);
}

const char* parse_quickly(const char* text, std::uint32_t& index) {
  const Digits digits = quick_digits(text);
  index = digits.value;
  return digits.count != 0 && is_blank(text[digits.count]) ? text + digits.count : nullptr;
}

/// Reads the word at `at`, and moves to its end if it has a value.
template <class T>
MESHKILN_ALWAYS_INLINE inline bool take_item(const char*& at, const char* end, T& value) {
  const char* next = end - at >= quick_reach ? parse_quickly(at, value) : nullptr;
  if (next == nullptr) {
    next = std::find_if(at, end, is_blank);
    if (!parse_item({at, next}, value)) return false;
  }
  at = next;
  return true;
}

#if MESHKILN_HAS_SIMD
/// Reads most of the words from `at` on, three at a time where they are plain, and stops before one
/// that has no value.
MESHKILN_FLATTEN MESHKILN_SIMD void take_floats(const char*& place, const char* end, float*& next) {
  constexpr std::ptrdiff_t reach = 80;
  const char* const first = place;
  const char* at = place;
  float* out = next;
  FloatQueue queue;
  while (end - at > reach) {
    const Block block(at);
    if (const char* after =
            at - first >= 8 ? queue.read<3>(at, block, block.blank(), {out, out + 2}) : nullptr) {
      at = after;
      out += 3;
      continue;
    }
    while (at != end && is_blank(*at)) ++at;
    if (at == end || !take_item(at, end, *out)) break;
    ++out;
  }
  queue.flush();
  place = at;
  next = out;
}
#endif

/// Writes a value for each word. Returns the first word that has none, or nothing.
template <class T>
std::string_view parse_words(std::string_view text, T* out) {
  const char* at = text.data();
  const char* const end = at + text.size();
#if MESHKILN_HAS_SIMD
  if constexpr (std::is_same_v<T, float>) {
    if (platform::has_simd()) take_floats(at, end, out);
  }
#endif
  for (; at != end; ++at) {
    if (is_blank(*at)) continue;
    if (!take_item(at, end, *out++)) return {at, std::find_if(at, end, is_blank)};
    if (at == end) break;
  }
  return {};
}

Failure not_a_number(const Document& document, Element list, std::string_view word) {
  return fail(Code::syntax_error,
              fmt::format("'{}' in <{}> is not a number of the kind it lists",
                          to_utf8(word.substr(0, 40)), kind_of(list)),
              document.where(list, word.data()));
}

template <class T>
Result<Buffer<T>> read_list(const Document& document, Element list, const Executor& executor) {
  std::string storage;
  std::string_view text = document.list_text(list, storage);
  count_derived(text.size());
  if (text.size() <= chunk_bytes) {
    Buffer<T> values(count_words(text));
    const std::string_view bad = parse_words(text, values.data());
    if (!bad.empty()) return not_a_number(document, list, bad);
    return values;
  }

  std::vector<std::string_view> chunks;
  while (!text.empty()) {
    const auto end =
        std::find_if(text.begin() + std::min(text.size(), chunk_bytes), text.end(), is_blank);
    text.remove_prefix(chunks.emplace_back(text.begin(), end).size());
  }
  std::vector<std::size_t> starts(chunks.size() + 1);
  parallel_for(executor, chunks.size(),
               [&](std::size_t i) { starts[i + 1] = count_words(chunks[i]); });
  for (std::size_t i = 0; i < chunks.size(); ++i) starts[i + 1] += starts[i];

  Buffer<T> values(starts.back());
  MESHKILN_CHECK(parallel_try(executor, chunks.size(), [&](std::size_t i) -> Result<void> {
    const std::string_view bad = parse_words(chunks[i], values.data() + starts[i]);
    if (!bad.empty()) return not_a_number(document, list, bad);
    return {};
  }));
  return values;
}

}  // namespace

Result<Buffer<float>> read_floats(const Document& document, Element list,
                                  const Executor& executor) {
  return read_list<float>(document, list, executor);
}

Result<Buffer<double>> read_doubles(const Document& document, Element list,
                                    const Executor& executor) {
  return read_list<double>(document, list, executor);
}

Result<Buffer<std::uint32_t>> read_indices(const Document& document, Element list,
                                           const Executor& executor) {
  return read_list<std::uint32_t>(document, list, executor);
}

std::vector<std::string> read_words(const Document& document, Element list) {
  std::string storage;
  std::string_view text = document.list_text(list, storage);
  std::vector<std::string> words;
  for (std::string_view word = take_word(text); !word.empty(); word = take_word(text)) {
    words.emplace_back(word);
  }
  return words;
}

std::size_t read_numbers(Element list, std::span<double> values) {
  std::size_t count = 0;
  for (const Element part : list.children()) {
    std::string_view text = part.value();
    for (std::string_view word = take_word(text); !word.empty(); word = take_word(text)) {
      double value = 0;
      if (count == values.size() || !parse_item(word, value) ||
          !(std::abs(value) <= std::numeric_limits<float>::max())) {
        return count;
      }
      values[count++] = value;
    }
  }
  return count;
}

std::optional<double> read_number(Element element, Log& log) {
  double value = 0;
  if (read_numbers(element, {&value, 1}) == 1) return value;
  if (!word_of(element).empty()) {
    log.repaired(element,
                 fmt::format("<{}> holds no finite number, and is ignored", kind_of(element)));
  }
  return std::nullopt;
}

std::optional<double> number_of(Element element, const char* name) {
  double value = 0;
  const bool is_usable = parse_item(attribute_of(element, name), value) && std::abs(value) < 1e30;
  return is_usable ? std::optional(value) : std::nullopt;
}

std::optional<bool> read_flag(Element element) {
  double value = 0;
  if (read_numbers(element, {&value, 1}) == 1) return value != 0;
  if (equal_ignoring_case(word_of(element), "true")) return true;
  if (equal_ignoring_case(word_of(element), "false")) return false;
  return std::nullopt;
}

}  // namespace meshkiln::collada
