#include "core/platform/process.hpp"
#include "core/platform/windows/system.hpp"

namespace meshkiln::platform {

Library load_library(const std::string& name, int version) {
  // Each way of building a library names it differently.
  const std::string versioned = "lib" + name + "-" + std::to_string(version);
  for (const std::string& stem : {versioned + "-x64", versioned, "lib" + name}) {
    // The flag keeps the current folder out of the search.
    const HMODULE module =
        LoadLibraryExA((stem + ".dll").c_str(), nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    if (module != nullptr) return module;
  }
  return nullptr;
}

AnyFunction find_function(Library library, const char* name) {
  return reinterpret_cast<AnyFunction>(GetProcAddress(static_cast<HMODULE>(library), name));
}

}  // namespace meshkiln::platform
