// The tables of a crate file, from which come its specs.

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/budget.hpp"
#include "formats/usd/crate/crate_layer.hpp"
#include "meshkiln/details.hpp"

namespace meshkiln::usd {
namespace {

constexpr unsigned newest_minor_version = 12;

/// A path in the file's tree, which lists each before its children.
struct StoredPath {
  std::uint32_t index;
  std::uint32_t name;
  bool is_property;
  bool has_child;
  bool has_sibling;
};

std::vector<StoredPath> read_packed_paths(Cursor& in) {
  const auto count = in.read<std::uint64_t>();
  const Buffer<std::uint32_t> indices = in.unpack_integers(count);
  const Buffer<std::uint32_t> names = in.unpack_integers(count);
  const Buffer<std::uint32_t> jumps = in.unpack_integers(count);
  reserve_memory(count * sizeof(StoredPath));
  std::vector<StoredPath> paths(indices.size());
  for (std::size_t i = 0; i < paths.size(); ++i) {
    const bool is_property = static_cast<std::int32_t>(names[i]) < 0;
    // The distance to the sibling, or -1 with only a child, 0 with only a sibling, -2 with neither.
    const auto jump = static_cast<std::int32_t>(jumps[i]);
    paths[i] = {indices[i], is_property ? 0 - names[i] : names[i], is_property,
                jump > 0 || jump == -1, jump >= 0};
  }
  return paths;
}

std::vector<StoredPath> read_plain_paths(Cursor& in, bool is_padded) {
  std::vector<StoredPath> paths;
  for (std::size_t awaited = 1; awaited > 0; --awaited) {
    if (is_padded) in.take(4);
    const auto [index, name, bits] = in.read<std::array<std::uint32_t, 3>>();
    paths.push_back({index, name, (bits & 4) != 0, (bits & 1) != 0, (bits & 2) != 0});
    awaited += (bits & 1) + (bits >> 1 & 1);
    // The sibling's offset.
    if ((bits & 3) == 3) in.take(8);
  }
  return paths;
}

Buffer<std::uint32_t> read_plain_integers(Cursor& in) {
  Buffer<std::uint32_t> integers(in.read_count(4));
  for (std::uint32_t& integer : integers) integer = in.read<std::uint32_t>();
  return integers;
}

}  // namespace

CrateLayer::CrateLayer(LayerSource source) : Layer(std::move(source)) {
  Cursor in(*this, source_.bytes.span(), crate_signature.size(), "the header");
  const auto numbers = in.read<std::array<std::uint8_t, 8>>();
  minor_ = numbers[1];
  version_ = fmt::format("{}.{}.{}", numbers[0], numbers[1], numbers[2]);
  if (numbers[0] != 0 || minor_ > newest_minor_version) {
    stop_with(diagnose(UnsupportedVersion{"binary USD", version_, "0.0.1 to 0.12"},
                       where(crate_signature.size())));
  }
  contents_offset_ = in.read<std::uint64_t>();
  read_tokens();
  read_strings();
  read_field_sets();
  read_paths();
  read_specs();
  link_specs();
}

Location CrateLayer::where(std::uint64_t offset) const {
  return {.file = file(), .offset = offset};
}

Cursor CrateLayer::section(std::string_view name, std::string_view what) const {
  constexpr std::size_t name_size = 16;
  Cursor in(*this, source_.bytes.span(), contents_offset_, "the table of contents");
  for (std::size_t left = in.read_count(name_size + 16); left > 0; --left) {
    const std::string_view padded = as_text(in.take(name_size));
    const std::uint64_t start = in.read<std::array<std::uint64_t, 2>>()[0];
    if (padded.substr(0, padded.find('\0')) == name)
      return {*this, source_.bytes.span(), start, what};
  }
  in.refuse(fmt::format("lacks {}", what));
}

Token CrateLayer::token_at(std::uint64_t index, const Cursor& in) const {
  if (index >= tokens_.size()) in.refuse("names a token that the file lacks");
  return tokens_[static_cast<std::size_t>(index)];
}

Token CrateLayer::string_at(std::uint64_t index, const Cursor& in) const {
  if (index >= strings_.size()) in.refuse("names a string that the file lacks");
  return strings_[static_cast<std::size_t>(index)];
}

Path CrateLayer::path_at(std::uint64_t index, const Cursor& in) const {
  if (index >= paths_.size()) in.refuse("names a path that the file lacks");
  return paths_[static_cast<std::size_t>(index)];
}

void CrateLayer::read_tokens() {
  Cursor in = section("TOKENS", "the table of tokens");
  const auto count = in.read<std::uint64_t>();
  const auto size = in.read<std::uint64_t>();
  const Buffer<std::byte> unpacked = has_packed_tables() ? in.unpack(size) : Buffer<std::byte>();
  std::string_view text = as_text(has_packed_tables() ? unpacked.span() : in.take(size));
  if (count > text.size()) in.refuse("has too few of them");
  reserve_memory(count * sizeof(Token));
  tokens_.resize(static_cast<std::size_t>(count));
  Poller poller(std::size_t{1} << 14);
  for (Token& token : tokens_) {
    const std::size_t end = text.find('\0');
    if (end == std::string_view::npos) in.refuse("has too few of them");
    token = paths().tokens.intern(text.substr(0, end));
    text.remove_prefix(end + 1);
    poller.add(1);
  }
}

void CrateLayer::read_strings() {
  Cursor in = section("STRINGS", "the table of strings");
  for (const std::uint32_t index : read_plain_integers(in)) strings_.push_back(token_at(index, in));
}

std::vector<Field> CrateLayer::read_fields() const {
  Cursor in = section("FIELDS", "the table of fields");
  std::vector<Field> all;
  if (!has_packed_tables()) {
    all.resize(in.read_count(16));
    for (Field& each : all) {
      in.take(4);
      each.name = token_at(in.read<std::uint32_t>(), in);
      each.value = {in.read<std::uint64_t>()};
    }
    return all;
  }
  const Buffer<std::uint32_t> names = in.unpack_integers(in.read<std::uint64_t>());
  const Buffer<std::byte> values = in.unpack(names.size() * sizeof(Rep));
  if (values.size() != names.size() * sizeof(Rep)) in.refuse("has too few values");
  reserve_memory(names.size() * sizeof(Field));
  all.resize(names.size());
  for (std::size_t i = 0; i < all.size(); ++i) {
    all[i].name = token_at(names[i], in);
    std::memcpy(&all[i].value.bits, &values[i * sizeof(Rep)], sizeof(Rep));
  }
  return all;
}

void CrateLayer::read_field_sets() {
  // Fields are found by a scan, and any number of specs may share a set.
  constexpr std::uint32_t most_fields = 4096;
  const std::vector<Field> all = read_fields();
  Cursor in = section("FIELDSETS", "the table of field sets");
  const Buffer<std::uint32_t> indices =
      has_packed_tables() ? in.unpack_integers(in.read<std::uint64_t>()) : read_plain_integers(in);
  reserve_memory(indices.size() * (sizeof(Field) + sizeof(std::uint32_t)));
  fields_.resize(indices.size());
  set_sizes_.resize(indices.size() + 1);
  for (std::size_t i = indices.size(); i-- > 0;) {
    // This ends a set.
    if (indices[i] == UINT32_MAX) continue;
    if (indices[i] >= all.size()) in.refuse("names a field that the file lacks");
    fields_[i] = all[indices[i]];
    set_sizes_[i] = set_sizes_[i + 1] + 1;
    if (set_sizes_[i] > most_fields) in.refuse("has a set without an end");
  }
}

void CrateLayer::read_paths() {
  Cursor in = section("PATHS", "the table of paths");
  const auto count = in.read<std::uint64_t>();
  const std::vector<StoredPath> stored =
      has_packed_tables() ? read_packed_paths(in) : read_plain_paths(in, minor_ == 0);
  // The empty path has a number, but no place in the tree.
  if (count > stored.size() + source_.bytes.size()) in.refuse("has too few of them");
  paths_.resize(static_cast<std::size_t>(count));
  paths().reserve(stored.size());
  Poller poller(std::size_t{1} << 14);
  // The parents of the siblings that are yet to come, and last that of the next path.
  std::vector<Path> parents{Path::none};
  for (const StoredPath& each : stored) {
    if (parents.empty() || each.index >= count) in.refuse("is no tree");
    Path path = Path::root;
    if (parents.back() != Path::none) {
      const Token name = token_at(each.name, in);
      const PathKind kind =
          paths().tokens[name].starts_with('{') ? PathKind::variant : PathKind::prim;
      path = paths().add(parents.back(), name, each.is_property ? PathKind::property : kind);
    }
    paths_[each.index] = path;
    if (!each.has_sibling) parents.pop_back();
    if (each.has_child) parents.push_back(path);
    poller.add(1);
  }
}

void CrateLayer::read_specs() {
  Cursor in = section("SPECS", "the table of specs");
  add_spec(Path::root, in.offset());
  if (!has_packed_tables()) {
    for (std::size_t left = in.read_count(12); left > 0; --left) {
      if (minor_ == 0) in.take(4);
      const auto [path, set, kind] = in.read<std::array<std::uint32_t, 3>>();
      add_stored_spec(in, path, set, kind);
    }
    return;
  }
  const auto count = in.read<std::uint64_t>();
  if (count > paths_.size()) in.refuse("is longer than that of paths");
  const Buffer<std::uint32_t> spec_paths = in.unpack_integers(count);
  const Buffer<std::uint32_t> sets = in.unpack_integers(count);
  const Buffer<std::uint32_t> kinds = in.unpack_integers(count);
  specs_.reserve(sets.size() + 1);
  for (std::size_t i = 0; i < sets.size(); ++i)
    add_stored_spec(in, spec_paths[i], sets[i], kinds[i]);
}

void CrateLayer::add_stored_spec(const Cursor& in, std::uint32_t path, std::uint32_t set,
                                 std::uint32_t kind) {
  enum Kind : std::uint32_t { attribute = 1, prim = 6, top = 7, relationship = 8, variant = 10 };
  if (kind != attribute && kind != prim && kind != top && kind != relationship && kind != variant)
    return;
  if (set >= set_sizes_.size()) in.refuse("names a field set that the file lacks");
  const Path place = path_at(path, in);
  if (place == Path::none) in.refuse("names the empty path");
  Spec& spec = specs_[add_spec(place, in.offset())];
  spec.first_field = set;
  spec.field_count = set_sizes_[set];
  constexpr std::uint32_t usual_fields = 16;
  if (spec.field_count > usual_fields) count_derived(spec.field_count * sizeof(Field));
  for (const Field& each : fields(spec)) {
    const std::uint64_t payload = each.value.payload();
    if (each.name == "typeName"_t && each.value.type() == Type::token) {
      spec.type = token_at(payload, in);
    } else if (each.name == "specifier"_t && payload <= 2) {
      spec.specifier = static_cast<Specifier>(payload);
    } else if (each.name == "custom"_t) {
      spec.is_custom = payload != 0;
    }
  }
}

}  // namespace meshkiln::usd
