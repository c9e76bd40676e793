#include "formats/3mf/package.hpp"

#include <algorithm>

#include "core/budget.hpp"
#include "core/number.hpp"
#include "core/paths.hpp"
#include "core/text.hpp"
#include "core/try.hpp"
#include "core/words.hpp"

namespace meshkiln::threemf {
namespace {

std::string part_key(std::string_view path) {
  return lowercase(normalize_path(percent_decode(path)));
}

}  // namespace

std::string_view kind_of(Element element) {
  const std::string_view name = element.name();
  return name.substr(name.find(':') + 1);
}

std::string_view prefixed_attribute(Element element, std::string_view name) {
  for (const pugi::xml_attribute attribute : element.attributes()) {
    const std::string_view key = attribute.name();
    const std::size_t colon = key.find(':');
    if (colon != std::string_view::npos && key.substr(colon + 1) == name) return attribute.value();
  }
  return {};
}

std::optional<std::uint32_t> index_from(std::string_view text) {
  text = trim(text);
  const char* end = text.data() + text.size();
  std::int64_t value = -1;
  if (text.empty() || parse_integer(text.data(), end, value) != end) return std::nullopt;
  return value >= 0 && value <= INT32_MAX ? std::optional(static_cast<std::uint32_t>(value))
                                          : std::nullopt;
}

std::optional<float> number_from(std::string_view text) {
  text = trim(text);
  float value = 0;
  const bool is_number = !text.empty() && parse_word(text, text.data() + text.size(), value);
  return is_number && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

std::vector<double> numbers_from(std::string_view text) {
  std::vector<double> numbers;
  for (std::string_view word = take_word(text); !word.empty(); word = take_word(text)) {
    double value = 0;
    if (!parse_word(word, word.data() + word.size(), value) || !(std::abs(value) < 1e30)) return {};
    numbers.push_back(value);
  }
  return numbers;
}

Result<void> Part::parse(const Bytes& file) {
  // What the parser allocates.
  constexpr std::uint64_t node_bytes = 64;
  constexpr std::uint64_t attribute_bytes = 40;
  text_ = decode_text(file);
  const std::string_view text = as_text(text_.span());
  count_input(text.size());
  reserve_memory(node_bytes * std::ranges::count(text, '<') +
                 attribute_bytes * std::ranges::count(text, '='));
  markup_ = Buffer<char>(text.size());
  std::ranges::copy(text, markup_.begin());
  const pugi::xml_parse_result result = xml_.load_buffer_inplace(
      markup_.data(), markup_.size(), pugi::parse_default, pugi::encoding_utf8);
  if (result.status == pugi::status_out_of_memory) throw std::bad_alloc();
  checkpoint();
  if (result) return {};
  return fail(Code::syntax_error, "the XML is malformed: " + lowercase(result.description()),
              {.file = path_, .line = line_at(text, static_cast<std::size_t>(result.offset))});
}

std::string Part::core_name(std::string_view kind) const {
  const std::string_view top = root().name();
  return std::string(top.substr(0, top.find(':') + 1)).append(kind);
}

Element Part::child(Element parent, std::string_view kind) const {
  return parent.child(core_name(kind).c_str());
}

Location Part::where(Element element) const {
  // Each line number costs a pass over the text, so later faults get only their offset.
  constexpr std::size_t most_lines = 20;
  const auto offset = static_cast<std::size_t>(std::max<std::ptrdiff_t>(element.offset_debug(), 0));
  if (++lines_counted_ > most_lines) return {.file = path_, .offset = offset};
  return {.file = path_, .line = line_at(as_text(text_.span()), offset)};
}

void Part::warn(Element element, Diagnostic warning) const {
  warning.where = where(element);
  context_.warn(std::move(warning));
}

Result<void> Package::open() {
  MESHKILN_CHECK(archive_.open());
  for (const std::string& path : archive_.paths())
    paths_by_key_.emplace(part_key(path.substr(archive_.root().size())), path);
  return {};
}

std::string Package::find(std::string_view name, const Part* from) const {
  name = trim(name);
  std::string text(name.substr(name.starts_with('/') ? 1 : 0));
  std::ranges::replace(text, '\\', '/');
  auto found = paths_by_key_.find(part_key(text));
  if (found == paths_by_key_.end() && from != nullptr && !name.starts_with('/')) {
    const std::string_view inside = std::string_view(from->path()).substr(archive_.root().size());
    found = paths_by_key_.find(part_key(join_paths(folder_of(inside), text)));
  }
  return found == paths_by_key_.end() ? std::string() : found->second;
}

Result<std::string> Package::root_model() {
  if (const std::string list = find("/_rels/.rels"); !list.empty()) {
    MESHKILN_TRY(const Part* relationships, parse(list));
    for (const Element link : relationships->root().children()) {
      if (!std::string_view(link.attribute("Type").value()).ends_with("/3dmodel")) continue;
      if (std::string path = find(link.attribute("Target").value()); !path.empty()) return path;
    }
  }
  if (std::string path = find("/3D/3dmodel.model"); !path.empty()) return path;
  return fail(Code::unrecognised_content, "the archive holds no 3D model part", {.offset = 0});
}

Result<const Part*> Package::parse(const std::string& path) {
  if (const auto found = parts_.find(path); found != parts_.end()) return found->second.get();
  MESHKILN_TRY(const Bytes file, read(path));
  auto part = std::make_unique<Part>(path, context_);
  MESHKILN_CHECK(part->parse(file));
  return parts_.emplace(path, std::move(part)).first->second.get();
}

}  // namespace meshkiln::threemf
