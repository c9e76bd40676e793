#include "formats/usd/compose/files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "core/budget.hpp"
#include "core/paths.hpp"
#include "core/text.hpp"
#include "core/try.hpp"
#include "formats/usd/crate/crate_layer.hpp"
#include "formats/usd/text/text_layer.hpp"
#include "input/zip/archive.hpp"
#include "material/split_tiles.hpp"

namespace meshkiln::usd {
namespace {

/// A package's root layer is its first file, but ordinary zip programs keep no such order.
std::string root_entry_of(const ZipArchive& archive) {
  for (const std::string& path : archive.paths()) {
    const std::string extension = extension_of(path);
    const bool is_layer = extension == ".usd" || extension == ".usda" || extension == ".usdc";
    if (is_layer && !file_name_of(path).starts_with("._")) return path;
  }
  return {};
}

std::optional<std::string_view> variable_of(const Layer& layer, std::string_view name) {
  const Tokens& tokens = layer.paths().tokens;
  for (const Field& each : layer.entries(layer.field(layer.root(), "expressionVariables"_t))) {
    if (tokens[each.name] == name) return tokens[layer.word(each.value)];
  }
  return std::nullopt;
}

}  // namespace

struct Files::Home {
  // For a package. Each refers to those before it.
  std::unique_ptr<ReadContext> packed{};
  std::unique_ptr<ZipArchive> archive{};
  LoadOptions options{};
  std::unique_ptr<ReadContext> unpacked{};
  std::size_t depth = 0;

  ReadContext* context = nullptr;
  std::unique_ptr<TextureTable> table{};
};

Files::Files(ReadContext& context, Paths& paths, Scene& scene)
    : context_(context), paths_(paths), scene_(scene) {
  Home& home = *homes_.emplace_back(std::make_unique<Home>());
  home.context = &context;
  home.table = std::make_unique<TextureTable>(context, scene);
  root_ = or_stop(add_layer(home, context.path(), context.bytes()));
  by_path_.emplace(context.files().resolve(context.path()), root_);
}

Files::~Files() {
  // A package refers to the one that holds it.
  while (!homes_.empty()) homes_.pop_back();
}

TextureTable& Files::textures() const { return *homes_.front()->table; }

Result<Files::Home*> Files::open_package(Home& outer, const std::string& path, Bytes bytes) {
  // Each level passes every call on to the next.
  constexpr std::size_t deepest = 8;
  if (outer.depth == deepest)
    return fail(Code::invalid_hierarchy, "packages lie over 8 deep in each other", {.file = path});
  auto home = std::make_unique<Home>();
  home->depth = outer.depth + 1;
  home->packed = std::make_unique<ReadContext>(std::move(bytes), path, outer.context->options());
  home->archive = std::make_unique<ZipArchive>(*home->packed);
  MESHKILN_CHECK(home->archive->open());
  const std::string entry = root_entry_of(*home->archive);
  if (entry.empty()) return fail(Code::unrecognised_content, "the archive holds no USD layer");
  MESHKILN_TRY(Bytes layer, home->archive->read(entry));
  count_input(layer.size());
  home->options = home->archive->options_within();
  home->unpacked = std::make_unique<ReadContext>(std::move(layer), entry, home->options);
  home->context = home->unpacked.get();
  home->table = std::make_unique<TextureTable>(*home->context, scene_);
  return homes_.emplace_back(std::move(home)).get();
}

Result<const Layer*> Files::add_layer(Home& home, const std::string& path, Bytes bytes) {
  if (is_zip(bytes.span())) {
    MESHKILN_TRY(Home* const package, open_package(home, path, std::move(bytes)));
    const ReadContext& inner = *package->context;
    Result<const Layer*> layer = add_layer(*package, inner.path(), inner.bytes());
    by_path_.emplace(inner.files().resolve(inner.path()), layer);
    return layer;
  }
  return guarded([&]() -> Result<const Layer*> {
    const bool is_crate = as_text(bytes.span()).starts_with(crate_signature);
    LayerSource source{is_crate ? bytes : decode_text(bytes), path, paths_,
                       context_.options().limits, context_.executor()};
    if (is_crate) {
      layers_.push_back(std::make_unique<CrateLayer>(std::move(source)));
    } else {
      layers_.push_back(std::make_unique<TextLayer>(std::move(source)));
    }
    home_of_[layers_.back().get()] = &home;
    return layers_.back().get();
  });
}

Result<const Layer*> Files::open_file(Home& home, const std::string& path) {
  const std::string resolved = home.context->files().resolve(path);
  if (const auto known = by_path_.find(resolved); known != by_path_.end()) return known->second;
  Result<const Layer*> layer = home.context->read_side_file(path).and_then([&](Bytes bytes) {
    count_input(bytes.size());
    return add_layer(home, path, std::move(bytes));
  });
  checkpoint();
  if (!layer && layer.error().code == Code::limit_exceeded) stop_with(layer.error());
  return by_path_.emplace(resolved, std::move(layer)).first->second;
}

Result<const Layer*> Files::open_address(const Address& address) {
  if (extension_of(address.path) == ".mtlx") return fail(FeatureDropped{"a MaterialX document"});
  const FoundFile found = address.home->table->find_file(address.path, address.folder);
  if (!found.path.empty()) return open_file(*address.home, found.path);
  Failure failure = fail(InvalidReference{"layer", to_utf8(address.path)});
  failure.value().hint = R"(restore the file, or add its folder to --search-path or "searchPaths")";
  return failure;
}

Files::Address Files::address_of(const Layer& from, Token asset) {
  const std::string_view folder = folder_of(from.file());
  Address address{home_of_.at(&from), std::string(folder.empty() ? "." : folder),
                  evaluate(from, asset)};
  // As in "set.usdz[chair/wood.png]".
  while (address.path.ends_with(']')) {
    const std::size_t bracket = address.path.find('[');
    if (bracket == std::string::npos) break;
    const Result<const Layer*> package =
        open_address({address.home, address.folder, address.path.substr(0, bracket)});
    if (!package || !home_of_.at(*package)->archive) break;
    address.home = home_of_.at(*package);
    address.folder = normalize_path(address.home->archive->root());
    address.path = address.path.substr(bracket + 1, address.path.size() - bracket - 2);
  }
  return address;
}

const Layer* Files::open(const Layer& from, const Spec& spec, Token asset) {
  const auto [entry, is_new] = by_asset_.try_emplace({&from, asset});
  if (!is_new) return entry->second;
  const Address address = address_of(from, asset);
  // An expression may leave a layer out.
  if (address.path.empty()) return nullptr;
  Result<const Layer*> layer = open_address(address);
  if (layer) return entry->second = *layer;
  if (layer.error().where.file.empty()) layer.error().where = from.where(spec.offset);
  context_.warn(std::move(layer.error()));
  return nullptr;
}

ImageIndex Files::add_image(const Layer& from, Token asset, const ImageUse& use) {
  const Address address = address_of(from, asset);
  if (address.path.empty()) return {};
  return address.home->table->add_file(address.path, use, address.folder);
}

std::string Files::evaluate(const Layer& from, Token word) {
  std::string_view text = paths_.tokens[word];
  if (text.size() < 2 || !text.starts_with('`') || !text.ends_with('`')) return std::string(text);
  text = trim(text.substr(1, text.size() - 2));
  if (text.size() >= 2 && (text[0] == '"' || text[0] == '\'')) {
    text = text.substr(1, text.size() - 2);
  } else if (!text.starts_with("${")) {
    context_.warn(diagnose(FeatureDropped{"an expression that calls a function"}, {from.file()}));
    return {};
  }
  std::string result;
  for (std::size_t start = 0; (start = text.find("${")) != std::string_view::npos;) {
    const std::size_t end = text.find('}', start);
    if (end == std::string_view::npos) break;
    const std::string_view name = text.substr(start + 2, end - start - 2);
    const std::string_view value =
        variable_of(root(), name).value_or(variable_of(from, name).value_or(""));
    reserve_memory(value.size());
    result.append(text.substr(0, start)).append(value);
    text.remove_prefix(end + 1);
  }
  return result.append(text);
}

void Files::finish_package(Home& home) {
  // Only a package's own context can find the further tiles in it. An image without a path is
  // passed over.
  std::vector<std::string> others;
  for (Image& image : scene_.images)
    others.push_back(home.archive->holds(image.path) ? "" : std::exchange(image.path, {}));
  split_uv_tiles(scene_, *home.context);
  others.resize(scene_.images.size());
  for (std::size_t i = 0; i < others.size(); ++i) scene_.images[i].path = std::move(others[i]);
  for (Diagnostic& warning : home.context->take_warnings()) context_.warn(std::move(warning));
}

void Files::finish() {
  // A package comes before the one that holds it.
  for (std::size_t i = homes_.size(); i-- > 0;) {
    if (homes_[i]->archive) finish_package(*homes_[i]);
  }
}

}  // namespace meshkiln::usd
