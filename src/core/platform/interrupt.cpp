#include <atomic>
#include <csignal>

#include "core/platform/process.hpp"

// Standard C serves every platform here.

namespace meshkiln::platform {
namespace {

std::atomic<bool> interrupted = false;

void note(int signal) {
  interrupted = true;
  std::signal(signal, SIG_DFL);
}

}  // namespace

void note_interrupts() {
  std::signal(SIGINT, note);
  std::signal(SIGTERM, note);
}

bool was_interrupted() { return interrupted; }

}  // namespace meshkiln::platform
