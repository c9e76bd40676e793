#include "meshkiln/flat.hpp"

#include "c/import/options.hpp"
#include "c/import/scene.hpp"
#include "c/values.hpp"
#include "meshkiln/flatten.hpp"

namespace meshkiln::c {

template <>
struct Behind<mk_flat_mesh> {
  FlatMesh mesh;
};

template <>
struct Behind<mk_flat_scene> {
  FlatScene scene;
};

namespace {

/// `source` is what `load_flat` takes before the layout.
template <class... Source>
mk_flat_mesh* hand_over_flat(mk_flat_layout layout, const mk_flat_options* options,
                             const Source&... source) {
  if (layout != MK_FLAT_POSITION && layout != MK_FLAT_POSITION_UV &&
      layout != MK_FLAT_POSITION_UV_NORMAL) {
    refuse("layout", std::to_string(layout), "one of the MK_FLAT_ values");
  }
  const mk_flat_options o = given(options);
  const Call<LoadOptions> loading = load_call(&o.load);
  const FlatOptions flat{
      .uv_origin = o.uv_origin_bottom_left ? UvOrigin::bottom_left : UvOrigin::top_left,
      .require_authored_normals = o.require_authored_normals,
      .load = loading.options(),
      .local_origin = o.local_origin};

  const auto owned = make_owned<mk_flat_mesh>();
  owned->mesh = take(load_flat(source..., static_cast<FlatLayout>(layout), flat));
  const FlatMesh& mesh = owned->mesh;
  owned->shown = {.owner = owned.get(),
                  .vertices = mesh.vertices.data(),
                  .vertex_count = mesh.vertex_count(),
                  .floats_per_vertex = mesh.floats_per_vertex,
                  .indices = mesh.indices.data(),
                  .index_count = mesh.indices.size(),
                  .origin = {mesh.origin.x, mesh.origin.y, mesh.origin.z}};
  show_warnings(owned->shown, mesh.warnings, owned->store);
  return hand_over(owned);
}

mk_flat_part part_of(const FlatPart& part) {
  return {part.node.value,  part.primitive,   part.material.value, number_of(part.topology),
          part.first_index, part.index_count, part.first_vertex,   part.vertex_count};
}

}  // namespace
}  // namespace meshkiln::c

using namespace meshkiln;
using namespace meshkiln::c;

mk_flat_mesh* mk_load_flat(const char* path, mk_flat_layout layout, const mk_flat_options* options,
                           mk_error** error) {
  return call(error, [&] { return hand_over_flat(layout, options, path_of(path)); });
}

mk_flat_mesh* mk_load_flat_memory(const void* data, size_t size, const char* path,
                                  mk_flat_layout layout, const mk_flat_options* options,
                                  mk_error** error) {
  return call(error,
              [&] { return hand_over_flat(layout, options, bytes_of(data, size), path_of(path)); });
}

mk_flat_scene* mk_flatten(const mk_scene* scene, const mk_flatten_options* options,
                          mk_error** error) {
  return call(error, [&] {
    const mk_flatten_options o = given(options);
    const Owned<mk_scene>& source = owner_of(scene, "scene");
    const Owned<mk_pose>* posed = o.pose != nullptr ? &owner_of(o.pose, "pose") : nullptr;
    if (posed != nullptr && posed->scene.get() != &source)
      refuse("pose", "of another scene", "of this one");
    const ThreadExecutor executor(o.threads);
    const auto owned = make_owned<mk_flat_scene>();
    owned->scene =
        take(flatten(source.model.scene, {.uv_set = o.uv_set,
                                          .hidden = o.hidden,
                                          .pose = posed != nullptr ? &posed->pose : nullptr,
                                          .limits = from_c(o.limits),
                                          .executor = o.threads != 0 ? &executor : nullptr}));
    const FlatScene& flat = owned->scene;
    const auto stream = [](const auto& array) { return to_c(Stream::of(array)); };
    owned->shown = {.owner = owned.get(),
                    .positions = stream(flat.positions),
                    .normals = stream(flat.normals),
                    .tangents = stream(flat.tangents),
                    .uvs = stream(flat.uvs),
                    .colors = stream(flat.colors),
                    .triangles = stream(flat.triangles),
                    .lines = stream(flat.lines),
                    .points = stream(flat.points)};
    owned->store.show(owned->shown.parts, owned->shown.part_count, flat.parts, part_of);
    return hand_over(owned);
  });
}
