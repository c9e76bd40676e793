#include "formats/usd/schemas/properties.hpp"

#include <algorithm>
#include <set>

#include "core/json_writer.hpp"

namespace meshkiln::usd {
namespace {

/// An object whose keys are each written once.
class ExtrasWriter {
 public:
  ExtrasWriter(Import& import, std::size_t depth) : import_(import), depth_(depth) {}

  void add(const std::string& key, const Layer& layer, Rep value) {
    const std::string json = json_of(layer, value);
    if (json.empty() || !keys_.insert(key).second) return;
    reserve_memory(key.size() + json.size());
    if (keys_.size() == 1) out_.begin_object();
    out_.key(key).raw(json);
  }

  void add_entries(const Layer& layer, Rep dictionary) {
    // Entries of a binary file can lead back to their own dictionary.
    or_stop(check_limit("nesting", depth_, import_.options.limits.nesting));
    for (const Field& each : layer.entries(dictionary)) {
      count_derived(64);
      add(import_.label(each.name), layer, each.value);
    }
  }

  std::string take() { return keys_.empty() ? std::string() : out_.end_object().take(); }

 private:
  static void write_number(JsonWriter& out, Type scalar, double number) {
    if (scalar == Type::boolean) {
      out.value(number != 0);
    } else if (scalar == Type::float32 || scalar == Type::half) {
      out.value(static_cast<float>(number));
    } else {
      out.value(number);
    }
  }

  static std::string json_of_numbers(const Layer& layer, Rep value) {
    const auto [scalar, width] = numeric_of(value.type());
    const std::vector<double> numbers = layer.doubles(value);
    JsonWriter out;
    if (value.is_array()) out.begin_array();
    for (std::size_t i = 0; i + width <= numbers.size() && (i == 0 || value.is_array());
         i += width) {
      if (width > 1) out.begin_array();
      for (std::size_t k = 0; k < width; ++k) write_number(out, scalar, numbers[i + k]);
      if (width > 1) out.end_array();
    }
    if (value.is_array()) out.end_array();
    return out.take();
  }

  std::string json_of(const Layer& layer, Rep value) {
    if (value.type() == Type::dictionary) {
      ExtrasWriter inner(import_, depth_ + 1);
      inner.add_entries(layer, value);
      return inner.take();
    }
    if (value.width() != 0) return json_of_numbers(layer, value);
    std::vector<std::string> words;
    for (const Token word : layer.words(value)) words.push_back(import_.label(word));
    if (words.empty()) return {};
    return value.is_array() ? JsonWriter().value(words).take()
                            : JsonWriter().value(words[0]).take();
  }

  Import& import_;
  std::size_t depth_;
  JsonWriter out_;
  std::set<std::string> keys_;
};

/// Old exporters call these custom too.
bool may_be_custom(std::string_view name) {
  static constexpr auto read_elsewhere =
      std::to_array<std::string_view>({"xformOp", "primvars:", "inputs:", "outputs:", "skel:"});
  return std::ranges::none_of(read_elsewhere,
                              [&](std::string_view start) { return name.starts_with(start); });
}

}  // namespace

std::string extras_of(Import& import, const Prim& prim) {
  constexpr std::string_view user_prefix = "userProperties:";
  if (!import.has(prim, Trait::custom) && !metadata_of(prim, "customData"_t)) return {};
  ExtrasWriter out(import, 0);
  for (const Token name : properties_of(prim, may_be_custom)) {
    const bool is_users = import.text(name).starts_with(user_prefix);
    const auto declares = [&](const Opinion& opinion) {
      const Spec* spec = opinion.layer().find_property(*opinion.spec, name);
      return spec != nullptr && spec->is_custom;
    };
    if (!is_users && std::ranges::none_of(prim.opinions, declares)) continue;
    if (const Value value = import.value(prim, name))
      out.add(import.label(name).substr(is_users ? user_prefix.size() : 0), value.layer(),
              value.rep);
  }
  for (const Opinion& opinion : prim.opinions)
    out.add_entries(opinion.layer(), opinion.layer().field(*opinion.spec, "customData"_t));
  return out.take();
}

SourceInfo describe_source(Import& import) {
  const Layer& layer = import.files.root();
  const Rep data = layer.field(layer.root(), "customLayerData"_t);
  SourceInfo source{.version = layer.version(), .states_space = true};
  // Blender signs here, and Apple's tools in the layer's data.
  const std::string notes = import.label(layer.word(layer.field(layer.root(), "documentation"_t)));
  if (notes.starts_with("Blender")) source.generator = notes.substr(0, notes.find('\n'));
  for (const Field& each : layer.entries(data)) {
    if (import.text(each.name) == "creator")
      source.generator = import.label(layer.word(each.value));
    if (import.text(each.name) == "copyright")
      source.copyright = import.label(layer.word(each.value));
  }
  ExtrasWriter out(import, 0);
  out.add_entries(layer, data);
  source.metadata.extras = out.take();
  return source;
}

}  // namespace meshkiln::usd
