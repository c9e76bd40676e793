#include "calls.hpp"

#include <atomic>
#include <chrono>
#include <thread>

namespace meshkiln::python {

namespace {

/// Gives up the GIL for as long as it lives.
class WithoutGil {
 public:
  WithoutGil() = default;
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;
  ~WithoutGil() { take_gil(); }

  /// Runs Python's pending signal handlers. True if one has raised. Only on the thread that made
  /// this.
  bool check_signals() {
    take_gil();
    const bool raised = PyErr_CheckSignals() != 0;
    state_ = PyEval_SaveThread();
    return raised;
  }

 private:
  void take_gil() {
    try {
      PyEval_RestoreThread(state_);
    } catch (...) {
      // At exit, Python before 3.14 ends a daemon thread here by unwinding it, which would abort.
      while (true) std::this_thread::sleep_for(std::chrono::hours(1));
    }
  }

  PyThreadState* state_ = PyEval_SaveThread();
};

/// Taking the GIL from a busy thread costs 5 ms, so it is not done often.
constexpr std::chrono::milliseconds signal_interval{50};

}  // namespace

void run_until_signal(const std::function<void(const ProgressCallback&)>& work) {
  using Clock = std::chrono::steady_clock;
  const std::thread::id caller = std::this_thread::get_id();
  Clock::time_point due = Clock::now() + signal_interval;
  std::atomic<bool> raised = false;
  {
    WithoutGil python;
    work([&](float /*done*/) {
      if (!raised && std::this_thread::get_id() == caller && Clock::now() >= due) {
        raised = python.check_signals();
        due = Clock::now() + signal_interval;
      }
      return !raised;
    });
  }
  if (raised) nb::raise_python_error();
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
