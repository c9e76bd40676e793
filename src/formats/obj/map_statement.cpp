#include <array>
#include <cmath>
#include <span>

#include "core/text.hpp"
#include "formats/obj/mtl_material.hpp"
#include "formats/obj/words.hpp"

namespace meshkiln::obj {
namespace {

/// Options with one word after them that mean nothing to a metallic-roughness material.
constexpr auto ignored_options = std::to_array<std::string_view>(
    {"-blendu", "-blendv", "-boost", "-cc", "-colorspace", "-texres", "-type"});

/// Takes up to `values.size()` numbers off `rest`; the others keep their defaults.
void take_numbers(std::string_view& rest, std::span<float> values) {
  for (float& value : values) {
    std::string_view after = rest;
    const std::optional<float> number = number_in(take_word(after));
    if (!number) return;
    if (std::isfinite(*number)) value = *number;
    rest = after;
  }
}

/// Takes an option's word off `rest`. Empty if it was left out, so that the file name comes next.
std::string_view take_value(std::string_view& rest) {
  std::string_view after = rest;
  const std::string_view word = take_word(after);
  if (word.find('.') != std::string_view::npos && !number_in(word)) return {};
  rest = after;
  return word;
}

std::optional<ImageChannel> channel_named(std::string_view name) {
  if (name == "r") return ImageChannel::red;
  if (name == "g") return ImageChannel::green;
  if (name == "b") return ImageChannel::blue;
  if (name == "m") return ImageChannel::alpha;
  if (name == "l") return ImageChannel::luminance;
  return std::nullopt;
}

/// A '#' before the name has reached its extension is part of it, as in "Map #1.png".
bool starts_comment(std::string_view word, std::string_view file) {
  if (file.empty()) return word == "#";
  constexpr std::size_t longest_extension = 5;
  const std::string_view tail = file.substr(file.size() - std::min(file.size(), longest_extension));
  const std::size_t mark = tail.find_last_of("./\\");
  return word.starts_with('#') && mark != std::string_view::npos &&
         (tail[mark] == '.' || mark + 1 == tail.size());
}

struct Options {
  std::array<float, 3> offset{0, 0, 0};
  std::array<float, 3> scale{1, 1, 1};
  SourceMap map;

  /// If `word` is an option, takes its values off `rest`.
  bool take(std::string_view word, std::string_view& rest) {
    std::array<float, 3> unused{};
    if (word == "-o") {
      take_numbers(rest, offset);
    } else if (word == "-s") {
      take_numbers(rest, scale);
    } else if (word == "-bm") {
      take_numbers(rest, {&map.strength, 1});
    } else if (word == "-t" || word == "-mm") {
      take_numbers(rest, std::span(unused).first(word == "-t" ? 3 : 2));
    } else if (word == "-clamp") {
      const std::string_view value = take_value(rest);
      const bool on = value.empty() || equal_ignoring_case(value, "on");
      map.sampler.wrap_u = map.sampler.wrap_v = on ? Wrap::clamp : Wrap::repeat;
    } else if (word == "-imfchan") {
      map.channel = channel_named(take_value(rest));
    } else if (std::ranges::count(ignored_options, word) != 0) {
      take_value(rest);
    } else {
      return false;
    }
    return true;
  }
};

}  // namespace

MapArgument parse_map_statement(std::string_view argument) {
  Options options;
  std::string_view file;
  bool file_is_whole = false;
  std::string_view rest = argument;
  for (std::string_view word = take_word(rest); !word.empty(); word = take_word(rest)) {
    if (options.take(lowercase(word), rest)) {
      file_is_whole = !file.empty();
    } else if (file_is_whole ? word.starts_with('#') : starts_comment(word, file)) {
      break;
    } else if (!file_is_whole) {
      file = {file.empty() ? word.data() : file.data(), word.data() + word.size()};
    }
  }
  options.map.transform = from_bottom_left({options.offset[0], options.offset[1]}, 0,
                                           {options.scale[0], options.scale[1]});
  return {file, options.map};
}

}  // namespace meshkiln::obj
