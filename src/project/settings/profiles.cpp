#include "project/settings/profiles.hpp"

#include <algorithm>
#include <array>
#include <set>

namespace meshkiln {
namespace {

struct BuiltInProfile {
  std::string_view name;
  /// As in `ProfileChain`. The formats stand apart, because those that a project has chosen for all
  /// its files suit one kind of GPU.
  std::string_view defaults;
  std::string_view formats;
};

constexpr std::array<BuiltInProfile, 2> built_in_profiles{{
    {"desktop", R"({"optimize": true, "compressClips": true})",
     R"({"textures": {"encoding": "bcHigh"}})"},
    {"mobile",
     R"({"optimize": true, "compressClips": true, "quantize": true,
         "textures": {"maxSize": 1024}})",
     R"({"textures": {"encoding": "astc"}})"},
}};

constexpr std::array<std::string_view, 9> profile_settings{
    "influences", "optimize", "lods",     "collision",    "vertexLayout",
    "textures",   "quantize", "meshlets", "compressClips"};

}  // namespace

bool varies_by_profile(std::string_view setting) {
  return std::ranges::count(profile_settings, setting) != 0;
}

bool is_profile_name(std::string_view name) {
  constexpr std::size_t longest = 64;
  return !name.empty() && name.size() <= longest && !name.starts_with('-') &&
         name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_") == name.npos;
}

std::vector<std::string> profile_names(const ProjectFile& file) {
  std::set<std::string> names;
  for (const BuiltInProfile& profile : built_in_profiles) names.emplace(profile.name);
  for (const auto& profile : file.profiles) names.insert(profile.first);
  return {names.begin(), names.end()};
}

ProfileChain chain_of(const ProjectFile& file, const std::string& name) {
  ProfileChain chain;
  std::string first = name;
  for (auto link = file.profiles.find(first); link != file.profiles.end();
       link = file.profiles.find(first)) {
    chain.loops = chain.links.size() == file.profiles.size();
    if (chain.loops) break;
    chain.links.push_back(&link->second);
    if (link->second.extends.empty()) break;
    first = link->second.extends;
  }
  std::ranges::reverse(chain.links);
  for (const BuiltInProfile& profile : built_in_profiles) {
    if (profile.name != first) continue;
    chain.defaults = Json::parse(profile.defaults);
    chain.formats = Json::parse(profile.formats);
  }
  return chain;
}

}  // namespace meshkiln
