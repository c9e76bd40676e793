#pragma once

#include <algorithm>
#include <utility>

#include "meshkiln/format.hpp"

namespace meshkiln::assimp {

/// The signatures that are long enough to tell a file without its extension.
[[nodiscard]] inline bool has_bridged_signature(std::span<const std::byte> bytes) {
  const std::string_view text = as_text(bytes);
  if (text.starts_with("FORM")) return text.size() > 12 && text.substr(8, 3) == "LWO";
  return std::ranges::any_of(
      std::array{"xof 03", "AC3D", "*3DSMAX_ASCIIEXPORT", "BLENDER", "MS3D000000"},
      [&](const char* signature) { return text.starts_with(signature); });
}

/// The files that go to Assimp, whether in this process or a child. The list is fixed, so that
/// knowing it does not take loading Assimp.
[[nodiscard]] inline Format bridged_format(std::function<Result<Scene>(ReadContext&)> read) {
  return {.name = "assimp",
          .description = "Other formats, through Assimp",
          .extensions = {".3d",  ".3ds",  ".ac",       ".ac3d",      ".acc",     ".amf",
                         ".ase", ".ask",  ".b3d",      ".blend",     ".bvh",     ".cob",
                         ".csm", ".dxf",  ".enff",     ".hmp",       ".ifc",     ".ifczip",
                         ".iqm", ".irr",  ".irrmesh",  ".lwo",       ".lws",     ".lxo",
                         ".md2", ".md3",  ".md5anim",  ".md5camera", ".md5mesh", ".mdc",
                         ".mdl", ".mesh", ".mesh.xml", ".ms3d",      ".ndo",     ".nff",
                         ".off", ".ogex", ".pk3",      ".pmx",       ".q3o",     ".q3s",
                         ".raw", ".scn",  ".sib",      ".smd",       ".ter",     ".uc",
                         ".x",   ".x3d",  ".x3db",     ".xgl",       ".zgl"},
          .recognises = has_bridged_signature,
          .read = std::move(read),
          .side_file_endings = {".lmp", ".mat", ".material", ".shader", ".skeleton",
                                ".skeleton.xml", ".skin", ".vta", "_animation.txt"}};
}

}  // namespace meshkiln::assimp
