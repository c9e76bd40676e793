// The top object, and whether this is a file that can be read at all.

#include <array>

#include "core/number.hpp"
#include "core/try.hpp"
#include "formats/gltf/read/draco.hpp"
#include "formats/gltf/read/long_lists.hpp"
#include "formats/gltf/side_file_member.hpp"
#include "meshkiln/details.hpp"

namespace meshkiln::gltf::read {
namespace {

/// The major and minor number of "2.0", or -1 for each that is missing.
std::array<std::int64_t, 2> split_version(std::string_view version) {
  std::array<std::int64_t, 2> numbers{-1, -1};
  const char* const last = version.data() + version.size();
  const char* const dot = parse_integer(version.data(), last, numbers[0]);
  if (dot == nullptr) return {-1, -1};
  if (dot == last || *dot != '.' || parse_integer(dot + 1, last, numbers[1]) == nullptr) {
    numbers[1] = -1;
  }
  return numbers;
}

Failure unsupported(std::string_view version, std::string pointer) {
  return fail(UnsupportedVersion{"glTF", std::string(version), "2.0"},
              {.pointer = std::move(pointer)});
}

/// Later minor versions are readable unless `minVersion` says otherwise.
/// Returns the warnings.
Result<std::vector<Diagnostic>> check_readable(const Scene& scene, const Document& document) {
  const std::string& version = scene.source.version;
  if (!version.empty() && split_version(version)[0] != 2) {
    return unsupported(version, "/asset/version");
  }
  if (split_version(document.min_version) > std::array<std::int64_t, 2>{2, 0}) {
    return unsupported(document.min_version, "/asset/minVersion");
  }
  Warnings warnings;
  for (std::size_t i = 0; i < document.required_extensions.size(); ++i) {
    const std::string_view name = document.required_extensions[i];
    const Location where{.pointer = "/extensionsRequired/" + std::to_string(i)};
    if (name == extension::draco && !can_decode_draco()) return draco_disabled(where);
    if (is_known_extension(name)) continue;
    Diagnostic unknown = diagnose(UnsupportedRequiredExtension{std::string(name)}, where);
    if (!document.texture_extensions.contains(name)) return fail(std::move(unknown));
    unknown.message += "; only textures depend on it";
    warnings.add(std::move(unknown));
  }
  return warnings.take();
}

void parse_asset(Parser& in) {
  in.document.has_asset = true;
  SourceInfo& source = in.scene.source;
  in.object(&source.metadata, [&](std::string_view key) {
    if (key == "version") source.version = in.string();
    if (key == "minVersion") in.document.min_version = in.string();
    if (key == "generator") source.generator = in.string();
    if (key == "copyright") source.copyright = in.string();
  });
  source.metadata.extras = without_side_file_list(std::move(source.metadata.extras));
}

/// The members that `check_readable` needs.
void parse_requirement(Parser& in, std::string_view key) {
  if (key == "asset") parse_asset(in);
  if (key == "extensionsRequired") {
    in.elements([&] { in.document.required_extensions.push_back(in.string()); });
  }
}

/// For `check_readable`, in place of reading the textures.
void note_texture_extensions(Parser& in, std::string_view key) {
  if (key != "textures" || in.peek() != '[') return;
  in.elements([&] {
    in.members([&](std::string_view member) {
      if (member != "extensions") return;
      in.members([&](std::string_view name) { in.document.texture_extensions.insert(name); });
    });
  });
}

void parse_nodes(Parser& in) {
  std::vector<Node>& nodes = in.scene.nodes;
  const std::uint64_t allowed = in.context.options().limits.nodes;
  const ListOutline* const list = long_list_at(in);
  const auto check_count = [&](std::size_t count) {
    if (count > allowed)
      in.stop(diagnose(LimitExceeded{"nodes", count, allowed}, {.pointer = "/nodes"}));
  };
  if (list != nullptr) check_count(nodes.size() + list->count);
  parse_top_list(in, nodes, parse_node);
  check_count(nodes.size());
}

void parse_appearance(Parser& in, std::string_view key) {
  if (key == "materials") parse_top_list(in, in.scene.materials, parse_material);
  if (key == "textures") in.list(in.scene.textures, parse_texture);
  if (key == "samplers") in.list(in.scene.samplers, parse_sampler);
  if (key == "images") in.list(in.scene.images, parse_image);
}

void skip_appearance(Parser& in, std::string_view key) {
  if (key == "materials" || key == "textures" || key == "images") {
    in.document.has_unread_lists = true;
  }
  note_texture_extensions(in, key);
}

void parse_variant(Parser& in, MaterialVariant& variant) {
  in.only("name", [&] { variant.name = in.string(); });
}

void parse_xmp_packet(Parser& in, XmpPacket& packet) {
  packet.json = in.copy();
  if (packet.json.starts_with('{')) return;
  packet.json = "{}";
  in.repaired("an XMP packet that is not a valid JSON object was emptied");
}

bool parse_extension(Parser& in, std::string_view name) {
  Scene& scene = in.scene;
  if (name == extension::cesium_rtc && in.context.options().local_origins) {
    in.only("center", [&] { in.doubles(in.document.rtc_center); });
    return true;
  }
  if (name == extension::lights) {
    in.only("lights", [&] { in.list(scene.lights, parse_light); });
  } else if (name == extension::xmp) {
    in.only("packets", [&] { in.list(scene.xmp_packets, parse_xmp_packet); });
  } else if (name == extension::variants && in.context.options().materials) {
    in.only("variants", [&] { in.list(scene.variants, parse_variant); });
  }
  return name == extension::lights || name == extension::xmp || name == extension::variants;
}

/// What went wrong may only be the symptom of another version or of an unknown extension, which
/// the text can state after the place where the first pass stopped.
Diagnostic explain_failure(Diagnostic error, const JsonText& text, ReadContext& context) {
  if (error.code != Code::invalid_value) return error;
  Scene scene;
  Document document;
  Parser in(text, context, scene, document);
  in.members([&](std::string_view key) {
    parse_requirement(in, key);
    note_texture_extensions(in, key);
  });
  if (auto readable = check_readable(scene, document); !readable) return readable.error();
  return error;
}

void parse_top_member(Parser& in, std::string_view key) {
  const LoadOptions& options = in.context.options();
  parse_requirement(in, key);
  if (key == "buffers") in.list(in.document.buffers, parse_buffer);
  if (key == "bufferViews") parse_top_list(in, in.document.views, parse_view);
  if (key == "accessors") parse_top_list(in, in.document.accessors, parse_accessor);
  if (key == "meshes") parse_top_list(in, in.scene.meshes, parse_mesh);
  if (key == "nodes") parse_nodes(in);
  if (key == "scenes") in.list(in.scene.root_lists, parse_root_list);
  if (key == "scene") in.reference(in.scene.default_roots);
  if (key == "skins") in.list(in.scene.skins, parse_skin);
  if (key == "cameras") in.list(in.scene.cameras, parse_camera);
  if (key == "animations" && options.clips) parse_top_list(in, in.scene.clips, parse_clip);
  if (key == "animations" && !options.clips) in.document.has_unread_lists = true;
  (options.materials ? parse_appearance : skip_appearance)(in, key);
}

Result<void> parse_text(const JsonText& text, ReadContext& context, Scene& scene,
                        Document& document) {
  Parser in(text, context, scene, document);
  constexpr std::size_t bytes_worth_threads = std::size_t{1} << 20;
  if (text.size >= bytes_worth_threads) in.outline = outline_of(text.view(), context.executor());
  in.object(
      &scene.metadata, [&](std::string_view key) { parse_top_member(in, key); },
      [&](std::string_view name) { return parse_extension(in, name); });
  in.expect_end();
  if (!in.poll()) return fail(explain_failure(in.status().error(), text, context));

  if (in.transcoded) {
    context.warn(diagnose(Code::text_not_utf8, "text that is not UTF-8 was read as Windows-1252",
                          *in.transcoded));
  }
  for (Diagnostic& warning : in.warnings.take()) context.warn(std::move(warning));
  return {};
}

}  // namespace

Result<void> parse(const JsonText& text, ReadContext& context, Scene& scene, Document& document) {
  MESHKILN_CHECK(parse_text(text, context, scene, document));
  MESHKILN_TRY(std::vector<Diagnostic> warnings, check_readable(scene, document));
  for (Diagnostic& warning : warnings) context.warn(std::move(warning));

  if (!document.has_asset && scene.nodes.empty() && scene.meshes.empty()) {
    return fail(Code::unrecognised_content, "the file is JSON, but not glTF: it has no \"asset\"");
  }
  if (scene.source.version.empty()) {
    scene.source.version = "2.0";
    context.warn(diagnose(Code::value_repaired, "the file states no version, and was read as 2.0",
                          {.pointer = "/asset/version"}));
  }
  scene.source.states_space = true;
  return {};
}

}  // namespace meshkiln::gltf::read
