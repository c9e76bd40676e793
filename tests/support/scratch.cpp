#include "support/scratch.hpp"

#include <algorithm>
#include <fstream>
#include <random>
#include <sstream>
#include <stdexcept>

#include "core/native_path.hpp"
#include "core/output_file.hpp"
#include "core/paths.hpp"
#include "core/platform/entries.hpp"
#include "core/platform/process.hpp"

namespace meshkiln::test {
namespace {

/// What lies below a folder, each entry after the folder that holds it, with its path for a name.
std::vector<platform::FolderEntry> entries_below(const std::string& top) {
  std::vector<platform::FolderEntry> entries{{.is_folder = true}};
  for (std::size_t i = 0; i < entries.size(); ++i) {
    if (!entries[i].is_folder || entries[i].is_linked_folder) continue;
    const std::string folder = entries[i].name;
    static_cast<void>(
        platform::visit_folder(join_paths(top, folder), [&](platform::FolderEntry entry) {
          entry.name = join_paths(folder, entry.name);
          entries.push_back(std::move(entry));
        }));
  }
  return entries;
}

}  // namespace

Scratch::Scratch() {
  const std::string all = from_native(std::filesystem::temp_directory_path());
  for (std::error_code error; !error;) {
    const std::string name = "meshkiln-test-" + std::to_string(std::random_device()());
    path_ = to_native(join_paths(all, name));
    if (platform::make_folder(text(), error)) return;
  }
  throw std::runtime_error("no temporary folder");
}

Scratch::~Scratch() {
#ifdef _WIN32
  for (auto entries = entries_below(text()); !entries.empty(); entries.pop_back())
    platform::remove_entry(*this / entries.back().name);
#else
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
#endif
}

std::string Scratch::text() const { return from_native(path_); }

std::string Scratch::operator/(const std::string& name) const { return join_paths(text(), name); }

std::string Scratch::write(const std::string& name, const std::string& contents) const {
  std::string path = *this / name;
  if (const std::error_code error = make_folders(folder_of(path))) throw std::system_error(error);
  std::ofstream(platform::path_for_streams(path), std::ios::binary) << contents;
  return path;
}

std::string Scratch::read(const std::string& name) const { return read_file(*this / name); }

std::vector<std::string> Scratch::files() const {
  std::vector<std::string> names;
  for (platform::FolderEntry& entry : entries_below(text())) {
    if (!entry.is_folder) names.push_back(std::move(entry.name));
  }
  std::ranges::sort(names);
  return names;
}

std::string source_path(const std::string& name) {
  // From the environment, so that the compiled tests do not depend on the checkout's place.
  const std::string root = platform::environment_variable("MESHKILN_SOURCE_DIR").value_or(".");
  return normalize_path(join_paths(platform::real_path(root), name));
}

std::string read_file(const std::string& path) {
  const std::ifstream file(platform::path_for_streams(path), std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path);
  std::ostringstream contents;
  contents << file.rdbuf();
  return contents.str();
}

std::string built_path(const std::string& name) {
  // Test programs lie somewhere below the build folder, which is where its cache is.
  std::string folder = platform::own_folder();
  while (folder != root_of(folder) &&
         platform::kind_at(folder + "/CMakeCache.txt") == FileKind::missing) {
    folder = std::string(folder_of(folder));
  }
  const std::string script = join_paths(folder + "/emulated", name);
  return platform::kind_at(script) == FileKind::missing ? join_paths(folder, name) : script;
}

std::string built_program(const std::string& name) { return built_path(name + program_ending); }

Outcome run_meshkiln(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), built_program("meshkiln"));
  return run_program(arguments);
}

}  // namespace meshkiln::test
