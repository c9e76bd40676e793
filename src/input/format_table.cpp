#include "input/format_table.hpp"

#include <algorithm>
#include <vector>

#include "core/budget.hpp"
#include "core/paths.hpp"
#include "input/gzip.hpp"
#include "input/readers.hpp"
#include "meshkiln/details.hpp"

namespace meshkiln {
namespace {

bool is_built(const Format& format) { return format.recognises != nullptr; }

/// A format that is switched off keeps its extensions, so that its files get a clear error and a
/// cook does not take them for deleted.
Format built_in(Format format, const char* option, Reader reader) {
  if (reader.read != nullptr) {
    format.recognises = reader.recognises;
    // A reader stops by throwing and needs a budget, but anyone may call `Format::read`.
    format.read = [read = reader.read](ReadContext& context) {
      const auto body = [&] {
        count_input(context.bytes().size());
        return read(context);
      };
      if (Budget::current() != nullptr) return guarded(body);
      return within_budget(context.options().limits, body, context.options().progress);
    };
  } else {
    format.read = [name = format.name, option](ReadContext&) -> Result<Scene> {
      return fail(FeatureDisabled{"the reader for " + name, option});
    };
  }
  return format;
}

/// A reader that is switched off is not linked, and so must not be named in code that is emitted.
template <bool on, Reader (*make)()>
Reader reader_if() {
  if constexpr (on) return make();
  return {};
}

/// Those that are switched off come last.
const std::vector<Format>& built_in_formats() {
  static const std::vector<Format> table = [] {
    // Formats with a signature come first, since OBJ can only be told by its look.
    std::vector<Format> all{
        built_in({"gltf", "glTF 2.0 and GLB", {".gltf", ".glb", ".vrm"}}, "MESHKILN_GLTF",
                 reader_if<MESHKILN_GLTF, gltf_reader>()),
        built_in({"fbx", "Autodesk FBX, binary and ASCII", {".fbx"}}, "MESHKILN_FBX",
                 reader_if<MESHKILN_FBX, fbx_reader>()),
        built_in({"usd", "USD, as text, binary or a package", {".usd", ".usda", ".usdc", ".usdz"}},
                 "MESHKILN_USD", reader_if<MESHKILN_USD, usd_reader>()),
        built_in({"collada", "COLLADA 1.4 and 1.5, plain or zipped", {".dae", ".zae", ".kmz"}},
                 "MESHKILN_COLLADA", reader_if<MESHKILN_COLLADA, collada_reader>()),
        built_in({"3mf", "3MF, with its materials and production extensions", {".3mf"}},
                 "MESHKILN_3MF", reader_if<MESHKILN_3MF, threemf_reader>()),
        built_in({"ply", "Stanford PLY meshes and point clouds, ASCII and binary", {".ply"}},
                 "MESHKILN_PLY", reader_if<MESHKILN_PLY, ply_reader>()),
        built_in({"stl", "STL, ASCII and binary", {".stl"}}, "MESHKILN_STL",
                 reader_if<MESHKILN_STL, stl_reader>()),
        built_in({"obj", "Wavefront OBJ, with MTL materials", {".obj"}}, "MESHKILN_OBJ",
                 reader_if<MESHKILN_OBJ, obj_reader>())};
    std::stable_partition(all.begin(), all.end(), is_built);
    return all;
  }();
  return table;
}

std::vector<const Format*> candidates(const LoadOptions& options) {
  std::vector<const Format*> all;
  for (const Format& format : built_in_formats()) all.push_back(&format);
  // A caller's own format may stand in for one that is switched off.
  all.insert(all.begin() + std::ssize(formats()), options.formats.begin(), options.formats.end());
  return all;
}

const Format* owner_of_extension(std::string_view path, const LoadOptions& options) {
  const std::string extension = extension_of(path);
  // Such as ".mesh.xml".
  const std::string last_two =
      extension_of(path.substr(0, path.size() - extension.size())) + extension;
  const auto is_named = [&](const std::string& each) {
    return each == extension || each == last_two;
  };
  for (const Format* format : candidates(options)) {
    if (std::ranges::any_of(format->extensions, is_named)) return format;
  }
  return nullptr;
}

}  // namespace

std::span<const Format> formats() {
  const std::vector<Format>& all = built_in_formats();
  return {all.begin(), std::ranges::partition_point(all, is_built)};
}

const Format* format_by_extension(std::string_view path, const LoadOptions& options) {
  const Format* format = owner_of_extension(path, options);
  return format != nullptr || without_gz(path) == path
             ? format
             : owner_of_extension(without_gz(path), options);
}

Result<const Format*> pick_format(const Bytes& bytes, std::string_view path,
                                  const LoadOptions& options) {
  const auto recognises = [&](const Format* format) {
    return format != nullptr && format->recognises && format->recognises(bytes.span());
  };
  // Where two formats look alike, the one that the extension names wins.
  const Format* named = format_by_extension(path, options);
  if (recognises(named)) return named;
  const std::vector<const Format*> all = candidates(options);
  if (const auto found = std::ranges::find_if(all, recognises); found != all.end()) return *found;
  if (named != nullptr) return named;

  UnknownFormat unknown{.extension = extension_of(without_gz(path))};
  for (const Format* format : all) {
    unknown.supported.insert(unknown.supported.end(), format->extensions.begin(),
                             format->extensions.end());
  }
  return fail(std::move(unknown));
}

}  // namespace meshkiln
