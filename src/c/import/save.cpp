#include "meshkiln/save.hpp"

#include "c/import/options.hpp"
#include "c/import/scene.hpp"
#include "c/values.hpp"

namespace meshkiln::c {

template <>
struct Behind<mk_saved> {
  Bytes bytes;
};

namespace {

Call<SaveOptions> save_call(const mk_save_options* options, const Behind<mk_scene>& source) {
  const mk_save_options o = given(options);
  SaveOptions fields{.inputs = source.inputs, .force = o.force};
  if (o.compress) fields.compress = {};
  return {o.call, std::move(fields)};
}

}  // namespace
}  // namespace meshkiln::c

using namespace meshkiln;
using namespace meshkiln::c;

mk_saved* mk_save(const mk_scene* scene, const char* path, const mk_save_options* options,
                  mk_error** error) {
  return call(error, [&] {
    const Behind<mk_scene>& source = owner_of(scene, "scene");
    const Saved saved =
        take(save(source.model.scene, path_of(path), save_call(options, source).options()));
    const auto owned = make_owned<mk_saved>();
    Store& store = owned->store;
    owned->shown.files =
        store.each(saved.files, [&](const auto& file) { return store.text(from_native(file)); });
    owned->shown.file_count = saved.files.size();
    show_warnings(owned->shown, saved.warnings, store);
    return hand_over(owned);
  });
}

mk_saved* mk_to_glb(const mk_scene* scene, const mk_save_options* options, mk_error** error) {
  return call(error, [&] {
    const Behind<mk_scene>& source = owner_of(scene, "scene");
    const Encoded encoded = take(to_glb(source.model.scene, save_call(options, source).options()));
    const auto owned = make_owned<mk_saved>();
    owned->bytes = encoded.bytes;
    owned->shown.data = encoded.bytes.data();
    owned->shown.size = encoded.bytes.size();
    show_warnings(owned->shown, encoded.warnings, owned->store);
    return hand_over(owned);
  });
}
