#include "formats/gltf/read/parser.hpp"

#include <fmt/core.h>

#include "formats/gltf/read/data_uri.hpp"
#include "meshkiln/details.hpp"

namespace meshkiln::gltf::read {

Parser::Parser(const JsonText& text, ReadContext& read_context, Scene& target, Document& records)
    : JsonReader(text, records.store, read_context.options().limits.nesting),
      context(read_context),
      scene(target),
      document(records),
      poller_(8 << 10, text.size, 0, parsing_share) {}

std::uint32_t Parser::optional_index() {
  if (peek() != '-' || number() != -1) return index();
  repaired("an index of -1 was read as none");
  return absent;
}

void Parser::numbers(std::vector<float>& values) {
  values.clear();
  elements([&] { values.push_back(number()); });
}

void Parser::color(std::span<float> out) {
  std::vector<float> values;
  numbers(values);
  if (values.size() != 3 && values.size() != 4) {
    stop(diagnose(Code::invalid_value,
                  fmt::format("a colour has {} numbers instead of {}", values.size(), out.size()),
                  where()));
    return;
  }
  if (values.size() != out.size()) {
    repaired(out.size() == 4 ? "a colour without alpha was read as opaque"
                             : "the fourth number of a colour without alpha was ignored");
  }
  std::copy_n(values.begin(), std::min(values.size(), out.size()), out.begin());
}

NamedIndices Parser::attributes() {
  attributes_.clear();
  members([&](std::string_view name) {
    // A colour set that is declared must never pass for absent.
    const std::uint32_t found = name.starts_with("COLOR_") ? index() : optional_index();
    if (found == absent) return;
    const Attribute meaning = attribute_named(name);
    attributes_.push_back({name, found, meaning.set, meaning.semantic});
    tick(sizeof(Attribute));
  });
  return document.store.keep(attributes_);
}

std::string_view Parser::uri() {
  const std::string_view escaped = escaped_string(outline.stretches);
  return is_data_uri(escaped) ? escaped : string();
}

void Parser::repaired(std::string message) {
  warnings.add(diagnose(Code::value_repaired, std::move(message), where()));
}

bool Parser::poll() {
  if (!failed()) poller_.poll(position());
  return !failed();
}

void Parser::keep_extras(Metadata* metadata) {
  std::string json = copy();
  if (json.empty()) {
    warnings.add(diagnose(FeatureDropped{"extras that are not valid JSON"}, where()));
  } else if (metadata != nullptr) {
    metadata->extras = std::move(json);
  } else if (json != "{}") {
    warnings.add(
        diagnose(FeatureDropped{"extras on an object that the scene does not keep"}, where()));
  }
}

void Parser::keep_extension(std::string_view name, Metadata* metadata) {
  if (metadata != nullptr && name == extension::xmp) {
    only("packet", [&] { reference(metadata->xmp); });
    return;
  }
  std::string json = metadata != nullptr ? copy() : std::string();
  if (json.empty()) {
    warnings.add(diagnose(FeatureDropped{fmt::format("the extension {}", name)}, where()));
  } else {
    metadata->extensions.push_back({std::string(name), std::move(json)});
    document.has_unknown_extensions = true;
    tick(sizeof(UnknownExtension));
  }
}

}  // namespace meshkiln::gltf::read
