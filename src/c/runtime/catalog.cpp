#include "c/runtime/assets.hpp"
#include "meshkiln/runtime/registry.hpp"

namespace meshkiln::c {

template <>
struct Behind<mk_catalog> {
  runtime::Registry registry;
};

namespace {

template <class Shown>
Shown* load_asset(const mk_catalog* catalog, const mk_guid* guid, mk_error** error) {
  return call(error, [&] {
    const runtime::Registry& registry = owner_of(catalog, "catalog").registry;
    const auto id = std::bit_cast<Guid>(*required(guid, "guid"));
    return hand_over_asset<Shown>(take(registry.load<typename Behind<Shown>::Source>(id)));
  });
}

}  // namespace
}  // namespace meshkiln::c

using namespace meshkiln;
using namespace meshkiln::c;

bool mk_parse_guid(const char* text, mk_guid* guid, mk_error** error) {
  return call(error, [&] {
    const std::optional<Guid> parsed = parse_guid(required(text, "text"));
    if (!parsed) refuse("text", text, "a GUID in the 8-4-4-4-12 form");
    *required(guid, "guid") = std::bit_cast<mk_guid>(*parsed);
    return true;
  });
}

bool mk_print_guid(const mk_guid* guid, char* out, size_t capacity, mk_error** error) {
  return call(error, [&] {
    const std::string text = to_string(std::bit_cast<Guid>(*required(guid, "guid")));
    check_room(out, capacity, text.size() + 1);
    out[text.copy(out, text.size())] = '\0';
    return true;
  });
}

mk_catalog* mk_open_catalog(const char* path, const mk_catalog_options* options, mk_error** error) {
  return call(error, [&] {
    const mk_catalog_options o = given(options);
    const auto owned = make_owned<mk_catalog>();
    owned->registry = take(runtime::Registry::open(
        required(path, "path"), {.verify = o.verify, .limits = from_c(o.limits)}));
    return hand_over(owned);
  });
}

bool mk_default_scene(const mk_catalog* catalog, const char* source, mk_guid* guid,
                      mk_error** error) {
  return call(error, [&] {
    const runtime::Registry& registry = owner_of(catalog, "catalog").registry;
    *required(guid, "guid") =
        std::bit_cast<mk_guid>(take(registry.default_scene(required(source, "source"))));
    return true;
  });
}

mk_scene_asset* mk_load_scene_asset(const mk_catalog* catalog, const mk_guid* guid,
                                    mk_error** error) {
  return load_asset<mk_scene_asset>(catalog, guid, error);
}

mk_mesh_asset* mk_load_mesh_asset(const mk_catalog* catalog, const mk_guid* guid,
                                  mk_error** error) {
  return load_asset<mk_mesh_asset>(catalog, guid, error);
}

mk_material_asset* mk_load_material_asset(const mk_catalog* catalog, const mk_guid* guid,
                                          mk_error** error) {
  return load_asset<mk_material_asset>(catalog, guid, error);
}

mk_texture_asset* mk_load_texture_asset(const mk_catalog* catalog, const mk_guid* guid,
                                        mk_error** error) {
  return load_asset<mk_texture_asset>(catalog, guid, error);
}

mk_skeleton_asset* mk_load_skeleton_asset(const mk_catalog* catalog, const mk_guid* guid,
                                          mk_error** error) {
  return load_asset<mk_skeleton_asset>(catalog, guid, error);
}

mk_skin_asset* mk_load_skin_asset(const mk_catalog* catalog, const mk_guid* guid,
                                  mk_error** error) {
  return load_asset<mk_skin_asset>(catalog, guid, error);
}

mk_clip_asset* mk_load_clip_asset(const mk_catalog* catalog, const mk_guid* guid,
                                  mk_error** error) {
  return load_asset<mk_clip_asset>(catalog, guid, error);
}
