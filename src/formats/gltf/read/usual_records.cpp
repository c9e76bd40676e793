#include "formats/gltf/read/usual_records.hpp"

#include <cstring>

#include "core/hints.hpp"
#include "formats/gltf/read/json_scan.hpp"
#include "formats/gltf/schema.hpp"

namespace meshkiln::gltf::read {
namespace {

/// Each function moves past what it names and returns true, or returns false.
class RecordCursor {
 public:
  explicit RecordCursor(std::string_view text)
      : at_(text.data()), end_(text.data() + text.size()) {}

  [[nodiscard]] const char* place() const { return at_; }

  /// Calls `member()` at each key.
  template <class Member>
  bool object(const Member& member) {
    if (!has_room() || *at_ != '{') return false;
    do {
      ++at_;
      if (!to_token() || !member() || !to_token()) return false;
    } while (*at_ == ',');
    return *at_++ == '}';
  }

  bool take(std::string_view text) {
    if (std::memcmp(at_, text.data(), text.size()) != 0) return false;
    at_ += text.size();
    return true;
  }

  /// With its quotes and its colon, and a space if one follows.
  bool key(std::string_view text) {
    if (!take(text)) return false;
    if (*at_ == ' ') ++at_;
    return true;
  }

  /// Up to eight digits. What follows is for `object` to check.
  template <class Number>
  bool integer(Number& value) {
    const Digits digits = quick_digits(at_);
    value = digits.value;
    at_ += digits.count;
    return digits.count != 0;
  }

  bool plain_string(std::string_view& text) {
    if (*at_ != '"') return false;
    const char* const last = skip_plain_characters(at_ + 1, end_);
    if (last == end_ || *last != '"') return false;
    text = {at_ + 1, last};
    at_ = last + 1;
    return true;
  }

  /// An array that holds no string, object or array.
  bool numbers() {
    if (*at_++ != '[') return false;
    while ((at_ = skip_numbers(at_, end_)) != end_ && (*at_ | 0x20) == 'e') ++at_;
    return at_ != end_ && *at_++ == ']';
  }

 private:
  bool to_token() {
    if (has_room() && *at_ == '\n') ++at_;
    at_ = skip_space(at_, end_);
    return has_room();
  }

  /// For the longest key, and a number or word after it.
  [[nodiscard]] bool has_room() const { return end_ - at_ >= 48; }

  const char* at_;
  const char* end_;
};

template <class Record, class Member>
bool read_members(JsonReader& in, Record& target, const Member& member) {
  RecordCursor text(in.rest());
  Record record;
  if (!text.object([&] { return member(text, record); })) return false;
  in.read_to(text.place());
  target = record;
  return true;
}

bool view_member(RecordCursor& text, ViewRecord& view) {
  std::uint32_t ignored = 0;
  if (text.key(R"("buffer":)")) return text.integer(view.range.buffer);
  if (text.key(R"("byteLength":)")) return text.integer(view.range.length);
  if (text.key(R"("byteOffset":)")) return text.integer(view.range.offset);
  if (text.key(R"("byteStride":)")) return text.integer(view.stride);
  return text.key(R"("target":)") && text.integer(ignored);
}

bool accessor_type(RecordCursor& text, AccessorRecord& accessor) {
  accessor.format.components = text.take(R"("VEC3")")     ? 3
                               : text.take(R"("VEC4")")   ? 4
                               : text.take(R"("VEC2")")   ? 2
                               : text.take(R"("SCALAR")") ? 1
                                                          : 0;
  return accessor.format.components != 0;
}

bool accessor_member(RecordCursor& text, AccessorRecord& accessor, bool& has_component_type) {
  if (text.key(R"("bufferView":)")) return text.integer(accessor.view);
  if (text.key(R"("count":)")) return text.integer(accessor.count);
  if (text.key(R"("type":)")) return accessor_type(text, accessor);
  if (text.key(R"("byteOffset":)")) return text.integer(accessor.offset);
  if (text.key(R"("min":)") || text.key(R"("max":)")) return text.numbers();
  std::uint32_t number = 0;
  if (!text.key(R"("componentType":)") || !text.integer(number)) return false;
  const std::optional<ComponentType> type = from_gltf(component_types, number);
  accessor.format.type = type.value_or(ComponentType::f32);
  return has_component_type = type.has_value();
}

bool sampler_member(RecordCursor& text, ClipRecord::Sampler& sampler) {
  if (text.key(R"("input":)")) return text.integer(sampler.input);
  if (text.key(R"("output":)")) return text.integer(sampler.output);
  if (!text.key(R"("interpolation":)")) return false;
  const bool steps = text.take(R"("STEP")");
  sampler.interpolation = steps ? Interpolation::step : Interpolation::linear;
  return steps || text.take(R"("LINEAR")");
}

bool channel_member(RecordCursor& text, ClipRecord::Channel& channel) {
  if (text.key(R"("sampler":)")) return text.integer(channel.sampler);
  return text.key(R"("target":)") && text.object([&] {
    if (text.key(R"("node":)")) return text.integer(channel.node.value);
    return text.key(R"("path":)") && text.plain_string(channel.path);
  });
}

}  // namespace

MESHKILN_FLATTEN bool read_usual(JsonReader& in, ViewRecord& view) {
  return read_members(in, view, [](auto& text, auto& record) { return view_member(text, record); });
}

MESHKILN_FLATTEN bool read_usual(JsonReader& in, AccessorRecord& accessor) {
  bool has_component_type = false;
  const auto member = [&](RecordCursor& text, AccessorRecord& record) {
    return accessor_member(text, record, has_component_type);
  };
  if (!read_members(in, accessor, member)) return false;
  if (!has_component_type) accessor.format = {.type = ComponentType::f32, .components = 0};
  return true;
}

MESHKILN_FLATTEN bool read_usual(JsonReader& in, ClipRecord::Sampler& sampler) {
  return read_members(in, sampler,
                      [](auto& text, auto& record) { return sampler_member(text, record); });
}

MESHKILN_FLATTEN bool read_usual(JsonReader& in, ClipRecord::Channel& channel) {
  return read_members(in, channel,
                      [](auto& text, auto& record) { return channel_member(text, record); });
}

}  // namespace meshkiln::gltf::read
