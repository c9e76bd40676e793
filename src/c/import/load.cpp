#include "c/import/options.hpp"
#include "c/import/scene.hpp"
#include "core/absolute_paths.hpp"

namespace meshkiln::c {
namespace {

mk_scene* hand_over_loaded(Model model) {
  std::vector<std::string> inputs = absolute_paths(model.files);
  return hand_over_scene({std::move(model), std::move(inputs)});
}

}  // namespace
}  // namespace meshkiln::c

using namespace meshkiln;
using namespace meshkiln::c;

mk_scene* mk_load(const char* path, const mk_load_options* options, mk_error** error) {
  return call(error, [&] {
    return hand_over_loaded(take(load(path_of(path), load_call(options).options())));
  });
}

mk_scene* mk_load_memory(const void* data, size_t size, const char* path,
                         const mk_load_options* options, mk_error** error) {
  return call(error, [&] {
    return hand_over_loaded(
        take(load(bytes_of(data, size), path_of(path), load_call(options).options())));
  });
}
