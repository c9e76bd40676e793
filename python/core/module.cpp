#include "arrays.hpp"
#include "calls.hpp"
#include "meshkiln/version.hpp"

// NOLINTNEXTLINE(readability-identifier-naming,performance-unnecessary-value-param)
NB_MODULE(_core, module) {
  using namespace meshkiln::python;
  // Scripts keep scenes in globals until they end, which is no leak.
  nb::set_leak_warnings(false);
  module.def("version", meshkiln::version);
  import_numpy();
  bind_errors();
  bind_scene(module);
  bind_poses(module);
  bind_models(module);
  bind_builder(module);
  bind_project(module);
}
