// The objects of a scene. docs/scene.md says what their fields mean.

#include "parts.hpp"

namespace meshkiln::python {
namespace {

using namespace nb::literals;

void bind_images(nb::module_& module) {
  PartClass<Image>(module, "Image", "An image file, still encoded.")
      .listed()
      .field("authored_path", &Image::authored_path)
      .field("path", &Image::path, "The file that was found. Empty if it is embedded or missing.")
      .property("type", [](const Part<Image>& image) { return name_of(image->type); })
      .property(
          "data",
          [](const Part<Image>& image) {
            return view_of<std::uint8_t>(image->data, {image->data.size()});
          },
          "The file's bytes. Empty if it was not found.")
      .repr({"name", "type", "data"});

  PartClass<Sampler>(module, "Sampler", "How a texture is read.")
      .choice("wrap_u", &Sampler::wrap_u, {"repeat", "clamp", "mirror"})
      .choice("wrap_v", &Sampler::wrap_v, {"repeat", "clamp", "mirror"})
      .choice("magnify", &Sampler::magnify, {"unspecified", "nearest", "linear"})
      .choice("minify", &Sampler::minify, {"unspecified", "nearest", "linear"})
      .choice("mip", &Sampler::mip, {"unspecified", "none", "nearest", "linear"})
      .repr({"wrap_u", "wrap_v"});

  PartClass<Texture>(module, "Texture", "An image, and how to sample it.")
      .listed()
      .field("image", &Texture::image, "None if saving has to make it from `sources`.")
      .property(
          "sources",
          [](const Part<Texture>& texture) {
            std::vector<ImageIndex> images;
            const TextureRecipe recipe = texture->recipe.value_or(TextureRecipe{});
            for (const ChannelSource& source : recipe.channels) {
              if (source.image && std::ranges::count(images, source.image) == 0)
                images.push_back(source.image);
            }
            return show(texture.share, images);
          },
          "The images whose channels it packs, or the height map that it is made from.")
      .field("sampler", &Texture::sampler)
      .repr({"name", "image"});
}

void bind_materials(nb::module_& module) {
  using Binding = Part<TextureBinding>;
  PartClass<TextureBinding>(module, "TextureBinding", "The use of a texture in a material.")
      .field("texture", &TextureBinding::texture)
      .field("uv_set", &TextureBinding::uv_set)
      .field("strength", &TextureBinding::strength)
      .property("uv_offset", [](const Binding& use) { return show({}, use->transform.offset); })
      .property("uv_rotation", [](const Binding& use) { return use->transform.rotation; })
      .property("uv_scale", [](const Binding& use) { return show({}, use->transform.scale); })
      .repr({"texture", "uv_set"});

  using M = Material;
  PartClass<M>(module, "Material", "Metallic-roughness, with linear colours.")
      .listed()
      .property(
          "textures",
          [](const Part<M>& material) {
            std::map<std::string, Binding> bindings;
            for (const TextureBinding& use : material->textures)
              bindings[std::string(name_of(use.slot))] = {material.share, &use};
            return bindings;
          },
          "By slot, such as 'base_color'.")
      .field("base_color", &M::base_color)
      .field("metallic", &M::metallic)
      .field("roughness", &M::roughness)
      .field("emissive", &M::emissive)
      .field("emissive_strength", &M::emissive_strength)
      .choice("alpha_mode", &M::alpha_mode, {"opaque", "mask", "blend"})
      .field("alpha_cutoff", &M::alpha_cutoff)
      .field("double_sided", &M::double_sided)
      .field("unlit", &M::unlit)
      .field("ior", &M::ior)
      .field("dispersion", &M::dispersion)
      .field("anisotropy", &M::anisotropy)
      .field("anisotropy_rotation", &M::anisotropy_rotation)
      .field("clearcoat", &M::clearcoat)
      .field("clearcoat_roughness", &M::clearcoat_roughness)
      .field("diffuse_transmission", &M::diffuse_transmission)
      .field("diffuse_transmission_color", &M::diffuse_transmission_color)
      .field("iridescence", &M::iridescence)
      .field("iridescence_ior", &M::iridescence_ior)
      .field("iridescence_thickness_min", &M::iridescence_thickness_min)
      .field("iridescence_thickness_max", &M::iridescence_thickness_max)
      .field("sheen_color", &M::sheen_color)
      .field("sheen_roughness", &M::sheen_roughness)
      .field("specular", &M::specular)
      .field("specular_color", &M::specular_color)
      .field("transmission", &M::transmission)
      .field("thickness", &M::thickness)
      .field("attenuation_distance", &M::attenuation_distance)
      .field("attenuation_color", &M::attenuation_color)
      .repr({"name", "textures"});
}

/// A getter for the first set of a semantic.
template <class Scalar>
auto first_set(Semantic semantic) {
  return [semantic](const Part<Primitive>& primitive) -> std::optional<NumPy<Scalar>> {
    const Attribute* attribute = primitive->find(semantic);
    if (attribute == nullptr) return std::nullopt;
    return rows_of<Scalar>(attribute->stream);
  };
}

std::variant<Floats, Indices> values_of(const Part<Attribute>& attribute) {
  const StreamFormat format = attribute->stream.format;
  const bool is_unsigned = format.type == ComponentType::u8 || format.type == ComponentType::u16 ||
                           format.type == ComponentType::u32;
  const bool counts =
      attribute->semantic == Semantic::joints ||
      (attribute->semantic == Semantic::custom && is_unsigned && !format.normalized);
  if (counts) return rows_of<std::uint32_t>(attribute->stream);
  return rows_of<float>(attribute->stream);
}

void bind_meshes(nb::module_& module) {
  PartClass<Attribute>(module, "Attribute", "One value for each vertex.")
      .choice("semantic", &Attribute::semantic,
              {"position", "normal", "tangent", "uv", "color", "joints", "weights", "custom"})
      .field("set", &Attribute::set)
      .field("name", &Attribute::name)
      .choice("origin", &Attribute::origin, {"authored", "generated"})
      .property("values", values_of, "Floats, except for joints and custom unsigned integers.")
      .repr({"semantic", "set", "name"});

  PartClass<MorphTarget>(module, "MorphTarget", "What a morph adds to a primitive's attributes.")
      .field("attributes", &MorphTarget::attributes)
      .repr({"attributes"});

  PartClass<Morph>(module, "Morph", "A blend shape.")
      .field("name", &Morph::name)
      .field("weight", &Morph::weight)
      .repr({"name", "weight"});

  using P = Part<Primitive>;
  PartClass<Primitive>(module, "Primitive", "One draw call. An absent attribute is None.")
      .choice("topology", &Primitive::topology, {"", "points", "lines", "triangles"})
      .property("vertex_count", [](const P& primitive) { return primitive->vertex_count(); })
      .property(
          "indices",
          [](const P& primitive) {
            return rows_of(primitive->index_stream.to_array<std::uint32_t>(),
                           corners_of(primitive->topology));
          },
          "A row for each triangle, line or point.")
      .property("positions",
                [](const P& primitive) {
                  return rows_of<float>(primitive->find(Semantic::position)->stream);
                })
      .property("normals", first_set<float>(Semantic::normal))
      .property("tangents", first_set<float>(Semantic::tangent))
      .property("uvs", first_set<float>(Semantic::uv), "With their origin at the top left.")
      .property("colors", first_set<float>(Semantic::color), "Linear RGB or RGBA.")
      .property("joints", first_set<std::uint16_t>(Semantic::joints))
      .property("weights", first_set<float>(Semantic::weights))
      .field("attributes", &Primitive::attributes,
             "All of them, with further sets and custom ones.")
      .field("material", &Primitive::material)
      .field("targets", &Primitive::targets, "One for each morph of its mesh.")
      .repr({"topology", "vertex_count"});

  PartClass<Mesh>(module, "Mesh", "Geometry in its own space. Nodes place it.")
      .listed()
      .field("primitives", &Mesh::primitives)
      .field("morphs", &Mesh::morphs)
      .repr({"name", "primitives"});
}

void bind_animation(nb::module_& module) {
  PartClass<Skin>(module, "Skin", "The joints that move a mesh.")
      .listed()
      .field("joints", &Skin::joints)
      .property("inverse_bind",
                [](const Part<Skin>& skin) {
                  return matrices_of({skin->inverse_bind, skin.share});
                })
      .repr({"name", "joints"});

  using C = Part<Channel>;
  PartClass<Channel>(module, "Channel", "The keys of one property.")
      .field("node", &Channel::node)
      .choice("target", &Channel::target,
              {"translation", "rotation", "scale", "weights", "pointer"})
      .field("pointer", &Channel::pointer)
      .choice("interpolation", &Channel::interpolation, {"step", "linear", "cubic"})
      .property(
          "times",
          [](const C& keys) { return view_of<float>(keys->times.bytes(), {keys->times.size()}); })
      .property(
          "values",
          [](const C& keys) {
            const std::size_t rows = keys->interpolation == Interpolation::cubic ? 3 : 1;
            return view_of<float>(keys->values.bytes(), {keys->times.size() * rows, keys->width()});
          },
          "A row for each key; if cubic, three: the in tangent, the value and the out tangent.")
      .repr({"node", "target", "times"})
      ->def(
          "sample",
          [](const C& keys, float time) {
            std::vector<float> value(keys->width());
            sample(*keys.object, if_finite(time, "time"), value);
            return show(keys.share, value);
          },
          "time"_a, "Its value at `time`, in seconds.");

  PartClass<Clip>(module, "Clip", "An animation.")
      .listed()
      .property("duration", [](const Part<Clip>& clip) { return clip->duration(); })
      .property("loop", [](const Part<Clip>& clip) { return clip->loop; })
      .field("frame_rate", &Clip::frame_rate)
      .field("channels", &Clip::channels)
      .field("root_motion", &Clip::root_motion)
      .repr({"name", "duration", "channels"});
}

void bind_cameras_and_lights(nb::module_& module) {
  PartClass<Camera>(module, "Camera", "Looks down its node's -Z.")
      .listed()
      .choice("projection", &Camera::projection, {"perspective", "orthographic"})
      .field("vertical_fov", &Camera::vertical_fov)
      .field("aspect_ratio", &Camera::aspect_ratio)
      .field("half_size", &Camera::half_size)
      .field("near_plane", &Camera::near_plane)
      .field("far_plane", &Camera::far_plane)
      .repr({"name", "projection"});

  PartClass<Light>(module, "Light", "Shines down its node's -Z.")
      .listed()
      .choice("type", &Light::type, {"point", "directional", "spot"})
      .field("color", &Light::color)
      .field("intensity", &Light::intensity)
      .field("range", &Light::range)
      .field("inner_cone", &Light::inner_cone)
      .field("outer_cone", &Light::outer_cone)
      .repr({"name", "type"});
}

void bind_nodes(nb::module_& module) {
  using N = Part<Node>;
  PartClass<Node>(module, "Node", "A place in the hierarchy.")
      .listed()
      .property("parent",
                [](const N& node) {
                  if (node.share->parents.empty()) node.share->parents = parents_of(node.scene());
                  return show(node.share, node.share->parents[index_of(node).value]);
                })
      .field("children", &Node::children)
      .property("translation", [](const N& node) { return show({}, node->transform.translation); })
      .property(
          "rotation", [](const N& node) { return show({}, node->transform.rotation); },
          "A quaternion, as (x, y, z, w).")
      .property("scale", [](const N& node) { return show({}, node->transform.scale); })
      .property(
          "matrix", [](const N& node) { return matrix_of(to_matrix(node->transform)); },
          "To its parent, for column vectors.")
      .property(
          "world",
          [](const N& node) {
            if (node.share->world.empty()) node.share->world = world_transforms(node.scene());
            return matrix_of(node.share->world[index_of(node).value]);
          },
          "To the world, at rest.")
      .field("visible", &Node::visible)
      .field("mesh", &Node::mesh)
      .property(
          "materials",
          [](const N& node) {
            std::vector<std::optional<Part<Material>>> materials;
            for (std::size_t i = 0; node->mesh && i < node.scene()[node->mesh].primitives.size();
                 ++i)
              materials.push_back(show(node.share, material_of(node.scene(), *node.object, i)));
            return materials;
          },
          "What it draws each primitive of its mesh with.")
      .field("morph_weights", &Node::morph_weights)
      .property(
          "instances", [](const N& node) { return rows_of<float>(node->instances.transforms); },
          "A row for each placement of its mesh: translation, rotation and scale. Empty for one.")
      .field("skin", &Node::skin)
      .field("camera", &Node::camera)
      .field("light", &Node::light)
      .choice("collision", &Node::collision, {"none", "mesh", "convex", "box", "sphere", "capsule"})
      .property("lod_level", [](const N& node) { return node->lod_level; })
      .repr({"name", "children"});
}

template <class T>
void bind_list(nb::class_<SceneObject>& bound, const char* name) {
  bound.def_prop_ro(name, [name](SceneObject& self) {
    nb::object& list = self.lists[name];
    if (!list.is_valid()) list = show(self.share, self.share->scene.*Scene::list_of<T>());
    return nb::borrow<Tuple<Part<T>>>(list);
  });
}

}  // namespace

void bind_scene(nb::module_& module) {
  bind_images(module);
  bind_materials(module);
  bind_meshes(module);
  bind_animation(module);
  bind_cameras_and_lights(module);
  bind_nodes(module);

  nb::class_<SceneObject> bound(module, "Scene",
                                "Right-handed, +Y up, in metres and seconds. It never changes.");
  bound.def_prop_ro("name", [](const SceneObject& self) { return self.share->scene.name; });
  bound.def_prop_ro("extras",
                    [](const SceneObject& self) { return extras_of(self.share->scene.metadata); });
  bound.def_prop_ro(
      "roots",
      [](const SceneObject& self) {
        const Scene& scene = self.share->scene;
        return show(self.share, scene[scene.default_roots].nodes);
      },
      "The top nodes of the file's default scene.");
  bind_list<Node>(bound, "nodes");
  bind_list<Mesh>(bound, "meshes");
  bind_list<Material>(bound, "materials");
  bind_list<Texture>(bound, "textures");
  bind_list<Image>(bound, "images");
  bind_list<Skin>(bound, "skins");
  bind_list<Clip>(bound, "clips");
  bind_list<Camera>(bound, "cameras");
  bind_list<Light>(bound, "lights");
  give_repr(bound, {"name", "nodes", "meshes", "materials", "clips"});
}

}  // namespace meshkiln::python
