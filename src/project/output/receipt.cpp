#include "project/output/receipt.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/paths.hpp"
#include "core/text.hpp"
#include "core/try.hpp"
#include "meshkiln/version.hpp"

namespace meshkiln {
namespace {

constexpr std::uint32_t receipt_version = 1;
constexpr std::size_t digest_digits = 32;
/// In the order of `NameMatch`.
constexpr std::array<std::string_view, 3> search_members{"name", "prefix", "nearest"};

/// JSON holds only Unicode, and a file's name can be any bytes. Such a path gets a leading "%" and
/// percent escapes.
std::string encode_path(const std::string& path) {
  if (is_utf8(path) && !path.starts_with('%')) return path;
  std::string text = "%";
  for (const char c : path) {
    const auto byte = static_cast<unsigned char>(c);
    text += byte >= 0x80 || c == '%' ? fmt::format("%{:02X}", byte) : std::string(1, c);
  }
  return text;
}

std::string decode_path(const std::string& text) {
  return text.starts_with('%') ? percent_decode(std::string_view(text).substr(1)) : text;
}

std::string write_inputs(const std::vector<Input>& inputs) {
  std::vector<std::string> rows;
  for (const Input& input : inputs) {
    JsonWriter json;
    json.begin_object().field("path", encode_path(input.path)).field("state", input.state);
    rows.push_back(json.end_object().take());
  }
  return one_a_line(rows);
}

std::vector<Input> read_inputs(JsonReader& reader, const Json& list) {
  std::vector<Input> inputs;
  for (const Json& json : reader.elements(list)) {
    inputs.push_back({decode_path(reader.text(reader.member(json, "path"))),
                      reader.text(reader.member(json, "state"))});
  }
  return inputs;
}

std::string write_searches(const std::vector<Search>& searches) {
  std::vector<std::string> rows;
  for (const Search& search : searches) {
    JsonWriter json;
    json.begin_object()
        .field("folder", encode_path(search.folder))
        .field(search_members[static_cast<std::size_t>(search.match)], search.name);
    json.key("found").begin_array();
    for (const std::string& name : search.found) json.value(encode_path(name));
    rows.push_back(json.end_array().end_object().take());
  }
  return one_a_line(rows);
}

std::vector<Search> read_searches(JsonReader& reader, const Json& list) {
  std::vector<Search> searches;
  for (const Json& json : reader.elements(list)) {
    std::size_t match = search_members.size() - 1;
    while (match != 0 && find_member(json, search_members[match]) == nullptr) --match;
    Search search{.folder = decode_path(reader.text(reader.member(json, "folder"))),
                  .name = reader.text(reader.member(json, search_members[match])),
                  .match = static_cast<NameMatch>(match)};
    for (const Json& name : reader.elements(reader.member(json, "found"))) {
      search.found.push_back(decode_path(reader.text(name)));
    }
    searches.push_back(std::move(search));
  }
  return searches;
}

PackedAsset read_asset(JsonReader& reader, const Json& json) {
  PackedAsset asset{.guid = reader.guid(reader.member(json, "guid")),
                    .kind = reader.kind(reader.member(json, "kind")),
                    .key = reader.text(reader.member(json, "key"))};
  for (const Json& ref : reader.elements(reader.member(json, "refs"))) {
    asset.refs.push_back(reader.guid(ref));
  }
  return asset;
}

std::string write_assets(const std::vector<PackedAsset>& assets) {
  std::vector<std::string> rows;
  for (const PackedAsset& asset : assets) {
    JsonWriter json;
    write_asset_fields(json.begin_object(), asset);
    json.key("refs").begin_array();
    for (const Guid& ref : asset.refs) json.value(to_string(ref));
    rows.push_back(json.end_array().end_object().take());
  }
  return one_a_line(rows);
}

std::string write_routes(const std::vector<Route>& routes) {
  std::vector<std::string> rows;
  for (const Route& route : routes) {
    JsonWriter json;
    json.begin_object()
        .field("path", encode_path(route.path))
        .field("target", encode_path(route.target))
        .field("root", encode_path(route.root));
    rows.push_back(json.end_object().take());
  }
  return one_a_line(rows);
}

Route read_route(JsonReader& reader, const Json& json) {
  const auto path = [&](std::string_view name) {
    return decode_path(reader.text(reader.member(json, name)));
  };
  return {path("path"), path("target"), path("root")};
}

/// The detail's members are sorted, so that a warning is written the same once it has been read.
std::string write_warnings(const std::vector<Diagnostic>& warnings) {
  std::vector<std::string> rows;
  for (Diagnostic warning : warnings) {
    const Result<Json> detail = parse_json(to_bytes(warning.detail_json), {});
    warning.detail_json = detail ? canonical_text(*detail) : "{}";
    rows.push_back(to_json(warning));
  }
  return one_a_line(rows);
}

/// The reverse of `to_json`, without the typed detail.
Diagnostic read_warning(JsonReader& reader, const Json& json) {
  const auto text = [&](std::string_view name) { return reader.text(reader.member(json, name)); };
  const std::string name = text("code");
  const auto code = std::ranges::find_if(all_codes(), [&](Code c) { return name_of(c) == name; });
  Diagnostic warning{.code = code != all_codes().end() ? *code : Code::custom,
                     .severity = Severity::warning,
                     .message = text("message"),
                     .expected = text("expected"),
                     .hint = text("hint"),
                     .detail_json = canonical_text(reader.member(json, "detail"))};
  const auto whole = [&](const Json& value) {
    return static_cast<std::uint64_t>(std::clamp(reader.number(value), 0.0, 0x1p53));
  };
  warning.count = whole(reader.member(json, "count"));
  const Json& where = reader.member(json, "location");
  if (const Json* file = find_member(where, "file")) warning.where.file = reader.text(*file);
  if (const Json* line = find_member(where, "line")) warning.where.line = whole(*line);
  if (const Json* offset = find_member(where, "offset")) warning.where.offset = whole(*offset);
  if (const Json* pointer = find_member(where, "pointer"))
    warning.where.pointer = reader.text(*pointer);
  return warning;
}

void append_aliases(std::string& text, const Aliases& aliases) {
  for (const auto& [alias, id] : aliases) text += to_string(alias) + to_string(id);
}

/// The content counts too, so that a sidecar set back alone shows as outdated.
Digest digest_of_entries(const Sidecar& sidecar) {
  std::string text;
  append_aliases(text, sidecar.aliases);
  for (const Entry& entry : sidecar.assets) {
    text.append(entry.guid.bytes.begin(), entry.guid.bytes.end());
    text.append(name_of(entry.kind)).append(entry.key).push_back('\0');
    text.append(std::to_string(entry.traits.content)).push_back('\0');
  }
  // They decide whether a cook succeeds, and what it reads.
  if (const auto& missing = sidecar.side_files.missing) {
    for (const std::string& path : *missing) text.append(path).push_back('\0');
  }
  for (const auto& [authored, path] : sidecar.side_files.renamed) {
    text.append(authored).append(1, '\n').append(path).push_back('\0');
  }
  return digest_of(text);
}

}  // namespace

Digest CookInputs::fingerprint() const {
  std::string text;
  const auto add = [&](std::string_view part) { text.append(part).push_back('\0'); };
  for (const std::string& part :
       {cooker, source, to_string(guid), texture, to_string(settings), to_string(ids)}) {
    add(part);
  }
  for (const std::string& name : textures) add(name);
  add("");
  for (const Input& file : files) {
    add(file.path);
    add(file.state);
  }
  if (refused != 0) add(std::to_string(refused));
  if (cutoff != 0) add("cutoff " + std::to_string(cutoff));
  return digest_of(text);
}

std::string CookInputs::output_name() const {
  constexpr std::size_t longest_stem = 40;
  std::string stem = lowercase(stem_of(source).substr(0, longest_stem));
  std::ranges::replace_if(
      stem, [](char c) { return (c < 'a' || c > 'z') && (c < '0' || c > '9'); }, '_');
  return stem + "-" + to_string(fingerprint());
}

bool differ_only_in_cutoff(const CookInputs& first, const CookInputs& second) {
  if (first.cutoff == second.cutoff) return false;
  CookInputs alike = second;
  alike.cutoff = first.cutoff;
  return first.fingerprint() == alike.fingerprint();
}

std::string cooker_name() {
  return fmt::format("meshkiln {} r{}", version(), pack_writer_revision);
}

CookInputs inputs_of(const Project& project, const Source& source, const std::string& texture) {
  CookInputs inputs{.cooker = cooker_name(),
                    .source = source.path,
                    .guid = source.sidecar.guid,
                    .texture = texture};
  const Json settings = project.settings_of(source);
  if (texture.empty()) {
    inputs.settings = digest_of(canonical_text(settings));
    inputs.ids = digest_of_entries(source.sidecar);
  } else {
    const Json* own = find_member(settings, "textures");
    inputs.settings = digest_of(own != nullptr ? canonical_text(*own) : "{}");
    std::string ids = to_string(source.sidecar.find(texture)->guid);
    append_aliases(ids, source.sidecar.aliases);
    inputs.ids = digest_of(ids);
  }
  return inputs;
}

bool is_unchanged(ProjectFiles& files, const CookInputs& inputs) {
  const auto source = std::ranges::find(inputs.files, inputs.source, &Input::path);
  return source != inputs.files.end() && !is_outside(source->path) &&
         files.state_now(*source) == source->state;
}

std::string Receipt::pack_file() const { return name + std::string(pack_suffix); }
std::string Receipt::receipt_file() const { return name + std::string(receipt_suffix); }

bool is_output_file(std::string_view name, std::string_view suffix) {
  if (!name.ends_with(suffix) || name.size() <= suffix.size() + digest_digits) return false;
  const std::size_t start = name.size() - suffix.size() - digest_digits;
  return name[start - 1] == '-' && parse_digest(name.substr(start, digest_digits));
}

void write_shared_field(JsonWriter& json, const Receipt& receipt) {
  if (receipt.shared.empty()) return;
  json.key("shared").begin_array();
  for (const ContentId& id : receipt.shared) json.value(runtime::shared_pack_name(id));
  json.end_array();
}

void write_asset_fields(JsonWriter& json, const PackedAsset& asset) {
  json.field("guid", to_string(asset.guid))
      .field("kind", name_of(asset.kind))
      .field("key", asset.key);
}

Result<Receipt> parse_receipt(const Bytes& bytes, const std::string& file) {
  MESHKILN_TRY(const Json root, parse_json(bytes, file));
  JsonReader reader(root, file);
  reader.check_version("receipt", receipt_version);
  const auto member = [&](std::string_view name) -> const Json& {
    return reader.member(root, name);
  };
  Receipt receipt{.inputs = {.cooker = reader.text(member("cooker")),
                             .source = decode_path(reader.text(member("source"))),
                             .guid = reader.guid(member("guid")),
                             .settings = reader.digest(member("settings")),
                             .ids = reader.digest(member("ids")),
                             .files = read_inputs(reader, member("inputs"))},
                  .searches = read_searches(reader, member("searches")),
                  .digest = reader.digest(member("digest"))};
  if (const Json* texture = find_member(root, "texture"))
    receipt.inputs.texture = reader.text(*texture);
  for (const Json& name : reader.elements(member("textures"))) {
    receipt.inputs.textures.push_back(reader.text(name));
  }
  for (const Json& json : reader.elements(member("assets"))) {
    receipt.assets.push_back(read_asset(reader, json));
  }
  const auto elements = [&](std::string_view name) {
    const Json* list = find_member(root, name);
    return list != nullptr ? reader.elements(*list) : std::span<const Json>();
  };
  for (const Json& json : elements("routes")) receipt.routes.push_back(read_route(reader, json));
  for (const Json& json : elements("shared")) {
    const std::optional<ContentId> id = parse_shared_pack_name(reader.text(json));
    if (!id) reader.refuse(json, "the name of a shared pack");
    receipt.shared.push_back(id.value_or(ContentId{}));
  }
  for (const Json& json : elements("warnings"))
    receipt.warnings.push_back(read_warning(reader, json));
  if (const Json* refused = find_member(root, "refused"))
    receipt.inputs.refused = reader.whole_number(*refused);
  if (const Json* cutoff = find_member(root, "cutoff"))
    receipt.inputs.cutoff = reader.whole_number(*cutoff);
  receipt.aliases = read_aliases(reader, root);
  const std::string& fingerprint = reader.text(member("fingerprint"));
  MESHKILN_CHECK(reader.outcome());

  receipt.name = receipt.inputs.output_name();
  if (receipt.name.substr(receipt.name.size() - digest_digits) == fingerprint) return receipt;
  return fail(Code::corrupt_data, "the receipt's inputs do not give its fingerprint",
              {.file = file});
}

std::string to_string(const Receipt& receipt) {
  const CookInputs& inputs = receipt.inputs;
  JsonWriter json(true);
  json.begin_object()
      .field("version", receipt_version)
      .field("source", encode_path(inputs.source))
      .field("guid", to_string(inputs.guid));
  if (!inputs.texture.empty()) json.field("texture", inputs.texture);
  json.field("fingerprint", to_string(inputs.fingerprint()))
      .field("cooker", inputs.cooker)
      .field("settings", to_string(inputs.settings))
      .field("ids", to_string(inputs.ids));
  json.key("inputs").raw(write_inputs(inputs.files)).field("textures", inputs.textures);
  if (inputs.refused != 0) json.field("refused", inputs.refused);
  if (inputs.cutoff != 0) json.field("cutoff", inputs.cutoff);
  json.key("searches").raw(write_searches(receipt.searches));
  if (!receipt.routes.empty()) json.key("routes").raw(write_routes(receipt.routes));
  json.field("pack", receipt.pack_file()).field("digest", to_string(receipt.digest));
  write_shared_field(json, receipt);
  json.key("assets").raw(write_assets(receipt.assets));
  write_aliases(json, receipt.aliases);
  if (!receipt.warnings.empty()) json.key("warnings").raw(write_warnings(receipt.warnings));
  return json.end_object().take() + "\n";
}

}  // namespace meshkiln
