#include "context.hpp"

#include <dlfcn.h>
#include <epoxy/egl.h>

#include <array>

#include "meshkiln/details.hpp"

namespace meshkiln::viewer {
namespace {

Result<void> check_library(const std::string& name) {
  if (dlopen(name.c_str(), RTLD_LAZY | RTLD_LOCAL) != nullptr) return {};
  return no_opengl("the library " + name + " cannot be loaded");
}

/// Mesa's surfaceless platform uses a GPU if there is one, and else its software driver.
EGLDisplay open_display() {
  EGLDisplay display =
      epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_MESA_platform_surfaceless")
          ? eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr)
          : eglGetDisplay(EGL_DEFAULT_DISPLAY);
  const bool usable =
      display != EGL_NO_DISPLAY && eglInitialize(display, nullptr, nullptr) == EGL_TRUE;
  return usable ? display : EGL_NO_DISPLAY;
}

EGLContext create_context(EGLDisplay display) {
  constexpr std::array<EGLint, 5> needs{EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
                                        EGL_OPENGL_BIT, EGL_NONE};
  // The profile is core by default.
  constexpr std::array<EGLint, 5> version{EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION,
                                          3, EGL_NONE};
  EGLConfig config = nullptr;
  EGLint found = 0;
  eglChooseConfig(display, needs.data(), &config, 1, &found);
  if (found == 0 || eglBindAPI(EGL_OPENGL_API) != EGL_TRUE) return EGL_NO_CONTEXT;
  return eglCreateContext(display, config, EGL_NO_CONTEXT, version.data());
}

}  // namespace

Failure no_opengl(const std::string& reason) { return fail(Code::no_opengl, reason); }

Result<void> check_gl_library() { return check_library("libGL.so.1"); }

Result<std::shared_ptr<void>> open_headless_context() {
  const Result<void> loaded =
      check_gl_library().and_then([] { return check_library("libEGL.so.1"); });
  if (!loaded) return fail(loaded.error());
  EGLDisplay display = open_display();
  if (display == EGL_NO_DISPLAY) return no_opengl("EGL found no driver");

  std::shared_ptr<void> owner(display, [](EGLDisplay open) {
    eglMakeCurrent(open, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglTerminate(open);
  });
  EGLContext context = create_context(display);
  if (context == EGL_NO_CONTEXT ||
      eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context) != EGL_TRUE) {
    return no_opengl("the EGL driver offers no OpenGL 3.3");
  }
  return owner;
}

}  // namespace meshkiln::viewer
