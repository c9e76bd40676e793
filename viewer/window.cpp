#include "window.hpp"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <backends/imgui_impl_glfw.h>
#include <backends/imgui_impl_opengl3.h>
#include <imgui.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "context.hpp"
#include "meshkiln/details.hpp"
#include "panel.hpp"
#include "renderer.hpp"

namespace meshkiln::viewer {
namespace {

constexpr float panel_width = 300;
constexpr double seconds_between_polls = 0.25;

std::string glfw_error() {
  const char* description = nullptr;
  glfwGetError(&description);
  return description != nullptr ? description : "GLFW gave no reason";
}

/// A window with a current context and Dear ImGui, which end with the last copy of the pointer.
Result<std::shared_ptr<GLFWwindow>> open_window(Size size) {
  if (glfwInit() != GLFW_TRUE) {
    return fail(Code::no_display, glfw_error());
  }
  if (const Result<void> loaded = check_gl_library(); !loaded) return fail(loaded.error());
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  GLFWwindow* window = glfwCreateWindow(static_cast<int>(size.width), static_cast<int>(size.height),
                                        "meshkiln", nullptr, nullptr);
  if (window == nullptr) return no_opengl(glfw_error());
  glfwMakeContextCurrent(window);
  glfwSwapInterval(1);

  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ImGui::GetStyle().WindowBorderSize = 0;
  ImGui::GetStyle().FrameRounding = 3;
  ImGui::GetStyle().Colors[ImGuiCol_WindowBg] = {0.1f, 0.105f, 0.12f, 1};
  ImGui_ImplGlfw_InitForOpenGL(window, true);
  ImGui_ImplOpenGL3_Init("#version 330 core");
  return std::shared_ptr<GLFWwindow>(window, [](GLFWwindow*) {
    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplGlfw_Shutdown();
    ImGui::DestroyContext();
    glfwTerminate();
  });
}

class Viewer {
 public:
  Viewer(GLFWwindow* window, Session& session, const Host& host, FileWatcher& watcher)
      : window_(window), session_(session), host_(host), watcher_(watcher) {
    glfwSetWindowUserPointer(window, this);
    glfwSetDropCallback(window, [](GLFWwindow* target, int count, const char** paths) {
      if (count > 0) static_cast<Viewer*>(glfwGetWindowUserPointer(target))->dropped_ = paths[0];
    });
    show_title();
  }

  void run() {
    while (glfwWindowShouldClose(window_) == GLFW_FALSE) {
      ImGui_ImplOpenGL3_NewFrame();
      ImGui_ImplGlfw_NewFrame();
      ImGui::NewFrame();
      follow_files();
      follow_keys();
      follow_mouse();
      show_panel(session_, panel_width);
      ImGui::Render();
      draw();
      // A still picture waits for input, but not so long that the panel lags behind it.
      if (is_playing()) {
        glfwPollEvents();
      } else {
        glfwWaitEventsTimeout(0.1);
      }
    }
  }

 private:
  [[nodiscard]] bool is_playing() const {
    return session_.subject && session_.subject->instance.playing() && !session_.paused;
  }

  void show_title() const {
    if (!session_.subject) return;
    glfwSetWindowTitle(window_, (escaped(session_.subject->title) + " - meshkiln").c_str());
  }

  void follow_files() {
    if (!dropped_.empty()) {
      session_.source = {.path = std::exchange(dropped_, {})};
      session_.wants_framing = true;
      session_.subject.reset();
    } else if (glfwGetTime() < next_poll_) {
      return;
    } else {
      next_poll_ = glfwGetTime() + seconds_between_polls;
      if (!watcher_.poll()) return;
    }
    reload(session_, host_, watcher_);
    if (session_.error) host_.report(*session_.error);
    show_title();
  }

  void follow_keys() {
    if (ImGui::GetIO().WantTextInput) return;
    for (const ImWchar key : ImGui::GetIO().InputQueueCharacters) {
      if (key == 'f') session_.wants_framing = true;
      if (key == ' ') session_.paused = !session_.paused;
      if (key == 'q') glfwSetWindowShouldClose(window_, GLFW_TRUE);
      if (key >= '1' && key < '1' + view_mode_names.size()) {
        session_.mode = static_cast<ViewMode>(key - '1');
        session_.changed = true;
      }
    }
  }

  void follow_mouse() {
    const ImGuiIO& io = ImGui::GetIO();
    if (io.WantCaptureMouse) return;
    const Orbit before = session_.camera;
    const float right = io.MouseDelta.x / std::max(io.DisplaySize.y, 1.0f);
    const float down = io.MouseDelta.y / std::max(io.DisplaySize.y, 1.0f);
    // The move that led to a click is no part of the drag.
    const auto drags = [](ImGuiMouseButton button) {
      return ImGui::IsMouseDown(button) && !ImGui::IsMouseClicked(button);
    };
    const bool left = drags(ImGuiMouseButton_Left);
    if (drags(ImGuiMouseButton_Right) || drags(ImGuiMouseButton_Middle) || (left && io.KeyShift)) {
      session_.camera.pan(-right, down);
    } else if (left) {
      session_.camera.turn(-4 * right, 4 * down);
    }
    if (io.MouseWheel != 0) session_.camera.zoom(std::pow(0.88f, io.MouseWheel));
    if (session_.camera != before) session_.changed = true;
  }

  /// Brings the instance and the camera up to date. Null if there is nothing to show.
  runtime::Instance* advance(Size size) {
    if (!session_.subject) return nullptr;
    runtime::Instance& instance = session_.subject->instance;
    session_.changed = session_.changed || session_.wants_framing || is_playing();
    if (session_.changed) instance.update(is_playing() ? ImGui::GetIO().DeltaTime : 0);
    if (std::exchange(session_.wants_framing, false)) {
      const Result<void> framed = frame_instance(session_.camera, instance, aspect_ratio(size));
      if (!framed) session_.error = framed.error();
    }
    return &instance;
  }

  void draw() {
    int width = 0;
    int height = 0;
    glfwGetFramebufferSize(window_, &width, &height);
    const auto left = static_cast<int>(panel_width * ImGui::GetIO().DisplayFramebufferScale.x);
    const Size size{static_cast<std::uint32_t>(std::max(width - left, 1)),
                    static_cast<std::uint32_t>(std::max(height, 1))};
    const runtime::Instance* instance = advance(size);
    const bool resized = std::exchange(size_, size) != size;
    if (std::exchange(session_.changed, false) || resized) {
      canvas_ = &renderer_.render(instance, session_.camera, session_.mode, size);
    }
    canvas_->copy_to_window(left);
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
    glfwSwapBuffers(window_);
  }

  GLFWwindow* window_;
  Session& session_;
  const Host& host_;
  FileWatcher& watcher_;
  Renderer renderer_;
  /// The last picture, and its size.
  const Canvas* canvas_ = nullptr;
  Size size_;
  std::string dropped_;
  double next_poll_ = 0;
};

}  // namespace

Result<void> run_window(const Source& source, const Staging& staging, Size size, const Host& host) {
  Session session{.source = source,
                  .mode = staging.mode,
                  .camera = staging.camera,
                  .lod = staging.lod,
                  .paused = staging.time.has_value()};
  FileWatcher watcher;
  if (source.guid || !source.path.empty()) {
    reload(session, host, watcher);
    if (session.error) return fail(*session.error);
    const Result<void> started = start_clip(session.subject->instance, staging, true);
    if (!started) return started;
  }
  const Result<std::shared_ptr<GLFWwindow>> window = open_window(size);
  if (!window) return fail(window.error());
  Viewer(window->get(), session, host, watcher).run();
  return {};
}

}  // namespace meshkiln::viewer
