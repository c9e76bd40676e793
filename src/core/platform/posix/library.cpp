#include <dlfcn.h>

#include "core/platform/process.hpp"

namespace meshkiln::platform {

Library load_library(const std::string& name, int version) {
#ifdef __APPLE__
  const std::string file = "lib" + name + "." + std::to_string(version) + ".dylib";
#else
  const std::string file = "lib" + name + ".so." + std::to_string(version);
#endif
  return dlopen(file.c_str(), RTLD_LAZY | RTLD_LOCAL);
}

AnyFunction find_function(Library library, const char* name) {
  return reinterpret_cast<AnyFunction>(dlsym(library, name));
}

}  // namespace meshkiln::platform
