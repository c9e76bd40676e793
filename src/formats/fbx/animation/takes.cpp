#include "formats/fbx/animation/takes.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <tuple>

#include "core/budget.hpp"
#include "core/parallel.hpp"
#include "core/try.hpp"
#include "formats/fbx/animation/curve_reader.hpp"
#include "formats/fbx/animation/takes.hpp"

namespace meshkiln::fbx {
namespace {

void bind_channel(ObjectId object, std::string_view property, Record channel, Take& take) {
  Binding binding{.object = object, .property = property};
  if (!channel["Channel"]) binding.curves[0] = channel;
  std::size_t count = 0;
  for (const Record part : channel) {
    if (part.name() != "Channel" || count == 3) continue;
    binding.curves[std::max(count++, component_of(part.value().text))] = part;
  }
  take.bindings.push_back(binding);
}

void bind_channels(ObjectId object, Record channels, Take& take) {
  for (const Record channel : channels) {
    if (channel.name() != "Channel") continue;
    if (std::string_view property = channel.value().text; property != "Transform") {
      // Some exporters mark the channel of a blend shape's slider.
      constexpr std::string_view mark = " (Shape)";
      if (property.ends_with(mark)) property.remove_suffix(mark.size());
      bind_channel(object, property, channel, take);
      continue;
    }
    for (const Record part : channel) {
      const std::string_view name = part.value().text;
      if (name == "T") bind_channel(object, "Lcl Translation", part, take);
      if (name == "R") bind_channel(object, "Lcl Rotation", part, take);
      if (name == "S") bind_channel(object, "Lcl Scaling", part, take);
    }
  }
}

Take read_old_take(const Graph& graph, Record record) {
  Take take{.name = graph.document().decode(record.value().text), .record = record};
  take.layers.emplace_back();
  for (const Record child : record) {
    if (const ObjectId object = graph.find(child.value())) bind_channels(object, child, take);
  }
  return take;
}

void read_span(Record take_record, Take& take) {
  for (const std::string_view name : {"LocalTime", "ReferenceTime"}) {
    if (take.stop > take.start) return;
    Values values = take_record[name].values();
    take.start = static_cast<double>(values.next().integer);
    take.stop = static_cast<double>(values.next().integer);
  }
}

/// For a take that states no span: from its first key to its last.
Result<void> measure_span(Take& take) {
  take.start = std::numeric_limits<double>::infinity();
  take.stop = -take.start;
  CurveReader reader(0, 1);
  for (const Binding& binding : take.bindings) {
    checkpoint();
    for (const Record record : binding.curves) {
      MESHKILN_TRY(const std::optional<Curve> curve, reader.read(record));
      if (!curve) continue;
      take.start = std::min(take.start, curve->times().front());
      take.stop = std::max(take.stop, curve->times().back());
    }
  }
  if (take.stop < take.start) take.start = take.stop = 0;
  return {};
}

template <class Key>
std::span<const Binding> with_key(std::span<const Binding> sorted, Key key, Key Binding::*member) {
  return {std::ranges::lower_bound(sorted, key, std::less(), member),
          std::ranges::upper_bound(sorted, key, std::less(), member)};
}

bool is_empty(const Take& take) {
  return std::ranges::none_of(take.bindings, [](const Binding& binding) {
    return std::ranges::any_of(binding.curves, has_keys);
  });
}

}  // namespace

std::span<const Binding> Take::bindings_of(ObjectId object) const {
  return with_key(bindings, object, &Binding::object);
}

std::span<const Binding> Take::bindings_of(ObjectId object, std::string_view property) const {
  return with_key(bindings_of(object), property, &Binding::property);
}

std::size_t component_of(std::string_view name) {
  name = name.substr(name.rfind('|') + 1);
  return name == "Y" ? 1 : name == "Z" ? 2 : 0;
}

Result<std::vector<Take>> read_takes(const Graph& graph) {
  MESHKILN_TRY(std::vector<Take> takes, read_stacks(graph));
  const bool has_stacks = !takes.empty();
  // Version 7 still lists the takes, but with nothing in them except their spans.
  std::map<std::string, Record> listed;
  for (const Record record : graph.document().root()["Takes"]) {
    if (record.name() != "Take") continue;
    listed.emplace(graph.document().decode(record.value().text), record);
    if (!has_stacks) takes.push_back(read_old_take(graph, record));
  }

  std::erase_if(takes, is_empty);
  const auto finish = [&](std::size_t i) -> Result<void> {
    Take& take = takes[i];
    std::ranges::stable_sort(take.bindings, {}, [](const Binding& binding) {
      return std::tie(binding.object.value, binding.property);
    });
    const auto entry = listed.find(take.name);
    read_span(has_stacks && entry != listed.end() ? entry->second : take.record, take);
    return take.stop > take.start ? Result<void>() : measure_span(take);
  };
  MESHKILN_CHECK(parallel_try(graph.document().executor(), takes.size(), finish));
  return takes;
}

}  // namespace meshkiln::fbx
