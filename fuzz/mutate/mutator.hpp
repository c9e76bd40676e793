#pragma once

// Changes that keep a file's syntax, lengths and checksums right, so that they reach the code
// behind those. libFuzzer's own changes are mixed in for the syntax itself.

#include <cstddef>
#include <cstring>
#include <iterator>
#include <random>
#include <span>
#include <string>
#include <string_view>

namespace meshkiln::fuzz {

/// The means of one mutation.
struct Mutator {
  std::minstd_rand random;
  /// The words that the parser knows.
  std::span<const std::string> dictionary;
  /// Another file of the corpus to take parts from, or the same one.
  std::string_view donor;

  /// Zero if `count` is.
  std::size_t below(std::size_t count) { return count == 0 ? 0 : random() / 16 % count; }
  bool one_in(std::size_t count) { return below(count) == 0; }
  /// `list` is not empty.
  template <class List>
  auto& pick(List& list) {
    return list[below(std::size(list))];
  }
  std::string word() { return dictionary.empty() ? "a" : pick(dictionary); }
};

/// Zero if it does not lie within `bytes`.
template <class T>
[[nodiscard]] T number_at(std::string_view bytes, std::size_t offset) {
  T number{};
  if (offset <= bytes.size() && sizeof number <= bytes.size() - offset)
    std::memcpy(&number, bytes.data() + offset, sizeof number);
  return number;
}

template <class T>
[[nodiscard]] std::string bytes_of(const T& number) {
  return {reinterpret_cast<const char*>(&number), sizeof number};
}

enum class Syntax { lines, json, xml };

/// Removes, repeats or grafts a line, block, member or element, or replaces a number or a word.
void mutate_text(std::string& text, Syntax syntax, Mutator& with);

/// libFuzzer's mutations.
void mutate_bytes(std::string& bytes);
/// Overwrites one number with a telling value, or with its neighbour. `code` is one of FBX's types
/// I, L, F and D.
void mutate_number(std::string& bytes, std::size_t offset, char code, Mutator& with);
/// Keeps the size.
void mutate_in_place(std::string& bytes, Mutator& with);

/// These two return false, and change nothing, if the file is not sound enough to take apart.
bool mutate_glb(std::string& file, Mutator& with);
bool mutate_binary_fbx(std::string& file, Mutator& with);

void mutate_pack(std::string& pack, Mutator& with);
/// What `meshkiln bundle` writes. Its checksums follow the change.
[[nodiscard]] std::string mutated_cooked_bundle(std::string file, Mutator& with);

/// Any input of the target of this name. `with.donor` is an input too.
[[nodiscard]] std::string mutate_input(std::string_view target, std::string_view input,
                                       Mutator with);

}  // namespace meshkiln::fuzz
