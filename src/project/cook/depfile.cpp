#include "project/cook/depfile.hpp"

#include <algorithm>
#include <filesystem>

#include "core/native_path.hpp"
#include "core/paths.hpp"
#include "core/platform/entries.hpp"
#include "input/allowed_roots.hpp"
#include "project/files/digest.hpp"

namespace meshkiln {
namespace {

/// Followed by the digest of the path that the link leads to.
constexpr std::string_view input_link_prefix = ".input-";
/// No file has this name, so a step that depends on it always runs.
constexpr const char* always_stale = "meshkiln-always-run";

std::size_t drive_size(std::string_view path) { return root_of(path).ends_with(":/") ? 2 : 0; }

// Only a space, "#" and "$" have an escape that all readers share. Ninja keeps the backslash of
// "\;" and splits a name at "'" or "&". Make wants "|" and "%" spelled one way as a prerequisite
// and another as a target. CMake drops the escapes when it rewrites the file for Make.
bool suits_every_reader(std::string_view path) {
  const auto is_odd = [](char c) {
    return static_cast<unsigned char>(c) < ' ' ||
           std::string_view("\"%&'*:;<=>?[\\^`|\x7f").find(c) != std::string_view::npos;
  };
  // To Make, "~a" is a home folder and "a(b)" a member of an archive.
  return std::ranges::none_of(path.substr(drive_size(path)), is_odd) && !path.starts_with('~') &&
         !path.ends_with(')') && !path.ends_with(' ');
}

/// With the escapes that GCC writes, and one for ":" and ";", which only a target can still hold.
std::string escaped(std::string_view path) {
  std::string text(path.substr(0, drive_size(path)));
  std::size_t backslashes = 0;
  for (const char c : path.substr(text.size())) {
    if (c == ' ' || c == '#' || c == ':' || c == ';') text.append(backslashes + 1, '\\');
    // Make takes the escapes off a ";" twice.
    if (c == ';') text.append(2, '\\');
    if (c == '$') text += '$';
    // No rule can hold a line break.
    text += c == '\n' || c == '\r' ? '_' : c;
    backslashes = c == '\\' ? backslashes + 1 : 0;
  }
  return text;
}

/// Otherwise Make takes the rule for a pattern or an assignment.
std::string as_make_target(std::string_view escaped_path) {
  std::string text;
  for (const char c : escaped_path) {
    if (c == '%') text += '\\';
    text += c == '=' ? "$(strip =)" : std::string(1, c);
  }
  return text;
}

void remove_input_links(const std::string& folder) {
  for (const std::string& name : DiskFileSystem().list(folder)) {
    if (name.starts_with(input_link_prefix) &&
        parse_digest(name.substr(input_link_prefix.size()))) {
      platform::remove_entry(join_paths(folder, name));
    }
  }
}

/// Empty if no link can be made, or its own path is odd too.
std::string link_to_input(const std::string& path, const std::string& folder) {
  std::string link =
      join_paths(folder, std::string(input_link_prefix) + to_string(digest_of(path)));
  if (!suits_every_reader(link)) return {};
  std::error_code error;
  std::filesystem::path input = to_native(path);
  // A relative path stays relative, so that a copy of the whole tree watches its own files.
  if (input.is_relative()) input = std::filesystem::relative(".", to_native(folder), error) / input;
  if (!error) std::filesystem::create_symlink(input, to_native(link), error);
  if (error || !std::filesystem::exists(to_native(link), error)) return {};
  return link;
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

void Depfile::add(const Receipt& receipt, const std::string& out) {
  add(sidecar_path(receipt.inputs.source));
  for (const Input& input : receipt.inputs.files) add(input.path);
  std::set<std::string> starts;
  for (const Search& search : receipt.searches) {
    add(search.folder);
    if (search.match == NameMatch::nearest) starts.insert(search.folder);
  }
  // A build folder within the project changes with every step.
  std::string build = out.substr(0, out.find('/'));
  if (build.empty() || lies_in(receipt.inputs.source, build)) build = out;
  for (const std::string& start : starts) {
    for (const std::string& folder : files_.folders_around(start)) {
      if (!lies_in(folder, build)) add(folder);
    }
  }
}

void Depfile::link_odd_paths(const std::string& folder) {
  remove_input_links(folder);
  std::set<std::string> paths;
  for (const std::string& path : paths_) {
    const std::string name = suits_every_reader(path) ? path : link_to_input(path, folder);
    paths.insert(name.empty() ? always_stale : name);
  }
  paths_ = std::move(paths);
}

std::string Depfile::rules_for(const std::string& target) const {
  std::string inputs;
  std::string empty_rules;
  for (const std::string& path : paths_) {
    inputs += " \\\n  " + escaped(path);
    empty_rules += escaped(path) + ":\n";
  }
  const std::string plain = escaped(target);
  const std::string for_make = as_make_target(plain);
  std::string text = for_make + ":" + inputs + "\n";
  // CMake knows the target only by its plain name.
  if (for_make != plain) text += plain + ":" + inputs + "\n";
  return text + empty_rules;
}

bool is_depfile(std::string_view text) {
  return text.substr(0, text.find('\n')).find("catalog.json:") != std::string_view::npos;
}

}  // namespace meshkiln
