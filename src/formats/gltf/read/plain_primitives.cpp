#include <algorithm>
#include <atomic>
#include <tuple>

#include "core/parallel.hpp"
#include "formats/gltf/read/primitive.hpp"
#include "formats/gltf/read/topology.hpp"

namespace meshkiln::gltf::read {
namespace {

/// Whether nothing but finiteness is asked of such values.
bool needs_no_other_check(Semantic semantic, StreamFormat format) {
  switch (semantic) {
    case Semantic::position:
    case Semantic::normal:
    case Semantic::uv:
      return true;
    case Semantic::tangent:
      return format.components == 4;
    case Semantic::color:
      return format.type == ComponentType::u8 || format.type == ComponentType::u16;
    default:
      return false;
  }
}

class PlainReader {
 public:
  explicit PlainReader(const Assembly& file) : file_(file) {}

  bool read(const PrimitiveRecord& record, Primitive& primitive) {
    if (record.draco != nullptr || record.mode > static_cast<std::uint32_t>(Mode::triangle_fan) ||
        !find_attributes(record.attributes)) {
      return false;
    }
    const auto mode = static_cast<Mode>(record.mode);
    const bool has_normals = parts_.size() > 1 && parts_[1].semantic == Semantic::normal;
    if (!has_normals && topology_of(mode) == Topology::triangles &&
        file_.context.options().fill_normals) {
      return false;
    }
    const Scanned indices = file_.accessors.scanned(record.indices, index_shape);
    if (indices.whole == nullptr || indices.elements.count == 0 ||
        indices.largest >= parts_[0].values.elements.count || !is_ready(mode, indices.elements)) {
      return false;
    }

    primitive.topology = topology_of(mode);
    share(indices, primitive.index_stream);
    primitive.attributes.assign(parts_.size(), blank_);
    for (std::size_t i = 0; i < parts_.size(); ++i) {
      Attribute& attribute = primitive.attributes[i];
      attribute.semantic = parts_[i].semantic;
      attribute.set = parts_[i].set;
      share(parts_[i].values, attribute.stream);
    }
    return true;
  }

 private:
  using Scanned = Accessors::Scanned;

  struct Part {
    Semantic semantic = Semantic::position;
    std::uint32_t set = 0;
    Scanned values{};

    [[nodiscard]] auto key() const { return std::tuple(semantic, set); }
  };

  /// Leaves them in `parts_`, in order, if all are plain.
  bool find_attributes(NamedIndices attributes) {
    parts_.clear();
    for (const NamedIndex& named : attributes) {
      const Scanned values = file_.accessors.scanned(named.index, shape_of(named.semantic));
      const StreamFormat format = values.elements.format;
      if (values.whole == nullptr || !are_finite(format, values.largest) ||
          !needs_no_other_check(named.semantic, format) ||
          (!parts_.empty() && values.elements.count != parts_[0].values.elements.count)) {
        return false;
      }
      parts_.push_back({named.semantic, named.set, values});
    }
    if (!std::ranges::is_sorted(parts_, {}, &Part::key)) std::ranges::sort(parts_, {}, &Part::key);
    return !parts_.empty() && parts_[0].semantic == Semantic::position &&
           std::ranges::adjacent_find(parts_, {}, &Part::key) == parts_.end();
  }

  /// The streams of one task hold the buffer through a counter of their own, because threads that
  /// all count on the buffer's would take turns at its cache line.
  void share(const Scanned& values, Stream& stream) {
    if (values.whole != held_) {
      held_ = values.whole;
      holder_ = std::make_shared<const Bytes>(*held_);
    }
    stream = stream_of(values.elements, {holder_, held_->owner().get()});
  }

  const Assembly& file_;
  Attribute blank_;
  std::vector<Part> parts_;
  const Bytes* held_ = nullptr;
  std::shared_ptr<const Bytes> holder_;
};

}  // namespace

bool read_plain_primitives(const Assembly& file) {
  struct Position {
    std::size_t mesh = 0;
    std::size_t primitive = 0;
  };
  constexpr std::size_t primitives_per_task = 1024;
  const auto& meshes = file.document.meshes;
  std::vector<Position> starts;
  for (std::size_t m = 0, next = 0; m < meshes.size(); next -= meshes[m++].size()) {
    for (; next < meshes[m].size(); next += primitives_per_task) starts.push_back({m, next});
  }

  std::atomic<bool> all_plain = true;
  parallel_for(file.context.executor(), starts.size(), [&](std::size_t task) {
    PlainReader reader(file);
    auto [m, p] = starts[task];
    for (std::size_t left = primitives_per_task; left != 0 && m < meshes.size(); ++m, p = 0) {
      Mesh& mesh = file.scene.meshes[m];
      for (; left != 0 && p < meshes[m].size(); ++p, --left) {
        const bool is_plain = mesh.morphs.empty() && reader.read(meshes[m][p], mesh.primitives[p]);
        if (!is_plain && all_plain) all_plain = false;
      }
    }
  });
  return all_plain;
}

}  // namespace meshkiln::gltf::read
