#include "project/cook/depfile.hpp"

#include "core/paths.hpp"

namespace meshkiln {
namespace {

std::string escaped(std::string_view path) {
  std::string text;
  std::size_t backslashes = 0;
  for (const char c : path) {
    if (c == ' ') text.append(backslashes + 1, '\\');
    if (c == '#') text += '\\';
    if (c == '$') text += '$';
    // No rule can hold a line break. A name that is not there makes the cook run every time.
    text += c == '\n' || c == '\r' ? '_' : c;
    backslashes = c == '\\' ? backslashes + 1 : 0;
  }
  return text;
}

}  // namespace

void Depfile::add(const std::string& path) {
  // A missing absolute path is a place on the author's machine.
  if (is_absolute(path) && files_.kind(path) != FileKind::file) return;
  std::string_view present = path;
  while (!present.empty() && files_.kind(std::string(present)) == FileKind::missing) {
    present = folder_of(present);
  }
  const std::string on_disk = present.empty() ? files_.root() : files_.on_disk(present);
  paths_.insert(on_disk.empty() ? "." : on_disk);
}

void Depfile::add(const Receipt& receipt) {
  add(sidecar_path(receipt.inputs.source));
  for (const Input& input : receipt.inputs.files) add(input.path);
  for (const Search& search : receipt.searches) add(search.folder);
}

std::string Depfile::rule_for(const std::string& target) const {
  std::string text = escaped(target) + ":";
  for (const std::string& path : paths_) text += " \\\n  " + escaped(path);
  return text + "\n";
}

bool is_depfile(std::string_view text) {
  return text.substr(0, text.find('\n')).find("catalog.json:") != std::string_view::npos;
}

}  // namespace meshkiln
