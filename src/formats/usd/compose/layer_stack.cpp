#include "formats/usd/compose/layer_stack.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/budget.hpp"
#include "core/paths.hpp"
#include "core/text.hpp"

namespace meshkiln::usd {

double rate_of(const Layer& layer) {
  for (const Token name : {"timeCodesPerSecond"_t, "framesPerSecond"_t}) {
    const double rate = layer.number(layer.field(layer.root(), name), 0);
    if (rate >= 1e-6 && rate <= 1e12) return rate;
  }
  return 24;
}

TimeMap time_between(const Layer& outer, const Layer& inner, TimeMap authored) {
  if (!std::isfinite(authored.offset) || !std::isnormal(authored.scale)) authored = {};
  if (&outer != &inner) authored.scale *= rate_of(outer) / rate_of(inner);
  return authored;
}

LayerStack::LayerStack(const Layer& root, Files& files) {
  std::vector<const Layer*> above;
  add(root, {}, above, files);
}

void LayerStack::add(const Layer& layer, TimeMap time, std::vector<const Layer*>& above,
                     Files& files) {
  if (std::ranges::count(above, &layer) != 0) {
    stop_with(diagnose(Code::invalid_hierarchy,
                       fmt::format("the layer '{}' is among its own sublayers",
                                   to_utf8(file_name_of(layer.file()))),
                       above.back()->where(0)));
  }
  or_stop(check_limit("nesting", above.size(), files.context().options().limits.nesting));
  count_derived(layers_.size() * sizeof(StackedLayer));
  // A layer that comes again has had its say.
  if (std::ranges::count(layers_, &layer, &StackedLayer::layer) != 0) return;
  layers_.push_back({&layer, time});
  add_relocations(layer, files);

  above.push_back(&layer);
  std::vector<ListItem> items = layer.list(layer.field(layer.root(), "subLayers"_t)).items;
  const std::vector<double> offsets = layer.doubles(layer.field(layer.root(), "subLayerOffsets"_t));
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (2 * i + 1 < offsets.size()) items[i].time = {offsets[2 * i], offsets[2 * i + 1]};
    if (const Layer* below = files.open(layer, layer.root(), items[i].word))
      add(*below, time.after(time_between(layer, *below, items[i].time)), above, files);
  }
  above.pop_back();
}

void LayerStack::add_relocations(const Layer& layer, Files& files) {
  const Paths& paths = layer.paths();
  const auto is_prim = [&](Path path) {
    return path > Path::root && paths[path].kind == PathKind::prim && paths[path].plain == path;
  };
  const std::vector<ListItem> items =
      layer.list(layer.field(layer.root(), "layerRelocates"_t)).items;
  for (std::size_t i = 0; i + 1 < items.size(); i += 2) {
    const Path source = items[i].path;
    const Path target = items[i + 1].path;
    if (is_source(source)) continue;
    const bool has_sound_target =
        target == Path::none ||
        (is_prim(target) && !sources_.contains(target) && !paths.starts_with(source, target) &&
         !paths.starts_with(target, source));
    if (!is_prim(source) || paths[source].depth < 2 || !has_sound_target) {
      files.context().warn(
          diagnose(Code::invalid_value,
                   fmt::format("the relocation of <{}> is not allowed, and is ignored",
                               paths.text_of(source)),
                   layer.where(0)));
      continue;
    }
    relocations_.push_back({source, target});
    targets_.emplace(source, target);
    if (target != Path::none) sources_.emplace(target, source);
  }
}

Path LayerStack::source_of(Path target) const {
  const auto found = sources_.find(target);
  return found == sources_.end() ? Path::none : found->second;
}

Path LayerStack::follow(const std::map<Path, Path>& moves, Path path) const {
  // What has moved may hold something that moves on. Faulty relocations could go round for ever.
  constexpr std::size_t most_moves = 32;
  Paths& paths = root().paths();
  for (std::size_t i = 0; i < std::min(moves.size(), most_moves); ++i) {
    Path from = path;
    while (from != Path::none && !moves.contains(from)) from = paths[from].parent;
    if (from == Path::none) break;
    const Path to = moves.at(from);
    path = to == Path::none ? to : paths.moved(path, from, to);
  }
  return path;
}

}  // namespace meshkiln::usd
