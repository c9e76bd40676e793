#include "formats/collada/document.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "core/budget.hpp"
#include "core/number.hpp"
#include "core/paths.hpp"
#include "core/text.hpp"
#include "core/try.hpp"

namespace meshkiln::collada {
namespace {

constexpr std::size_t line_block = 1024;

/// What the XML declaration names, or nothing.
std::string_view declared_encoding(std::string_view text) {
  text = trim(text.substr(0, 200));
  if (!text.starts_with("<?xml")) return {};
  const std::string_view declaration = text.substr(0, text.find("?>"));
  const std::size_t quote = declaration.find_first_of("'\"", declaration.find("encoding"));
  if (quote == std::string_view::npos) return {};
  const std::string_view rest = declaration.substr(quote + 1);
  return rest.substr(0, rest.find_first_of("'\""));
}

constexpr auto order_of = [](const auto& entry) {
  return std::tuple(entry.id, entry.kind, entry.offset);
};

}  // namespace

std::string_view attribute_of(Element element, const char* name) {
  return trim(element.attribute(name).value());
}

std::string_view word_of(Element element) { return trim(element.child_value()); }

std::size_t count_of(Element element, const char* name, std::size_t fallback) {
  const std::string_view text = attribute_of(element, name);
  std::int64_t value = -1;
  if (parse_integer(text.data(), text.data() + text.size(), value) == nullptr) return fallback;
  return value >= 0 && value <= UINT32_MAX ? static_cast<std::size_t>(value) : fallback;
}

std::string label_of(Element element) {
  const std::string_view name = element.attribute("name").value();
  return to_utf8(name.empty() ? attribute_of(element, "id") : name);
}

Element extra_of(Element element, const char* name) {
  for (const Element extra : element.children("extra")) {
    for (const Element technique : extra.children("technique")) {
      if (const Element found = technique.child(name)) return found;
    }
  }
  return {};
}

Element input_of(Element element, const char* semantic) {
  return element.find_child_by_attribute("input", "semantic", semantic);
}

std::string_view fragment_of(std::string_view url) {
  if (url.starts_with('#')) return url.substr(1);
  const std::size_t mark = url.find('#');
  const std::string extension =
      mark == std::string_view::npos ? "" : extension_of(url.substr(0, mark));
  return extension == ".dae" || extension == ".zae" ? std::string_view() : url;
}

Result<void> Document::parse() {
  bytes_ = decode_text(bytes_);
  code_page_ = find_code_page(declared_encoding(as_text(bytes_.span())));
  if (code_page_ == nullptr) code_page_ = find_code_page(options().encoding);
  bytes_ = file_to_utf8(bytes_, code_page_);
  text_ = as_text(bytes_.span());
  Result<void> parsed = parse_xml();
  if (!parsed) parsed.error().where.file = path_;
  return parsed;
}

Result<void> Document::parse_xml() {
  MESHKILN_TRY(markup_, cut_lists(text_, limits_));
  const pugi::xml_parse_result result = xml_.load_buffer_inplace(
      markup_.text.data(), markup_.text.size(), pugi::parse_default, pugi::encoding_utf8);
  if (result.status == pugi::status_out_of_memory) throw std::bad_alloc();
  if (without_prefix(kind_of(root())) != "COLLADA" && (result || !root())) {
    return fail(Code::unrecognised_content, "the file has no <COLLADA> element at its top",
                {.line = root() ? where(root()).line : 1});
  }
  if (!result) {
    const auto offset = static_cast<std::size_t>(result.offset);
    const bool ends_early =
        !trim(text_).ends_with("COLLADA>") && offset + 64 >= markup_.text.size();
    return fail(Code::syntax_error,
                ends_early ? "the file ends before </COLLADA>"
                           : "the XML is malformed: " + lowercase(result.description()),
                {.line = line_of(offset_in_text(offset))});
  }
  index_elements();
  return {};
}

void Document::index_elements() {
  const std::string_view top = kind_of(root());
  const std::string prefix(top.substr(0, top.find(':') + 1));
  std::uint64_t depth = 1;
  Poller poller(1 << 14, markup_.text.size(), 0.05f, 0.1f);
  for (Element element = root(); depth > 0;) {
    if (element.type() == pugi::node_element) {
      poller.add(1);
      index(element, prefix);
    }
    if (const Element child = element.first_child()) {
      element = child;
      ++depth;
      continue;
    }
    for (; depth > 1 && !element.next_sibling(); --depth) element = element.parent();
    if (depth == 1) break;
    element = element.next_sibling();
  }
  std::ranges::sort(ids_, {}, order_of);
}

void Document::index(Element element, std::string_view prefix) {
  const std::ptrdiff_t offset = element.offset_debug();
  // A shorter name is written over the old one, so the element keeps its offset.
  if (!prefix.empty() && kind_of(element).starts_with(prefix)) {
    element.set_name(std::string(kind_of(element).substr(prefix.size())).c_str());
  }
  const std::string_view id = attribute_of(element, "id");
  if (!id.empty()) ids_.push_back({id, kind_of(element), offset, element});
  if (kind_of(element) == "asset" && element.parent() != root()) inner_assets_.push_back(element);
  if (kind_of(element) == "init_from" || kind_of(element) == "ref") {
    note_name(element, word_of(element));
  }
  note_attributes(element);
}

void Document::note_attributes(Element element) {
  for (const pugi::xml_attribute attribute : element.attributes()) {
    const std::string_view key = attribute.name();
    if (key == "name" || key == "id") {
      note_name(element, attribute.value());
    } else if (key == "url" || key == "target" || key == "source") {
      const std::string_view url = trim(attribute.value());
      if (url.empty() || url == "#" || !fragment_of(url).empty()) continue;
      note_name(element, url);
      if (links_.try_emplace(url.substr(0, url.find('#'))).second) reserve_memory(2 * sizeof(Link));
    }
  }
}

void Document::note_name(Element element, std::string_view name) {
  if (has_foreign_name_ || is_utf8(name)) return;
  has_foreign_name_ = true;
  context_.warn(not_utf8(name, where(element)));
}

std::string Document::path_in(std::string_view url) const {
  const std::string bytes = percent_decode(url);
  return code_page_ == nullptr || is_utf8(bytes) ? to_utf8(url) : to_utf8(bytes, code_page_);
}

std::vector<Element> Document::library(const char* name, const char* kind) const {
  std::vector<Element> found;
  for (const Element shelf : root().children(name)) {
    for (const Element element : shelf.children(kind)) found.push_back(element);
  }
  return found;
}

Element Document::find_id(std::string_view id, std::string_view kind, Element scope) const {
  const auto first_from = [&](std::ptrdiff_t offset) {
    const auto found = std::ranges::lower_bound(ids_, std::tuple(id, kind, offset), {}, order_of);
    return found != ids_.end() && found->id == id && found->kind == kind ? found->element
                                                                         : Element();
  };
  const Element in_scope = first_from(scope.offset_debug());
  return in_scope ? in_scope : first_from(PTRDIFF_MIN);
}

Element Document::find(std::string_view url, std::string_view kind, Element scope) const {
  if (const Document& file = file_of(scope); &file != this) return file.find(url, kind, scope);
  if (const Link* link = link_of(url)) {
    return link->file != nullptr ? link->file->find(url.substr(url.find('#')), kind) : Element();
  }
  const std::string_view id = fragment_of(url);
  const Element found = find_id(id, kind, scope);
  return found || id.find('%') == std::string_view::npos ? found
                                                         : find_id(percent_decode(id), kind, scope);
}

std::string_view Document::list_text(Element element, std::string& storage) const {
  const Element first = element.first_child();
  if (!first) {
    const auto offset = static_cast<std::size_t>(element.offset_debug());
    const std::vector<Cut>& cuts = file_of(element).markup_.cuts;
    const auto cut = std::ranges::lower_bound(cuts, offset, {}, &Cut::element);
    return cut != cuts.end() && cut->element == offset ? cut->text : std::string_view();
  }
  if (!first.next_sibling()) return first.value();
  storage.clear();
  for (const Element part : element.children()) storage.append(part.value()).push_back(' ');
  return storage;
}

std::size_t Document::offset_in_text(std::size_t in_markup) const {
  const auto after = std::ranges::upper_bound(markup_.cuts, in_markup, {}, &Cut::place);
  if (after == markup_.cuts.begin()) return in_markup;
  const Cut& cut = after[-1];
  return static_cast<std::size_t>(cut.text.data() - text_.data()) + cut.text.size() + in_markup -
         cut.place;
}

std::uint64_t Document::line_of(std::size_t offset) const {
  // Not std::call_once, which with MinGW stays locked after an exception.
  if (const std::scoped_lock lock(lines_mutex_); lines_before_block_.empty()) {
    lines_before_block_.reserve(text_.size() / line_block + 1);
    std::uint64_t lines = 0;
    for (std::size_t start = 0; start <= text_.size(); start += line_block) {
      lines_before_block_.push_back(lines);
      lines += line_at(text_.substr(start), line_block) - 1;
    }
  }
  const std::size_t block = std::min(offset, text_.size()) / line_block;
  return lines_before_block_[block] +
         line_at(text_.substr(block * line_block), offset - block * line_block);
}

Location Document::where(Element element, const char* within) const {
  const Document& file = file_of(element);
  Location place = file.own_place(element, within);
  place.file = file.path_;
  return place;
}

Location Document::own_place(Element element, const char* within) const {
  const auto lies_in = [&](const char* first, std::size_t size) {
    return std::less_equal()(first, within) && std::less()(within, first + size);
  };
  if (lies_in(text_.data(), text_.size())) {
    return {.line = line_of(static_cast<std::size_t>(within - text_.data()))};
  }
  const std::ptrdiff_t offset = element.offset_debug();
  if (offset < 0) return {};
  const std::string_view text = element.child_value();
  const auto lines = lies_in(text.data(), text.size()) ? std::count(text.data(), within, '\n') : 0;
  return {.line = line_of(offset_in_text(static_cast<std::size_t>(offset))) +
                  static_cast<std::uint64_t>(lines)};
}

Result<void> Document::check(std::string_view limit, std::uint64_t needed, std::uint64_t allowed,
                             Element at) const {
  Result<void> within = check_limit(limit, needed, allowed);
  if (!within) within.error().where = where(at);
  return within;
}

double blender_release(const Document& document) {
  constexpr std::string_view name = "Blender ";
  const std::string_view tool = authoring_tool(document);
  double release = 0;
  const bool is_stated =
      tool.starts_with(name) && parse_number(tool.data() + name.size(), tool.data() + tool.size(),
                                             release, DecimalComma::no) != nullptr;
  return is_stated ? release : 0;
}

std::string_view authoring_tool(const Document& document) {
  for (const Element contributor : document.root().child("asset").children("contributor")) {
    if (const Element tool = contributor.child("authoring_tool")) return word_of(tool);
  }
  return {};
}

void Log::warn(Element at, Diagnostic warning, std::uint64_t count) {
  warning.where = document_.where(at);
  warning.count = count;
  warnings_.add(std::move(warning));
}

void Log::repaired(Element at, std::string message) {
  warn(at, diagnose(Code::value_repaired, std::move(message)));
}

void Log::dropped(Element at, std::string feature) {
  warn(at, diagnose(FeatureDropped{.feature = std::move(feature)}));
}

void Log::missing(Element at, std::string_view kind, std::string_view url) {
  if (const Diagnostic* fault = document_.fault_of(url, at)) {
    Diagnostic warning = *fault;
    if (warning.where.file.empty()) warning.where = document_.where(at);
    warnings_.add(std::move(warning));
  } else {
    warn(at, diagnose(InvalidReference{.kind = std::string(kind), .target = to_utf8(url)}));
  }
}

Element Log::follow(Element from, const char* attribute, std::string_view kind) {
  const std::string_view url = attribute_of(from, attribute);
  const Element found = document_.find_from(from, url, kind);
  if (!found) missing(from, kind, url);
  return found;
}

}  // namespace meshkiln::collada
