#include "c/values.hpp"

namespace meshkiln::c {

// The last of each, which any insertion would move.
static_assert(MK_F32 == number_of(ComponentType::f32));
static_assert(MK_CUSTOM == number_of(Semantic::custom));
static_assert(MK_TRIANGLES == number_of(Topology::triangles));
static_assert(MK_WRAP_MIRROR == number_of(Wrap::mirror));
static_assert(MK_FILTER_LINEAR == number_of(Filter::linear));
static_assert(MK_MIP_LINEAR == number_of(MipFilter::linear));
static_assert(MK_CHANNEL_ALPHA_OR_LUMINANCE == number_of(ImageChannel::alpha_or_luminance));
static_assert(MK_SLOT_THICKNESS == number_of(TextureSlot::thickness));
static_assert(MK_ALPHA_BLEND == number_of(AlphaMode::blend));
static_assert(MK_TARGET_POINTER == number_of(ChannelTarget::pointer));
static_assert(MK_CUBIC == number_of(Interpolation::cubic));
static_assert(MK_LIGHT_SPOT == number_of(LightType::spot));
static_assert(MK_COLLISION_CAPSULE == number_of(Collision::capsule));

mk_loop loop_of(std::optional<bool> loop) {
  if (!loop) return MK_LOOP_UNSTATED;
  return *loop ? MK_LOOP_REPEAT : MK_LOOP_ONCE;
}

mk_stream to_c(const Stream& stream) {
  if (stream.empty()) return {};
  return {.data = stream.bytes.data(),
          .count = stream.count,
          .stride = stream.stride,
          .type = number_of(stream.format.type),
          .components = stream.format.components,
          .normalized = stream.format.normalized};
}

mk_attribute to_c(const Attribute& attribute) {
  return {.semantic = number_of(attribute.semantic),
          .set = attribute.set,
          .name = attribute.name.c_str(),
          .stream = to_c(attribute.stream),
          .generated = attribute.origin == Origin::generated};
}

mk_sampler to_c(const Sampler& sampler) {
  return {number_of(sampler.wrap_u), number_of(sampler.wrap_v), number_of(sampler.magnify),
          number_of(sampler.minify), number_of(sampler.mip)};
}

mk_uv_transform to_c(const UvTransform& transform) {
  return {to_c(transform.offset), transform.rotation, to_c(transform.scale)};
}

mk_material to_c(const Material& material) {
  const Material& m = material;
  return {.name = m.name.c_str(),
          .extras = m.metadata.extras.c_str(),
          .base_color = to_c(m.base_color),
          .metallic = m.metallic,
          .roughness = m.roughness,
          .emissive = to_c(m.emissive),
          .emissive_strength = m.emissive_strength,
          .alpha_mode = number_of(m.alpha_mode),
          .alpha_cutoff = m.alpha_cutoff,
          .double_sided = m.double_sided,
          .unlit = m.unlit,
          .ior = m.ior,
          .dispersion = m.dispersion,
          .anisotropy = m.anisotropy,
          .anisotropy_rotation = m.anisotropy_rotation,
          .clearcoat = m.clearcoat,
          .clearcoat_roughness = m.clearcoat_roughness,
          .diffuse_transmission = m.diffuse_transmission,
          .diffuse_transmission_color = to_c(m.diffuse_transmission_color),
          .iridescence = m.iridescence,
          .iridescence_ior = m.iridescence_ior,
          .iridescence_thickness_min = m.iridescence_thickness_min,
          .iridescence_thickness_max = m.iridescence_thickness_max,
          .sheen_color = to_c(m.sheen_color),
          .sheen_roughness = m.sheen_roughness,
          .specular = m.specular,
          .specular_color = to_c(m.specular_color),
          .transmission = m.transmission,
          .thickness = m.thickness,
          .attenuation_distance = m.attenuation_distance,
          .attenuation_color = to_c(m.attenuation_color)};
}

mk_camera to_c(const Camera& camera) {
  return {.name = camera.name.c_str(),
          .orthographic = camera.projection == Projection::orthographic,
          .vertical_fov = camera.vertical_fov,
          .aspect_ratio = camera.aspect_ratio,
          .half_size = to_c(camera.half_size),
          .near_plane = camera.near_plane,
          .far_plane = camera.far_plane};
}

mk_light to_c(const Light& light) {
  return {.name = light.name.c_str(),
          .type = number_of(light.type),
          .color = to_c(light.color),
          .intensity = light.intensity,
          .range = light.range,
          .inner_cone = light.inner_cone,
          .outer_cone = light.outer_cone};
}

mk_shape to_c(const CollisionShape& shape, std::uint32_t node) {
  return {.node = node,
          .kind = number_of(shape.kind),
          .placement = to_c(shape.placement),
          .half_extents = to_c(shape.half_extents),
          .radius = shape.radius,
          .half_height = shape.half_height,
          .positions = to_c(Stream::of(shape.positions)),
          .indices = to_c(Stream::of(shape.indices))};
}

mk_morph morph_of(const char* name, float weight, const std::vector<Attribute>& offsets,
                  Store& store) {
  mk_morph shown{.name = name, .weight = weight};
  store.show(shown.offsets, shown.offset_count, offsets,
             [](const Attribute& offset) { return to_c(offset); });
  return shown;
}

mk_diagnostic to_c(const Diagnostic& diagnostic, Store& store) {
  const Location& where = diagnostic.where;
  return {.code = store.text(name_of(diagnostic.code)),
          .message = store.text(diagnostic.message),
          .expected = store.text(diagnostic.expected),
          .hint = store.text(diagnostic.hint),
          .location = {.file = store.text(where.file),
                       .line = where.line,
                       .offset = where.offset ? static_cast<std::int64_t>(*where.offset) : -1,
                       .pointer = store.text(where.pointer)},
          .detail = store.text(diagnostic.detail_json),
          .count = diagnostic.count,
          .text = store.text(to_string(diagnostic))};
}

}  // namespace meshkiln::c
