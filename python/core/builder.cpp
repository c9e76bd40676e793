// A scene from arrays, which are copied. The library's `validate` judges the result.

#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>

#include <bit>

#include "parts.hpp"

namespace meshkiln::python {
namespace {

using namespace nb::literals;

template <class Scalar>
using Rows = nb::ndarray<const Scalar, nb::ndim<2>, nb::c_contig, nb::device::cpu>;

void add_attribute(Primitive& primitive, Semantic semantic,
                   const std::optional<Rows<float>>& rows) {
  if (!rows) return;
  const StreamFormat format{ComponentType::f32, static_cast<std::uint8_t>(rows->shape(1))};
  const Bytes bytes = copy_bytes(std::as_bytes(std::span(rows->data(), rows->size())));
  primitive.set({.semantic = semantic, .stream = {bytes, format, rows->shape(0), format.size()}});
}

class Builder {
 public:
  explicit Builder(std::string name) : scene_{.name = std::move(name)} {
    scene_.default_roots = scene_.add(RootList{});
  }

  std::uint32_t add_mesh(std::string name, const Rows<std::uint32_t>& indices,
                         const Rows<float>& positions, const std::optional<Rows<float>>& normals,
                         const std::optional<Rows<float>>& uvs,
                         const std::optional<Rows<float>>& colors,
                         const std::optional<std::string>& material) {
    Primitive primitive{
        .topology = static_cast<Topology>(indices.shape(1)),
        .index_stream = Stream::of(std::vector(indices.data(), indices.data() + indices.size())),
        .material = material ? material_named(*material) : MaterialIndex()};
    add_attribute(primitive, Semantic::position, positions);
    add_attribute(primitive, Semantic::normal, normals);
    add_attribute(primitive, Semantic::uv, uvs);
    add_attribute(primitive, Semantic::color, colors);
    return scene_.add(Mesh{.name = std::move(name), .primitives = {std::move(primitive)}}).value;
  }

  std::uint32_t add_node(std::string name, std::optional<int> mesh, std::optional<int> parent,
                         const std::array<float, 10>& transform) {
    const auto above = existing<Node>(parent, "parent");
    const NodeIndex node = scene_.add(Node{.name = std::move(name),
                                           .transform = std::bit_cast<Transform>(transform),
                                           .mesh = existing<Mesh>(mesh, "mesh")});
    (above ? scene_[above].children : scene_[scene_.default_roots].nodes).push_back(node);
    return node.value;
  }

  [[nodiscard]] SceneObject build() const {
    take(validate(scene_));
    return {scene_, {}};
  }

 private:
  template <class T>
  Index<T> existing(std::optional<int> index, const char* name) const {
    if (!index) return {};
    if (static_cast<std::size_t>(*index) >= (scene_.*Scene::list_of<T>()).size())
      refuse(name, std::to_string(*index), "a number that this builder has returned");
    return Index<T>(*index);
  }

  MaterialIndex material_named(const std::string& name) {
    MaterialIndex& index = materials_[name];
    if (!index) index = scene_.add(Material{.name = name, .metallic = 0});
    return index;
  }

  Scene scene_;
  std::map<std::string, MaterialIndex> materials_;
};

}  // namespace

void bind_builder(nb::module_& module) {
  nb::class_<Builder>(module, "Builder")
      .def(nb::init<std::string>(), "name"_a)
      .def("add_mesh", &Builder::add_mesh, "name"_a, "indices"_a, "positions"_a, "normals"_a.none(),
           "uvs"_a.none(), "colors"_a.none(), "material"_a.none())
      .def("add_node", &Builder::add_node, "name"_a, "mesh"_a.none(), "parent"_a.none(),
           "transform"_a)
      .def("build", &Builder::build);
  module.def("refuse", refuse, "name"_a, "value"_a, "allowed"_a,
             nb::sig("def refuse(name: str, value: str, allowed: str) -> typing.NoReturn"));
}

}  // namespace meshkiln::python
