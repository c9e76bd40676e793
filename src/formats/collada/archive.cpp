#include "formats/collada/archive.hpp"

#include <algorithm>
#include <pugixml.hpp>

#include "core/paths.hpp"
#include "core/text.hpp"
#include "core/try.hpp"
#include "input/zip/archive.hpp"
#include "meshkiln/details.hpp"

namespace meshkiln::collada {
namespace {

/// Leaves `xml` empty for a large entry, since a tree takes many times the memory of its text.
void parse_small(const ZipArchive& archive, const std::string& path, pugi::xml_document& xml) {
  constexpr std::size_t longest = std::size_t{1} << 20;
  const std::uint64_t size = archive.stated_size(path);
  if (size == 0 || size > longest) return;
  const Bytes text = archive.read(path).value_or(Bytes());
  xml.load_buffer(text.data(), text.size());
}

/// Empty if the URL names no entry.
std::string entry_at(const ZipArchive& archive, std::string_view folder, std::string_view url) {
  url = trim(url);
  const std::string path =
      normalize_path(std::string(folder) + '/' + percent_decode(url.substr(0, url.find('#'))));
  return archive.holds(path) && archive.kind(path) == FileKind::file ? path : std::string();
}

std::string least_deep(const ZipArchive& archive, std::string_view extension) {
  const auto rank = [](const std::string& path) {
    return std::pair(std::ranges::count(path, '/'), std::string_view(path));
  };
  std::string best;
  for (const std::string& path : archive.paths()) {
    if (extension_of(path) != extension || file_name_of(path).starts_with("._")) continue;
    if (best.empty() || rank(path) < rank(best)) best = path;
  }
  return best;
}

/// The first that a KMZ puts on the map, or nothing.
std::string placed_model(const ZipArchive& archive, ReadContext& context) {
  const std::string kml = least_deep(archive, ".kml");
  pugi::xml_document xml;
  parse_small(archive, kml, xml);
  std::vector<std::string> paths;
  // The search visits every element, without recursion.
  xml.find_node([&](pugi::xml_node node) {
    if (std::string_view(node.name()) != "Model") return false;
    std::string path = entry_at(archive, folder_of(kml), node.child("Link").child_value("href"));
    if (extension_of(path) == ".dae") paths.push_back(std::move(path));
    return false;
  });
  if (paths.size() > 1) {
    context.warn(diagnose(FeatureDropped{"each model of the KML after the first"}, {.file = kml}));
  }
  return paths.empty() ? std::string() : paths.front();
}

/// The one that the manifest or the KML names, or else the least deep.
std::string document_path(const ZipArchive& archive, ReadContext& context) {
  pugi::xml_document manifest;
  parse_small(archive, archive.root() + "manifest.xml", manifest);
  std::string path = entry_at(archive, archive.root(), manifest.child_value("dae_root"));
  if (path.empty()) path = placed_model(archive, context);
  return path.empty() ? least_deep(archive, ".dae") : path;
}

}  // namespace

Result<Scene> read_archive(ReadContext& context,
                           const std::function<Result<Scene>(ReadContext&)>& read) {
  ZipArchive archive(context);
  MESHKILN_CHECK(archive.open());
  const std::string path = document_path(archive, context);
  if (!path.empty()) return archive.read_scene(path, read);
  // A KMZ may hold only a map.
  if (!least_deep(archive, ".kml").empty()) return Scene();
  return fail(Code::unrecognised_content, "the archive holds no .dae file");
}

}  // namespace meshkiln::collada
