#include "project/cook/places.hpp"

#include "core/native_path.hpp"
#include "core/output_file.hpp"
#include "core/paths.hpp"
#include "core/try.hpp"
#include "meshkiln/details.hpp"
#include "meshkiln/load.hpp"
#include "project/output/profile_record.hpp"
#include "project/settings/defaults.hpp"

namespace meshkiln {

namespace {

/// The first model that a scan would find below a folder of the project, or nothing.
std::string model_below(const std::string& root, const std::string& folder) {
  if (is_outside(folder) || ("/" + folder).find("/.") != std::string::npos) return {};
  for (const std::string& file : scan_folder(join_paths(root, folder), {}).value_or(Scan{}).files) {
    if (is_supported(to_native(file))) return join_paths(folder, file);
  }
  return {};
}

}  // namespace

Result<CookPlaces> places_of(const std::filesystem::path& folder, const std::filesystem::path& out,
                             const std::string& profile) {
  if (folder.empty()) return fail(Code::empty_path, "the project's path is empty");
  CookPlaces places{.project = project_of_folder(from_native(folder)), .out = from_native(out)};
  const std::string& root = places.project.root;
  if (!profile.empty()) {
    const ProjectFiles files(root, Limits().file_bytes);
    MESHKILN_CHECK(Defaults(files).check_profile(profile));
  }
  if (places.out.empty()) places.out = default_output(root, profile);
  places.scan.skip = path_within(root, places.out);
  if (places.scan.skip.empty()) {
    return fail(InvalidArgument{"the output folder", "the project itself", "a folder of its own"});
  }
  const std::string model = model_below(root, places.scan.skip);
  if (model.empty()) return places;
  return fail(InvalidArgument{"the output folder", "one that holds the model " + model,
                              "a folder without models, since none in it is cooked"});
}

Result<platform::FolderLock> claim_output(const std::string& out,
                                          const std::function<void()>& on_wait) {
  const std::error_code error = make_folders(out);
  if (error) return fail(Code::write_failed, "cannot create it: " + error.message(), {.file = out});
  return platform::lock_folder(out, platform::LockMode::exclusive, on_wait);
}

std::vector<std::string> outside_paths(const ProjectFiles& files, const std::vector<Input>& inputs,
                                       const std::vector<Route>& routes) {
  std::vector<std::string> paths;
  for (const Input& input : inputs) {
    if (is_outside(input.path)) paths.push_back(files.on_disk(input.path));
  }
  for (const Route& route : routes) {
    if (!is_outside(route.path)) paths.push_back(files.on_disk(route.path));
  }
  return paths;
}

}  // namespace meshkiln
