// The values of a crate file that are not numbers.

#include <array>
#include <utility>

#include "core/budget.hpp"
#include "formats/usd/crate/crate_layer.hpp"

namespace meshkiln::usd {
namespace {

/// Reads a distance, and the value that lies there. Between them is what that value points to.
Rep read_nested(Cursor& in) {
  in.jump();
  return {in.read<std::uint64_t>()};
}

/// Gives `visit` each key's string and its value.
template <class Visit>
void read_dictionary(Cursor& in, const Visit& visit) {
  const std::size_t count = in.read_count(20);
  count_derived(count * sizeof(Field));
  for (std::size_t i = 0; i < count; ++i) {
    const auto key = in.read<std::uint32_t>();
    visit(key, read_nested(in));
  }
}

}  // namespace

std::vector<Token> CrateLayer::words(Rep value) const {
  const Type type = value.type();
  const bool is_vector = type == Type::token_vector || type == Type::string_vector;
  if (!is_vector && (type < Type::string || type > Type::asset)) return {};
  Cursor in = cursor_at(value);
  if (!is_vector && !value.is_array()) {
    return {type == Type::string ? string_at(value.payload(), in) : token_at(value.payload(), in)};
  }
  const std::uint64_t count = is_vector ? in.read<std::uint64_t>() : read_array_size(in);
  Cursor items = in;
  count_derived(in.take(count, 4).size());
  std::vector<Token> all(static_cast<std::size_t>(count));
  const bool are_tokens = type == Type::token || type == Type::token_vector;
  for (Token& each : all) {
    const auto index = items.read<std::uint32_t>();
    each = are_tokens ? token_at(index, items) : string_at(index, items);
  }
  return all;
}

ListItem CrateLayer::read_list_item(Cursor& in, Type type) const {
  if (type == Type::int64_list) return {.number = static_cast<double>(in.read<std::int64_t>())};
  const auto index = in.read<std::uint32_t>();
  if (type == Type::token_list) return {.word = token_at(index, in)};
  if (type == Type::path_list) return {.path = path_at(index, in)};
  ListItem item{.word = string_at(index, in)};
  if (type == Type::string_list) return item;
  item.path = path_at(in.read<std::uint32_t>(), in);
  if (type == Type::reference_list || minor_ >= 8) {
    const auto [offset, scale] = in.read<std::array<double, 2>>();
    item.time = {offset, scale};
  }
  if (type == Type::reference_list) read_dictionary(in, [](std::uint32_t, Rep) {});
  return item;
}

ListEdits CrateLayer::list(Rep value) const {
  // The parts that a list may have, in the file's order, each with its bit in the first byte.
  static constexpr auto parts = std::to_array<std::pair<unsigned, Edit>>({{2, Edit::set},
                                                                          {4, Edit::add},
                                                                          {32, Edit::prepend},
                                                                          {64, Edit::append},
                                                                          {8, Edit::remove},
                                                                          {16, Edit::reorder}});
  const Type type = value.type();
  ListEdits edits{.is_explicit = true};
  if (type == Type::string_vector) {
    for (const Token each : words(value)) edits.items.push_back({.word = each});
    return edits;
  }
  const bool is_list = (type >= Type::token_list && type <= Type::reference_list) ||
                       type == Type::payload_list || type == Type::int64_list;
  if (!is_list && type != Type::payload && type != Type::relocates) return {};
  Cursor in = cursor_at(value);
  if (type == Type::relocates) {
    for (std::size_t left = 2 * in.read_count(8); left > 0; --left)
      edits.items.push_back(read_list_item(in, Type::path_list));
    return edits;
  }
  if (type == Type::payload) {
    const ListItem item = read_list_item(in, type);
    if (item.word != Token::empty || item.path != Path::none) edits.items.push_back(item);
    return edits;
  }
  const unsigned flags = in.read<std::uint8_t>();
  edits.is_explicit = (flags & 1) != 0;
  for (const auto& [bit, edit] : parts) {
    const std::size_t count = (flags & bit) != 0 ? in.read_count(4) : 0;
    if (count != 0) count_derived(count * sizeof(ListItem));
    for (std::size_t i = 0; i < count; ++i)
      edits.items.emplace_back(read_list_item(in, type)).edit = edit;
  }
  return edits;
}

std::vector<Field> CrateLayer::entries(Rep value) const {
  std::vector<Field> all;
  const bool is_empty = (value.bits & Rep::inline_bit) != 0;
  if (is_empty || (value.type() != Type::dictionary && value.type() != Type::variant_selections))
    return all;
  Cursor in = cursor_at(value);
  if (value.type() == Type::dictionary) {
    read_dictionary(in, [&](std::uint32_t key, Rep item) {
      all.push_back({string_at(key, in), item});
    });
    return all;
  }
  all.resize(in.read_count(8));
  count_derived(all.size() * sizeof(Field));
  for (Field& each : all) {
    const auto [set, variant] = in.read<std::array<std::uint32_t, 2>>();
    each = {string_at(set, in), Rep::of(Type::string, variant, Rep::inline_bit)};
  }
  return all;
}

std::vector<TimeSample> CrateLayer::samples(Rep value) const {
  if (value.type() != Type::time_samples) return {};
  Cursor in = cursor_at(value);
  const std::vector<double> times = doubles(read_nested(in));
  in.jump();
  if (in.read_count(sizeof(Rep)) != times.size()) in.refuse("has not one sample for each time");
  std::vector<TimeSample> all;
  all.reserve(times.size());
  for (const double time : times) all.push_back({time, {in.read<std::uint64_t>()}});
  return all;
}

}  // namespace meshkiln::usd
