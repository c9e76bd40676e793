#include "c/import/options.hpp"

namespace meshkiln::c {
namespace {

std::vector<std::string> texts_of(const char* const* list, std::size_t count,
                                  std::string_view name) {
  std::vector<std::string> texts;
  for (std::size_t i = 0; i < count; ++i)
    texts.emplace_back(required(required(list, name)[i], name));
  return texts;
}

}  // namespace

Call<LoadOptions> load_call(const mk_load_options* options) {
  const mk_load_options o = given(options);
  return {o.call,
          {.fill_normals = !o.skip_filling_normals,
           .materials = !o.skip_materials,
           .clips = !o.skip_clips,
           .search_paths = texts_of(o.search_paths, o.search_path_count, "search_paths"),
           .allowed_roots = texts_of(o.allowed_roots, o.allowed_root_count, "allowed_roots"),
           .encoding = o.encoding != nullptr ? o.encoding : ""}};
}

Bytes bytes_of(const void* data, std::size_t size) {
  if (size == 0) return {};
  return copy_bytes({static_cast<const std::byte*>(required(data, "data")), size});
}

}  // namespace meshkiln::c
