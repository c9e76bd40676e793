#pragma once

// The first stage: one pass over the JSON fills a scene and a document.

#include <string_view>
#include <vector>

#include "core/budget.hpp"
#include "core/warnings.hpp"
#include "formats/gltf/read/document.hpp"
#include "formats/gltf/read/json_reader.hpp"
#include "formats/gltf/schema.hpp"
#include "meshkiln/format.hpp"

namespace meshkiln::gltf::read {

/// The share of a load's progress that the JSON stands for.
inline constexpr float parsing_share = 0.6f;

/// Fails if the text is not glTF 2.0, or requires an extension that is not supported.
[[nodiscard]] Result<void> parse(const JsonText& text, ReadContext& context, Scene& scene,
                                 Document& document);

/// A JSON reader that knows what all glTF objects have in common.
class Parser : public JsonReader {
 public:
  Parser(const JsonText& text, ReadContext& read_context, Scene& target, Document& records);

  ReadContext& context;
  Scene& scene;
  Document& document;
  /// Its own, because several parsers may run at once.
  Warnings warnings;
  /// Empty for a small text. See long_lists.hpp.
  Outline outline;
  /// Those of the mesh that is being read, which then gets copies of the right size.
  std::vector<Primitive> primitives;
  std::vector<PrimitiveRecord> primitive_records;

  /// Reads a glTF object. `member(key)` reads its own members, and `extension(name)` reads an
  /// extension or returns false. Extras and other extensions go into `metadata`, or are dropped
  /// with a warning if that is null.
  template <class Member, class Extension>
  void object(Metadata* metadata, const Member& member, const Extension& extension) {
    members([&](std::string_view key) {
      if (key == "extensions") {
        members([&](std::string_view name) {
          if (!extension(name)) keep_extension(name, metadata);
        });
      } else if (key == "extras") {
        keep_extras(metadata);
      } else {
        member(key);
      }
    });
  }

  template <class Member>
  void object(Metadata* metadata, const Member& member) {
    object(metadata, member, [](std::string_view) { return false; });
  }

  /// Reads an object of which only the member `key` matters.
  template <class Read>
  void only(std::string_view key, const Read& read) {
    object(nullptr, [&](std::string_view found) {
      if (found == key) read();
    });
  }

  /// Appends an item for each element, and has `read(parser, item)` fill it.
  template <class T, class Read>
  void list(std::vector<T>& items, const Read& read) {
    elements([&] {
      read(*this, items.emplace_back());
      tick(sizeof(T));
    });
  }

  /// An index that may be left out. Some exporters write -1 instead.
  [[nodiscard]] std::uint32_t optional_index();

  template <class T>
  void reference(Index<T>& target) {
    target.value = optional_index();
  }

  /// A number or word from `terms`. An unknown one leaves `value` as it is, with a warning.
  template <class Ours, class Theirs, std::size_t N>
  void term(const Terms<Ours, Theirs, N>& terms, Ours& value) {
    std::optional<Ours> found;
    if constexpr (std::is_same_v<Theirs, std::string_view>) {
      found = from_gltf(terms, string());
    } else {
      found = from_gltf(terms, integer());
    }
    if (found) {
      value = *found;
    } else {
      repaired("a value that glTF does not define was replaced by the default");
    }
  }

  using JsonReader::numbers;
  void numbers(Vec2& v) { numbers({&v.x, 2}); }
  void numbers(Vec3& v) { numbers({&v.x, 3}); }
  void numbers(Quat& q) { numbers({&q.x, 4}); }
  void numbers(std::vector<float>& values);
  /// Three or four numbers, whichever `out` holds.
  void color(std::span<float> out);

  /// An object that maps attribute names to indices.
  [[nodiscard]] NamedIndices attributes();
  /// A data URI as it is written, or any other with its escapes resolved.
  [[nodiscard]] std::string_view uri();

  /// Warns with `value_repaired`, at the current value.
  void repaired(std::string message);
  /// Counts the memory of an object, and polls now and then.
  void tick(std::size_t bytes) {
    poller_.took(bytes);
    if (poller_.is_due(position())) poll();
  }
  /// Returns whether the text is sound so far.
  bool poll();

 private:
  void keep_extras(Metadata* metadata);
  void keep_extension(std::string_view name, Metadata* metadata);

  std::vector<NamedIndex> attributes_;
  Poller poller_;
};

// Each reads one element of the array that it is named after.
void parse_buffer(Parser& in, BufferRecord& buffer);
void parse_view(Parser& in, ViewRecord& view);
void parse_accessor(Parser& in, AccessorRecord& accessor);
void parse_mesh(Parser& in, Mesh& mesh);
void parse_skin(Parser& in, Skin& skin);
void parse_clip(Parser& in, Clip& clip);
void parse_node(Parser& in, Node& node);
void parse_root_list(Parser& in, RootList& roots);
void parse_camera(Parser& in, Camera& camera);
void parse_light(Parser& in, Light& light);
void parse_material(Parser& in, Material& material);
void parse_texture(Parser& in, Texture& texture);
void parse_sampler(Parser& in, Sampler& sampler);
void parse_image(Parser& in, Image& image);

}  // namespace meshkiln::gltf::read
