#include "formats/fbx/objects/graph.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <numeric>
#include <set>
#include <utility>

#include "core/budget.hpp"
#include "core/parallel.hpp"
#include "core/try.hpp"

namespace meshkiln::fbx {
namespace {

using namespace std::string_view_literals;

/// More than any exporter writes. It keeps the search for an object's template short.
constexpr std::size_t most_templates = 64;

constexpr std::size_t records_per_task = 2048;

std::vector<Record> children_of(Record parent) {
  std::vector<Record> children;
  for (const Record child : parent) children.push_back(child);
  return children;
}

Kind kind_of(std::string_view record_name) {
  constexpr std::array<std::pair<std::string_view, Kind>, 14> kinds{{
      {"AnimationCurve", Kind::curve},
      {"AnimationCurveNode", Kind::curve_node},
      {"Model", Kind::model},
      {"Geometry", Kind::geometry},
      {"NodeAttribute", Kind::attribute},
      {"Deformer", Kind::deformer},
      {"Material", Kind::material},
      {"Texture", Kind::texture},
      {"LayeredTexture", Kind::layered_texture},
      {"Video", Kind::video},
      {"AnimationStack", Kind::stack},
      {"AnimationLayer", Kind::layer},
      {"Constraint", Kind::constraint},
      {"Audio", Kind::audio},
  }};
  for (const auto& [name, kind] : kinds) {
    if (name == record_name) return kind;
  }
  return Kind::other;
}

/// Keeps the first of each.
void remove_repeats(std::vector<ObjectId>& ids) {
  if (std::ranges::adjacent_find(ids, std::greater_equal(), &ObjectId::value) == ids.end()) return;
  std::set<ObjectId> seen;
  std::erase_if(ids, [&](ObjectId id) { return !seen.insert(id).second; });
}

/// Binary files write "name\0\1Class", and text files "Class::name".
std::string_view without_class(std::string_view label) {
  if (const std::size_t end = label.find("\0\1"sv); end != std::string_view::npos) {
    return label.substr(0, end);
  }
  const std::size_t colons = label.find("::");
  return colons == std::string_view::npos ? label : label.substr(colons + 2);
}

}  // namespace

Result<void> Graph::read() {
  const std::vector<Record> objects = children_of(document_.root()["Objects"]);
  const std::vector<Record> connections = children_of(document_.root()["Connections"]);
  // Both are numbered in 32 bits.
  MESHKILN_CHECK(check_limit("elements", std::max(objects.size(), connections.size()), INT32_MAX));
  reserve_memory(2 * objects.size() * sizeof(Object));
  reserve_memory(3 * connections.size() * sizeof(Connection));
  read_templates();
  read_objects(objects);
  read_connections(connections);
  return {};
}

void Graph::read_templates() {
  for (const Record type : document_.root()["Definitions"]) {
    const Kind kind = kind_of(type.value().text);
    for (const Record record : type) {
      if (kind == Kind::other || record.name() != "PropertyTemplate") continue;
      if (templates_.size() == most_templates) return;
      templates_.push_back({kind, record.value().text, Properties(record)});
    }
  }
}

void Graph::read_objects(const std::vector<Record>& records) {
  const Executor& executor = document_.executor();
  objects_.resize(records.size());
  std::vector<IdIndex::Item> numbers(records.size());
  parallel_ranges(executor, records.size(), records_per_task, [&](std::size_t i, std::size_t end) {
    for (; i < end; ++i) {
      Values values = records[i].values();
      Value label = values.next();
      numbers[i] = {label.integer, static_cast<std::uint32_t>(i)};
      if (label.kind == Value::Kind::number) label = values.next();
      objects_[i] = {.record = records[i],
                     .kind = kind_of(records[i].name()),
                     .name = without_class(label.text),
                     .type = values.next().text};
    }
  });
  // An object without a number goes by its name. Zero is the scene's root, which is no object.
  for (const IdIndex::Item& item : numbers) {
    if (item.id != 0) continue;
    const std::string_view label = records[item.position].value().text;
    if (!label.empty()) by_name_.emplace(label, item.position);
  }
  std::erase_if(numbers, [](const IdIndex::Item& item) { return item.id == 0; });
  by_number_ = IdIndex(numbers);
}

void Graph::read_connections(const std::vector<Record>& records) {
  const Executor& executor = document_.executor();
  std::vector<Connection> connections(records.size());
  parallel_ranges(executor, records.size(), records_per_task, [&](std::size_t i, std::size_t end) {
    for (; i < end; ++i) {
      // "OO" joins two objects, and in "OP" one feeds a property. "PO" and "PP" start at one.
      Values values = records[i].values();
      if (!values.next().text.starts_with('O')) continue;
      connections[i] = {find(values.next()), find(values.next()), values.next().text};
    }
  });
  std::erase_if(connections, [](const Connection& c) { return !c.source || !c.destination; });
  sources_ = group(connections, &Connection::destination, &Connection::source);
  destinations_ = group(connections, &Connection::source, &Connection::destination);
}

Graph::Links Graph::group(const std::vector<Connection>& connections, ObjectId Connection::*owner,
                          ObjectId Connection::*other) const {
  Links grouped{std::vector<std::uint32_t>(objects_.size() + 2),
                std::vector<Link>(connections.size())};
  for (const Connection& connection : connections) ++grouped.starts[(connection.*owner).value + 2];
  std::partial_sum(grouped.starts.begin(), grouped.starts.end(), grouped.starts.begin());
  for (const Connection& connection : connections) {
    grouped.links[grouped.starts[(connection.*owner).value + 1]++] = {connection.*other,
                                                                      connection.property};
  }
  return grouped;
}

ObjectId Graph::find(const Value& key) const {
  if (key.kind == Value::Kind::number) return ObjectId(by_number_.find(key.integer));
  const auto found = by_name_.find(key.text);
  return found != by_name_.end() ? found->second : ObjectId();
}

std::vector<ObjectId> Graph::all(Kind kind) const {
  std::vector<ObjectId> found;
  for (std::size_t i = 0; i < objects_.size(); ++i) {
    if (objects_[i].kind == kind) found.emplace_back(i);
  }
  return found;
}

Properties Graph::properties(ObjectId id) const {
  const Object& object = (*this)[id];
  // Cameras, lights and bones are all attributes, and must not take each other's template.
  const auto found = std::ranges::find_if(templates_, [&](const Template& candidate) {
    return candidate.kind == object.kind &&
           (object.kind != Kind::attribute || candidate.name.ends_with(object.type));
  });
  return Properties(object.record, found == templates_.end() ? nullptr : &found->properties);
}

std::vector<ObjectId> Graph::sources(ObjectId id, Kind kind, std::string_view type) const {
  std::vector<ObjectId> found;
  for (const Link& link : sources(id)) {
    const Object& object = (*this)[link.object];
    if (object.kind == kind && (type.empty() || object.type == type)) found.push_back(link.object);
  }
  // Polygons count materials and textures by connection. Anything else would take effect twice,
  // and repeats at several levels would multiply.
  if (kind != Kind::material && kind != Kind::texture) remove_repeats(found);
  return found;
}

ObjectId Graph::first_source(ObjectId id, Kind kind) const {
  for (const Link& link : sources(id)) {
    if ((*this)[link.object].kind == kind) return link.object;
  }
  return {};
}

}  // namespace meshkiln::fbx
