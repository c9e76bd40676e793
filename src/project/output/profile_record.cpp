#include "project/output/profile_record.hpp"

#include <algorithm>

#include "core/paths.hpp"
#include "core/platform/entries.hpp"
#include "core/platform/stamps.hpp"
#include "project/files/scan.hpp"
#include "project/output/ownership.hpp"
#include "project/settings/profiles.hpp"

namespace meshkiln {

std::string default_output(const std::string& root, std::string_view profile) {
  const std::string folder = join_paths(root, default_output_name);
  return profile.empty() ? folder : join_paths(folder, profile);
}

std::string latest_default_output(const std::string& root) {
  const DiskFileSystem disk;
  std::vector<std::string> profiles = disk.list(default_output(root, {}));
  std::erase_if(profiles, [](const std::string& name) { return !is_profile_name(name); });
  profiles.emplace_back();
  std::ranges::sort(profiles);

  const std::string owner = disk.resolve(root);
  std::string latest;
  std::int64_t latest_time = 0;
  for (const std::string& profile : profiles) {
    const std::string folder = default_output(root, profile);
    if (owner_of(folder) != owner) continue;
    const auto stamp = platform::stamp_of(join_paths(folder, sidecars_file_name));
    const std::int64_t time = stamp ? stamp->modified : 0;
    if (!latest.empty() && time <= latest_time) continue;
    latest = folder;
    latest_time = time;
  }
  return latest;
}

std::string profile_of(const std::string& folder) {
  const Bytes file = DiskFileSystem().read(join_paths(folder, profile_file_name)).value_or(Bytes());
  const std::string_view name = as_text(file.span());
  return is_profile_name(name) ? std::string(name) : std::string();
}

Result<void> record_profile(const Output& output, const std::string& profile) {
  if (!profile.empty()) return output.write(profile_file_name, profile);
  platform::remove_entry(output.on_disk(profile_file_name));
  return {};
}

}  // namespace meshkiln
