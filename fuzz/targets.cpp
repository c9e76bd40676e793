#include "fuzz/targets.hpp"

#include <array>

#include "core/paths.hpp"
#include "core/text.hpp"
#include "fuzz/checks.hpp"
#include "tests/support/zip.hpp"

namespace meshkiln::fuzz {

void require(bool holds, std::string_view promise) {
  if (!holds) throw Finding("it does not hold that " + std::string(promise));
}

void check_refusal(const Diagnostic& error) {
  const std::string text = to_string(error);
  if (error.code == Code::internal_error || error.code == Code::out_of_memory ||
      error.code == Code::invalid_scene || error.message.empty()) {
    throw Finding("the input was refused with " + text);
  }
  require(is_utf8(text) && is_utf8(to_json(error)), "a diagnostic is UTF-8");
}

Bytes exact_copy(std::string_view text) { return copy_bytes(std::as_bytes(std::span(text))); }

MemoryFileSystem files_of(const Bundle& bundle, const std::string& path) {
  MemoryFileSystem files;
  for (const auto& [name, contents] : std::span(bundle).subspan(1))
    files.add(join_paths(folder_of(path), to_utf8(name)), exact_copy(contents));
  files.add(path, exact_copy(bundle.front().second));
  return files;
}

/// A mutated archive would fail its checksum before the parser saw it, so the input is its parts.
static bool check_3mf(std::string_view input) {
  Bundle parts = split_bundle(input);
  parts.front().first = "3D/3dmodel.model";
  return check_model({{"", test::zip_of(parts)}}, "models/model.3mf");
}

std::span<const Target> targets() {
  using Input = std::string_view;
  static constexpr std::array<Target, 13> all{{
      {"obj", [](Input in) { return check_model(split_bundle(in), "models/model.obj"); }},
      {"mtl", check_mtl},
      {"gltf", [](Input in) { return check_model(split_bundle(in), "models/model.gltf"); }},
      {"fbx", [](Input in) { return check_model(split_bundle(in), "models/model.fbx"); }},
      {"collada", [](Input in) { return check_model(split_bundle(in), "models/model.dae"); }},
      {"stl", [](Input in) { return check_model(split_bundle(in), "models/model.stl"); }},
      {"ply", [](Input in) { return check_model(split_bundle(in), "models/model.ply"); }},
      {"3mf", check_3mf},
      {"usd", [](Input in) { return check_model(split_bundle(in), "models/model.usd"); }},
      {"sidecar", check_sidecar},
      {"catalog", check_catalog},
      {"pack", check_pack},
      {"bundle", check_cooked_bundle},
  }};
  return all;
}

}  // namespace meshkiln::fuzz
