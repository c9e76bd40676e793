#include "calls.hpp"

#include <atomic>
#include <chrono>
#include <future>
#include <thread>

namespace meshkiln::python {

namespace {

/// `wait` must not throw.
void wait_without_gil(const std::function<void()>& wait) {
  PyThreadState* state = PyEval_SaveThread();
  wait();
  try {
    PyEval_RestoreThread(state);
  } catch (...) {
    // At exit, Python before 3.14 ends a daemon thread here by unwinding it, which would abort.
    while (true) std::this_thread::sleep_for(std::chrono::hours(1));
  }
}

}  // namespace

void run_until_signal(const std::function<void(const ProgressCallback&)>& work) {
  std::atomic<bool> is_wanted = true;
  std::future<void> running = std::async(
      std::launch::async, [&] { work([&](float /*done*/) { return is_wanted.load(); }); });
  while (true) {
    std::future_status status{};
    wait_without_gil([&] { status = running.wait_for(std::chrono::milliseconds(20)); });
    if (status == std::future_status::ready) return running.get();
    if (PyErr_CheckSignals() != 0) break;
  }
  is_wanted = false;
  wait_without_gil([&] { running.wait(); });
  nb::raise_python_error();
}

Threads::Threads(int count) {
  if (count < 0) refuse("threads", std::to_string(count), "at least 0");
  if (count > 0) executor_.emplace(static_cast<unsigned>(count));
}

void bind_errors() {
  nb::register_exception_translator([](const std::exception_ptr& thrown, void* /*payload*/) {
    try {
      std::rethrow_exception(thrown);
    } catch (const Stopped& stopped) {
      const nb::object type = nb::module_::import_("meshkiln.diagnostics").attr("Error");
      PyErr_SetObject(type.ptr(), type(stopped.reason).ptr());
    }
  });
}

}  // namespace meshkiln::python
