// Meshes, skins and animations: the objects that take their data from accessors.

#include <iterator>

#include "core/json_writer.hpp"
#include "formats/gltf/read/parser.hpp"
#include "formats/gltf/read/usual_records.hpp"

namespace meshkiln::gltf::read {
namespace {

void parse_variant_mapping(Parser& in, Primitive& primitive) {
  const std::size_t first = primitive.variants.size();
  MaterialIndex material;
  in.object(nullptr, [&](std::string_view key) {
    if (key == "material") in.reference(material);
    if (key == "variants") {
      in.elements([&] { primitive.variants.push_back({.variant = VariantIndex(in.index())}); });
    }
  });
  for (VariantMaterial& use : std::span(primitive.variants).subspan(first)) use.material = material;
}

DracoRecord parse_draco(Parser& in) {
  DracoRecord draco;
  in.object(nullptr, [&](std::string_view key) {
    if (key == "bufferView") draco.view = in.index();
    if (key == "attributes") draco.attributes = in.attributes();
  });
  return draco;
}

std::span<const NamedIndices> parse_targets(Parser& in) {
  std::vector<NamedIndices> targets;
  in.list(targets, [](Parser& same, NamedIndices& target) { target = same.attributes(); });
  return in.document.store.keep(targets);
}

void parse_primitive(Parser& in, Primitive& primitive) {
  PrimitiveRecord& record = in.primitive_records.emplace_back();
  const bool materials = in.context.options().materials;
  const auto member = [&](std::string_view key) {
    if (key == "attributes") record.attributes = in.attributes();
    if (key == "indices") record.indices = in.optional_index();
    if (key == "material" && materials) in.reference(primitive.material);
    if (key == "mode") record.mode = in.index();
    if (key == "targets") record.targets = parse_targets(in);
  };
  const auto mappings = [&] { in.elements([&] { parse_variant_mapping(in, primitive); }); };
  in.object(&primitive.metadata, member, [&](std::string_view name) {
    if (name == extension::draco) {
      const DracoRecord draco = parse_draco(in);
      if (draco.view != absent) record.draco = in.document.store.keep_one(draco);
    }
    if (name == extension::variants && materials) in.only("mappings", mappings);
    return name == extension::draco || name == extension::variants;
  });
}

/// glTF has no place for the names of morphs, so exporters agree on `extras.targetNames`.
/// Moves them from `extras` to the morphs that have no name yet.
void take_morph_names(std::string& extras, Mesh& mesh, std::uint64_t nesting) {
  if (!extras.starts_with('{') || extras.find("\"targetNames\":[") == std::string::npos) return;
  const JsonText text{.file = to_bytes(extras), .size = extras.size()};
  Store store;
  JsonReader in(text, store, nesting);
  std::vector<std::string_view> names;
  JsonWriter rest;
  rest.begin_object();
  in.every_member([&](std::string_view key) {
    if (key == "targetNames") {
      in.elements([&] { names.push_back(in.string()); });
    } else {
      rest.key(key).raw(in.copy());
    }
  });
  if (in.failed()) return;
  extras = rest.end_object().take();
  if (extras == "{}") extras.clear();
  for (std::size_t i = 0; i < std::min(names.size(), mesh.morphs.size()); ++i) {
    if (mesh.morphs[i].name.empty()) mesh.morphs[i].name = names[i];
  }
}

void set_morphs(Parser& in, Mesh& mesh, const std::vector<float>& weights) {
  std::size_t count = 0;
  for (const PrimitiveRecord& record : in.primitive_records) {
    count = std::max(count, record.targets.size());
  }
  if (!weights.empty() && weights.size() != count) {
    in.repaired("a mesh has more or fewer weights than morph targets; missing ones are 0");
  }
  if (count == 0) return;
  mesh.morphs.resize(count);
  for (std::size_t i = 0; i < std::min(count, weights.size()); ++i) {
    mesh.morphs[i].weight = weights[i];
  }
  const std::uint64_t nesting = in.context.options().limits.nesting;
  take_morph_names(mesh.metadata.extras, mesh, nesting);
  for (Primitive& primitive : mesh.primitives) {
    take_morph_names(primitive.metadata.extras, mesh, nesting);
  }
}

void note_links(Parser& in, const Mesh& mesh) {
  Links& links = in.document.mesh_links;
  bool has_others = static_cast<bool>(mesh.metadata.xmp);
  for (const Primitive& primitive : mesh.primitives) {
    links.add_usual(primitive.material);
    has_others = has_others || primitive.metadata.xmp || !primitive.variants.empty();
  }
  if (has_others)
    links.others.push_back(static_cast<std::uint32_t>(&mesh - in.scene.meshes.data()));
}

/// Anything else is `absent`, which costs only the channel.
std::uint32_t index_in_clip(Parser& in) {
  return static_cast<std::uint32_t>(std::min<std::uint64_t>(in.integer_or(absent), absent));
}

void parse_clip_sampler(Parser& in, ClipRecord::Sampler& sampler) {
  if (read_usual(in, sampler)) return;
  in.object(nullptr, [&](std::string_view key) {
    if (key == "input") sampler.input = index_in_clip(in);
    if (key == "output") sampler.output = index_in_clip(in);
    if (key == "interpolation") in.term(interpolations, sampler.interpolation);
  });
}

void parse_channel_target(Parser& in, ClipRecord::Channel& channel) {
  const auto member = [&](std::string_view key) {
    if (key == "node") in.reference(channel.node);
    if (key == "path") channel.path = in.string();
  };
  in.object(nullptr, member, [&](std::string_view name) {
    if (name != extension::animation_pointer) return false;
    in.only("pointer", [&] { channel.pointer = in.string(); });
    return true;
  });
}

void parse_channel(Parser& in, ClipRecord::Channel& channel) {
  if (read_usual(in, channel)) return;
  in.object(nullptr, [&](std::string_view key) {
    if (key == "sampler") channel.sampler = index_in_clip(in);
    if (key == "target") parse_channel_target(in, channel);
  });
}

}  // namespace

void parse_mesh(Parser& in, Mesh& mesh) {
  std::vector<float> weights;
  const auto member = [&](std::string_view key) {
    if (key == "name") mesh.name = in.string();
    if (key == "primitives") in.list(in.primitives, parse_primitive);
    if (key == "weights") in.numbers(weights);
  };
  in.primitives.clear();
  in.primitive_records.clear();
  in.object(&mesh.metadata, member);
  mesh.primitives.assign(std::move_iterator(in.primitives.begin()),
                         std::move_iterator(in.primitives.end()));
  in.document.meshes.push_back(in.document.store.keep(in.primitive_records));
  set_morphs(in, mesh, weights);
  note_links(in, mesh);
}

void parse_skin(Parser& in, Skin& skin) {
  std::uint32_t& inverse_bind = in.document.inverse_bind.emplace_back(absent);
  in.object(&skin.metadata, [&](std::string_view key) {
    if (key == "name") skin.name = in.string();
    if (key == "joints") in.elements([&] { skin.joints.emplace_back(in.index()); });
    if (key == "skeleton") in.reference(skin.skeleton);
    if (key == "inverseBindMatrices") inverse_bind = in.optional_index();
  });
}

void parse_clip(Parser& in, Clip& clip) {
  ClipRecord& record = in.document.clips.emplace_back();
  in.object(&clip.metadata, [&](std::string_view key) {
    if (key == "name") clip.name = in.string();
    if (key == "samplers") in.list(record.samplers, parse_clip_sampler);
    if (key == "channels") in.list(record.channels, parse_channel);
  });
}

}  // namespace meshkiln::gltf::read
