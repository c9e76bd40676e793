// References into other files, such as url="parts/bolt.dae#bolt".

#include <fmt/core.h>

#include "core/budget.hpp"
#include "core/paths.hpp"
#include "core/try.hpp"
#include "formats/collada/document.hpp"
#include "input/file_search.hpp"

namespace meshkiln::collada {

Result<Document::Link> Document::open_neighbour(const std::string& path) {
  if (extension_of(path) != ".dae") {
    return Link{.fault = diagnose(FeatureDropped{
                    fmt::format("a reference into the archive '{}'", file_name_of(path))})};
  }
  Result<Bytes> bytes = context_.read_side_file(path);
  if (!bytes) return Link{.fault = std::move(bytes.error())};
  count_input(bytes->size());
  // The parser's first page.
  reserve_memory(sizeof(Document) + (std::size_t{32} << 10));
  auto file = std::make_unique<Document>(context_, std::move(*bytes), path);
  if (Result<void> parsed = file->parse(); !parsed) {
    if (parsed.error().code == Code::limit_exceeded) return fail(std::move(parsed.error()));
    return Link{.fault = std::move(parsed.error())};
  }
  file_by_top_.emplace(file->xml_.root(), file.get());
  return Link{.file = neighbours_.emplace_back(std::move(file)).get()};
}

Result<void> Document::open_neighbours() {
  if (links_.empty()) return {};
  FileSearch search(context_);
  // By resolved path, so that neither a cycle nor a linked folder leads on for ever.
  std::map<std::string, Link> known{{context_.files().resolve(path_), Link{.file = this}}};
  for (std::size_t i = 0; i <= neighbours_.size(); ++i) {
    Document& from = i == 0 ? *this : *neighbours_[i - 1];
    for (auto& [url, link] : from.links_) {
      const std::string path = search.find(from.path_in(url), folder_of(from.path_)).path;
      if (path.empty()) continue;
      const auto [entry, is_new] = known.try_emplace(context_.files().resolve(path));
      if (is_new) {
        MESHKILN_TRY(entry->second, open_neighbour(path));
      }
      link = entry->second;
    }
  }
  return {};
}

const Document& Document::file_of(Element element) const {
  if (file_by_top_.empty()) return *this;
  const auto found = file_by_top_.find(element.root());
  return found != file_by_top_.end() ? *found->second : *this;
}

const Document::Link* Document::link_of(std::string_view url) const {
  const std::size_t mark = url.find('#');
  const auto found =
      mark == std::string_view::npos ? links_.end() : links_.find(url.substr(0, mark));
  return found != links_.end() ? &found->second : nullptr;
}

const Diagnostic* Document::fault_of(std::string_view url, Element from) const {
  const Link* link = file_of(from).link_of(url);
  return link != nullptr && link->fault ? &*link->fault : nullptr;
}

}  // namespace meshkiln::collada
