#include "formats/usd/schemas/import.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/code_page.hpp"
#include "core/text.hpp"

namespace meshkiln::usd {
namespace {

std::uint8_t traits_named(std::string_view name) {
  const auto bit = [](Trait trait, bool is_set) {
    return is_set ? static_cast<unsigned>(trait) : 0;
  };
  return static_cast<std::uint8_t>(
      bit(Trait::known, true) | bit(Trait::binding, name.starts_with("material:binding")) |
      bit(Trait::skel, name.starts_with("skel:") || name.starts_with("primvars:skel:")) |
      bit(Trait::primvar, name.starts_with("primvars:") && name != "primvars:st") |
      bit(Trait::custom, name.starts_with("userProperties:")));
}

}  // namespace

Import::Import(Files& stage_files, Stage& composed, Scene& target)
    : files(stage_files),
      stage(composed),
      scene(target),
      paths(stage_files.paths()),
      options(stage_files.context().options()) {
  clock = {stage_number("startTimeCode"_t, stage_number("startFrame", 0)), rate_of(files.root())};
}

double Import::stage_number(Name name, double otherwise) const {
  const Layer& root = files.root();
  return root.number(root.field(root.root(), token(name)), otherwise);
}

std::string Import::label(Token word) {
  const std::string_view bytes = text(word);
  constexpr std::size_t usual_length = 64;
  if (bytes.size() > usual_length) reserve_memory(bytes.size());
  return is_utf8(bytes) ? std::string(bytes) : to_utf8(bytes, find_code_page(options.encoding));
}

bool Import::has(const Prim& prim, Trait trait) {
  if (prim.notes == 0) {
    prim.notes = static_cast<std::uint8_t>(Trait::known);
    traits_.resize(paths.tokens.size());
    for (const Opinion& opinion : prim.opinions) {
      const Layer& layer = opinion.layer();
      for (const Member& each : layer.members(*opinion.spec, PathKind::property)) {
        std::uint8_t& traits = traits_[static_cast<std::size_t>(each.name)];
        if (traits == 0) traits = traits_named(text(each.name));
        prim.notes |= traits;
        if (layer.specs()[each.spec].is_custom)
          prim.notes |= static_cast<std::uint8_t>(Trait::custom);
      }
    }
  }
  return (prim.notes & static_cast<std::uint8_t>(trait)) != 0;
}

Value Import::attribute(const Prim& prim, Name name) { return attribute_of(prim, token(name)); }

void Import::note_samples(const Value& attribute, const Track& track, bool is_followed) {
  if (!options.clips || track.samples().size() < 2) return;
  last_time = std::max({last_time, track.samples().back().time, 0.0});
  if (is_followed || track.is_constant()) return;
  files.context().warn(diagnose(
      FeatureDropped{fmt::format("the animation of '{}'", label(paths[attribute.spec->path].name))},
      attribute.where()));
}

const Track& Import::keep_track(const Value& attribute) {
  const Track& track = tracks_.emplace_back(attribute, clock);
  reserve_memory(sizeof(Track) + track.samples().size() * 4 * sizeof(TimeSample));
  note_samples(attribute, track, true);
  return track;
}

Value Import::at_start(const Value& attribute) {
  if (!attribute.is_sampled()) return attribute;
  const Track track(attribute, clock);
  note_samples(attribute, track, false);
  return track.held(0);
}

bool Import::read(const Value& attribute, std::span<double> out) {
  if (!attribute) return false;
  if (attribute.is_sampled()) {
    const Track track(attribute, clock);
    note_samples(attribute, track, false);
    return track.read(0, 0, out);
  }
  const std::vector<double> numbers = attribute.doubles();
  const auto is_finite = [](double each) { return std::isfinite(each); };
  if (numbers.size() < out.size() || !std::ranges::all_of(numbers, is_finite)) return false;
  std::copy_n(numbers.begin(), out.size(), out.begin());
  return true;
}

double Import::number(const Prim& prim, Name name, double otherwise) {
  read(attribute(prim, name), {&otherwise, 1});
  return otherwise;
}

const Prim* Import::target(const Prim& prim, Name relationship, const char* kind) {
  const std::vector<Path> targets = targets_of(prim, token(relationship));
  if (targets.empty()) return nullptr;
  const Prim* found = stage.find(targets.front());
  if (found == nullptr)
    warn(prim, diagnose(InvalidReference{kind, paths.text_of(targets.front())}));
  return found;
}

void Import::warn(const Prim& prim, Diagnostic warning) {
  const Opinion& strongest = prim.opinions.front();
  warning.where = strongest.layer().where(strongest.spec->offset);
  warning.where.pointer = paths.text_of(prim.path);
  files.context().warn(std::move(warning));
}

void Import::dropped(const Prim& prim, std::string feature) {
  warn(prim, diagnose(FeatureDropped{std::move(feature)}));
}

void Import::approximated(const Prim& prim, std::string feature, std::string replacement) {
  warn(prim, diagnose(FeatureApproximated{std::move(feature), std::move(replacement)}));
}

NodeIndex Import::add_node(std::string name, NodeIndex parent) {
  or_stop(check_limit("nodes", scene.nodes.size() + 1, options.limits.nodes));
  poller_.took(sizeof(Node));
  poller_.add(1);
  const NodeIndex node(scene.nodes.size());
  scene.nodes.emplace_back().name = std::move(name);
  if (parent) scene[parent].children.push_back(node);
  return node;
}

}  // namespace meshkiln::usd
