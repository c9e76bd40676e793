#include <map>
#include <set>

#include "core/budget.hpp"
#include "core/code_page.hpp"
#include "core/number.hpp"
#include "core/paths.hpp"
#include "core/text.hpp"
#include "core/try.hpp"
#include "formats/obj/meshes.hpp"
#include "formats/obj/mtl_material.hpp"
#include "formats/obj/words.hpp"
#include "input/gzip.hpp"
#include "material/writers.hpp"
#include "meshkiln/details.hpp"

namespace meshkiln::obj {
namespace {

/// The names in a `mtllib` argument. They may hold spaces, so each runs to a word that ends in
/// ".mtl"; words that reach none are a name each.
std::vector<std::string_view> library_names(std::string_view rest) {
  std::vector<std::string_view> names;
  std::vector<std::string_view> words;
  for (std::string_view word = take_word(rest); !word.empty(); word = take_word(rest)) {
    if (words.empty() && word.starts_with('#') && !names.empty()) break;
    words.push_back(word);
    const std::string lower = lowercase(word);
    if (!lower.ends_with(".mtl") && !lower.ends_with(".mtl\"")) continue;
    names.emplace_back(words.front().data(), word.data() + word.size());
    words.clear();
  }
  names.insert(names.end(), words.begin(), words.end());
  return names;
}

constexpr int unstated_version = 9999;

/// From a first line such as "# Blender v2.93.1 OBJ File", the version times 100.
std::optional<int> blender_version(std::string_view text) {
  std::string_view line = text.substr(0, 100);
  if (take_word(line) != "#" || take_word(line) != "Blender") return std::nullopt;
  const std::string_view word = take_word(line);
  const char* last = word.data() + word.size();
  std::int64_t major = 0;
  std::int64_t minor = 0;
  const char* dot = parse_integer(word.data() + (word.starts_with('v') ? 1 : 0), last, major);
  if (dot == nullptr || dot == last || parse_integer(dot + 1, last, minor) == nullptr)
    return unstated_version;
  return static_cast<int>(std::clamp<std::int64_t>(major, 0, 99) * 100 +
                          std::clamp<std::int64_t>(minor, 0, 99));
}

bool credits_srgb_writer(std::string_view text) {
  constexpr std::size_t longest_header = 1024;
  for (std::string_view rest = text.substr(0, longest_header); !rest.empty();) {
    const std::string_view line = trim(take_line(rest));
    if (line.empty()) continue;
    if (!line.starts_with('#')) break;
    if (writes_srgb_colors(line.substr(1))) return true;
  }
  return false;
}

MtlWriter writer_of(std::string_view library, std::string_view model) {
  std::optional<int> blender = blender_version(library);
  // Older releases state their version in the OBJ file only.
  if (blender == unstated_version) blender = blender_version(model).value_or(*blender);
  if (blender) return {.blender_version = blender, .specular_level = *blender >= 280};
  if (std::string_view rest = library; trim(take_line(rest)).ends_with(specular_level_note)) {
    return {.specular_level = true};
  }
  return {.srgb_colors = credits_srgb_writer(library) || credits_srgb_writer(model)};
}

/// The definitions of every library that a model names. The first library with a name defines it,
/// and may go on doing so under a second `newmtl`.
class Libraries {
 public:
  Libraries(const Document& document, TextureTable& textures, ReadContext& context)
      : document_(document), textures_(textures), context_(context) {}

  Result<void> read_statement(std::string_view argument) {
    const std::vector<std::string_view> names = library_names(argument);
    if (names.size() > 1) {
      // They could be one name after all.
      const FoundFile whole = textures_.find_file(to_utf8(argument));
      if (!whole.path.empty()) return read_file(whole.path);
    }
    for (const std::string_view name : names) {
      if (!names_seen_.insert(name).second) continue;
      FoundFile found = find_library(name);
      if (found.path.empty()) {
        warn(diagnose(MaterialLibraryMissing{to_utf8(name), std::move(found.tried)}), name);
      } else {
        MESHKILN_CHECK(read_file(found.path));
      }
    }
    return {};
  }

  /// For a model that was renamed together with its library, or that names none.
  Result<void> read_namesake() {
    if (!paths_seen_.empty()) return {};
    const FoundFile found = find_namesake();
    return found.path.empty() ? Result<void>() : read_file(found.path);
  }

  /// `name` points into the document.
  Material material(std::string_view name) {
    const std::string text = as_defined(to_utf8(name));
    // A comment without a space after its '#' only shows when the name with it is not defined.
    for (const std::string& key : {text, std::string(trim(text.substr(0, text.find('#'))))}) {
      const auto found = definitions_.find(key);
      if (found == definitions_.end()) continue;
      if (key == text) return convert_definition(key, found->second, textures_, context_);
      // Any number of names can lead to one definition in this way.
      const auto [entry, is_new] = commented_.try_emplace(key);
      if (is_new) entry->second = convert_definition(key, found->second, textures_, context_);
      return entry->second;
    }
    // A library that is missing has had its own warning.
    if (!paths_seen_.empty() || names_seen_.empty()) warn(diagnose(MaterialMissing{text}), name);
    return convert_definition(text, {}, textures_, context_);
  }

 private:
  FoundFile find_namesake() {
    return textures_.find_file(std::string(stem_of(without_gz(context_.path()))) + ".mtl");
  }

  /// The model's namesake is likelier to be meant than a file from afar.
  FoundFile find_library(std::string_view name) {
    const std::string path = to_utf8(name);
    FoundFile found = textures_.find_file(path);
    if (found.is_allowed || extension_of(without_quotes(path)) != ".mtl") return found;
    if (paths_seen_.empty() && !find_namesake().path.empty()) return found;
    found = textures_.find_anywhere(path);
    if (found.substituted) warn(substitution(path, found), name);
    return found;
  }

  /// A short name in a code page can be valid UTF-8 by chance. Then only the one of a model's files
  /// that has other such text is converted, and the two spell the name differently.
  [[nodiscard]] std::string as_defined(std::string name) const {
    if (definitions_.contains(name)) return name;
    for (const std::string& other : other_spellings(name, context_.options().encoding)) {
      if (definitions_.contains(other)) return other;
    }
    return name;
  }

  void warn(Diagnostic warning, std::string_view place) {
    // Finding a line costs up to a millisecond, which thousands of warnings cannot each have.
    constexpr int max_located = 20;
    if (located_++ < max_located) warning.where = locate(document_, place.data());
    context_.warn(std::move(warning));
  }

  Result<void> read_file(const std::string& path) {
    if (!paths_seen_.insert(path).second) return {};
    const Result<Bytes> file = context_.read_side_file(path, SideFileKind::material_library);
    if (!file && file.error().code == Code::limit_exceeded) return fail(file.error());
    if (!file) {
      context_.warn(file.error());
      return {};
    }
    const Bytes original =
        file_to_utf8(decode_text(*file), find_code_page(context_.options().encoding));
    reserve_memory(original.size());
    parse(as_text(original.span()),
          as_text(texts_.emplace_back(tidy(as_text(original.span()))).span()), path);
    return {};
  }

  void parse(std::string_view original, std::string_view text, const std::string& path) {
    const MtlWriter writer = writer_of(text, as_text(document_.text.span()));
    MtlDefinition* current = nullptr;
    std::uint64_t line_number = 1;
    std::size_t counted = 0;
    Poller poller(4096);
    for (std::string_view rest = text; !rest.empty();) {
      std::string_view line = take_line(rest);
      const std::string_view keyword = take_word(line);
      if (keyword.empty() || keyword.starts_with('#')) continue;
      const auto offset = static_cast<std::size_t>(keyword.data() - text.data());
      line_number += line_at(original.substr(counted), offset - counted) - 1;
      counted = offset;
      poller.took(2 * sizeof(MtlStatement));
      poller.add(1);

      if (equal_ignoring_case(keyword, "newmtl")) {
        const auto [entry, is_new] =
            definitions_.try_emplace(to_utf8(name_in(line)), MtlDefinition{path, writer});
        current = is_new || entry->second.path == path ? &entry->second : nullptr;
      } else if (current != nullptr) {
        current->statements.push_back({lowercase(keyword), line, line_number});
      }
    }
  }

  const Document& document_;
  TextureTable& textures_;
  ReadContext& context_;
  /// Kept because the definitions point into them.
  std::vector<Bytes> texts_;
  std::map<std::string, MtlDefinition> definitions_;
  std::map<std::string, Material> commented_;
  std::set<std::string_view> names_seen_;
  std::set<std::string> paths_seen_;
  int located_ = 0;
};

}  // namespace

Result<void> add_materials(const Document& document, const Outline& outline, ReadContext& context,
                           Scene& scene) {
  if (outline.materials.empty()) return {};
  TextureTable textures(context, scene);
  Libraries libraries(document, textures, context);
  std::set<std::string_view> seen;
  for (const std::string_view argument : outline.libraries) {
    if (seen.insert(argument).second) MESHKILN_CHECK(libraries.read_statement(argument));
  }
  MESHKILN_CHECK(libraries.read_namesake());
  for (const std::string_view name : outline.materials) {
    scene.add(libraries.material(name));
    report_progress(parsed_share);
  }
  return {};
}

}  // namespace meshkiln::obj
