#include "support/seeds.hpp"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>

#include "core/paths.hpp"
#include "fuzz/bundle.hpp"

namespace meshkiln::test {

void keep_seed(const std::vector<std::pair<std::string, std::string>>& files) {
  namespace fs = std::filesystem;
  constexpr std::size_t largest = 16'000;
  const char* seeds = std::getenv("MESHKILN_SEEDS");  // NOLINT(concurrency-mt-unsafe)
  if (seeds == nullptr) return;
  const std::map<std::string, std::string> target_of{
      {".obj", "obj"},     {".mtl", "mtl"},     {".gltf", "gltf"},   {".glb", "gltf"},
      {".fbx", "fbx"},     {".dae", "collada"}, {".zae", "collada"}, {".stl", "stl"},
      {".ply", "ply"},     {".model", "3mf"},   {".usda", "usd"},    {".pack", "pack"},
      {".json", "sidecar"}};
  const auto target = target_of.find(extension_of(files.at(0).first));
  if (target == target_of.end()) return;

  fuzz::Bundle bundle = files;
  for (auto& [path, contents] : bundle)
    path = fs::path(path).lexically_proximate(fs::path(files[0].first).parent_path()).string();
  const std::string input = fuzz::join_bundle(bundle);
  const fs::path folder = fs::path(seeds) / target->second;
  fs::create_directories(folder);
  if (input.size() <= largest)
    std::ofstream(folder / std::to_string(std::hash<std::string>()(input)), std::ios::binary)
        << input;

  if (target->second != "obj") return;
  for (std::size_t i = 1; i < files.size(); ++i) {
    if (extension_of(files[i].first) == ".mtl")
      keep_seed({files.begin() + static_cast<std::ptrdiff_t>(i), files.end()});
  }
}

}  // namespace meshkiln::test
