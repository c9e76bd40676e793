#pragma once

// The file's objects and the connections between them, the same for versions 6 and 7.

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/fbx/objects/id_index.hpp"
#include "formats/fbx/objects/properties.hpp"
#include "formats/fbx/syntax/document.hpp"
#include "meshkiln/index.hpp"

namespace meshkiln::fbx {

enum class Kind : std::uint8_t {
  other,
  model,
  geometry,
  attribute,
  material,
  texture,
  layered_texture,
  video,
  deformer,
  stack,
  layer,
  curve_node,
  curve,
  constraint,
  audio,
};

struct Object {
  Record record;
  Kind kind = Kind::other;
  /// Without its class, and not yet decoded.
  std::string_view name;
  /// Such as "Mesh", "LimbNode" or "Cluster".
  std::string_view type;
};

using ObjectId = Index<Object>;

/// The other end of a connection.
struct Link {
  ObjectId object;
  /// The property of the destination that the source feeds, if any.
  std::string_view property;
};

class Graph {
 public:
  /// `document` must outlive the graph.
  explicit Graph(const Document& document) : document_(document) {}

  /// Finds the objects and their connections. Call it once, first.
  [[nodiscard]] Result<void> read();

  [[nodiscard]] const Document& document() const { return document_; }
  [[nodiscard]] std::size_t size() const { return objects_.size(); }
  [[nodiscard]] const Object& operator[](ObjectId id) const { return objects_[id.value]; }
  /// In the file's order.
  [[nodiscard]] std::vector<ObjectId> all(Kind kind) const;
  /// The object that a number, or in version 6 a name, stands for. None if there is none.
  [[nodiscard]] ObjectId find(const Value& key) const;

  [[nodiscard]] std::string name(ObjectId id) const { return document_.decode((*this)[id].name); }
  [[nodiscard]] Properties properties(ObjectId id) const;

  /// What is connected to the object, such as a model's children, in the file's order.
  [[nodiscard]] std::span<const Link> sources(ObjectId id) const { return sources_.of(id); }
  /// What the object is connected to, such as a model's parent.
  [[nodiscard]] std::span<const Link> destinations(ObjectId id) const {
    return destinations_.of(id);
  }
  /// The sources of one kind, and of one type unless that is empty.
  [[nodiscard]] std::vector<ObjectId> sources(ObjectId id, Kind kind,
                                              std::string_view type = {}) const;
  [[nodiscard]] ObjectId first_source(ObjectId id, Kind kind) const;

 private:
  struct Connection {
    ObjectId source;
    ObjectId destination;
    std::string_view property;
  };

  /// The links of all objects, one object after another.
  struct Links {
    std::vector<std::uint32_t> starts;
    std::vector<Link> links;

    [[nodiscard]] std::span<const Link> of(ObjectId id) const {
      return std::span(links).subspan(starts[id.value], starts[id.value + 1] - starts[id.value]);
    }
  };

  struct Template {
    Kind kind;
    /// Such as "FbxCamera".
    std::string_view name;
    Properties properties;
  };

  void read_templates();
  void read_objects(const std::vector<Record>& records);
  void read_connections(const std::vector<Record>& records);
  [[nodiscard]] Links group(const std::vector<Connection>& connections, ObjectId Connection::*owner,
                            ObjectId Connection::*other) const;

  const Document& document_;
  std::vector<Object> objects_;
  std::vector<Template> templates_;
  IdIndex by_number_;
  std::map<std::string_view, ObjectId> by_name_;
  Links sources_;
  Links destinations_;
};

}  // namespace meshkiln::fbx
