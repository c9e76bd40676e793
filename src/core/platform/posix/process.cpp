#include "core/platform/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <thread>

#include "core/paths.hpp"
#include "core/platform/shared.hpp"

#ifndef __has_feature
#define __has_feature(feature) 0
#endif

namespace meshkiln::platform {
namespace {

/// The list that `exec` takes. It points into `arguments`.
std::vector<char*> pointers_to(std::span<const std::string> arguments) {
  std::vector<char*> pointers;
  for (const std::string& word : arguments) pointers.push_back(const_cast<char*>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

/// No program that this one starts inherits either end.
bool open_pipe(std::array<int, 2>& ends) {
#ifdef __APPLE__
  if (pipe(ends.data()) != 0) return false;
  for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
  return true;
#else
  return pipe2(ends.data(), O_CLOEXEC) == 0;
#endif
}

/// Runs after `fork`, so it must not allocate.
[[noreturn]] void become_child(char* const* arguments, int output, const ChildLimits& limits) {
  const auto limit = [](auto resource, rlim_t value) {
    const rlimit both{value, value};
    setrlimit(resource, &both);
  };
  limit(RLIMIT_CORE, 0);
  if (limits.time.count() != 0) limit(RLIMIT_CPU, static_cast<rlim_t>(limits.time.count()));
  if (limits.memory_bytes != 0 && can_limit_memory()) limit(RLIMIT_AS, limits.memory_bytes);
  dup2(output, STDOUT_FILENO);
  const int nowhere = open("/dev/null", O_RDWR | O_CLOEXEC);
  dup2(nowhere, STDIN_FILENO);
  dup2(nowhere, STDERR_FILENO);
  execv(arguments[0], arguments);
  _exit(127);
}

class PosixChild final : public Child {
 public:
  PosixChild(std::span<const std::string> arguments, const ChildLimits& limits) {
    const std::vector<char*> pointers = pointers_to(arguments);
    std::array<int, 2> ends{};
    if (!open_pipe(ends)) return;
    id_ = fork();
    if (id_ == 0) become_child(pointers.data(), ends[1], limits);
    close(ends[1]);
    output_ = ends[0];
  }

  ~PosixChild() override {
    if (output_ >= 0) close(output_);
    if (id_ <= 0) return;
    kill(id_, SIGKILL);
    waitpid(id_, nullptr, 0);
  }

  [[nodiscard]] bool started() const { return id_ > 0; }

  std::optional<ChildEnd> step(std::string& output) override {
    pollfd wait{output_, POLLIN, 0};
    if (poll(&wait, 1, 50) <= 0) return std::nullopt;
    std::array<char, 1 << 16> piece;
    const ssize_t size = read(output_, piece.data(), piece.size());
    if (size > 0) output.append(piece.data(), static_cast<std::size_t>(size));
    if (size != 0) return std::nullopt;
    int status = 0;
    if (waitpid(id_, &status, WNOHANG) == 0) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
      return std::nullopt;
    }
    id_ = -1;
    if (WIFSIGNALED(status)) return ChildEnd{true, static_cast<unsigned>(WTERMSIG(status))};
    return ChildEnd{false, static_cast<unsigned>(WEXITSTATUS(status))};
  }

 private:
  pid_t id_ = -1;
  int output_ = -1;
};

}  // namespace

bool can_limit_memory() {
  // macOS does not hold a process to RLIMIT_AS.
#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer) || defined(__APPLE__)
  return false;
#else
  return true;
#endif
}

std::unique_ptr<Child> start_child(std::span<const std::string> arguments,
                                   const ChildLimits& limits) {
  auto child = std::make_unique<PosixChild>(arguments, limits);
  return child->started() ? std::move(child) : nullptr;
}

std::error_code become(std::span<const std::string> arguments) {
  const std::vector<char*> pointers = pointers_to(arguments);
  // Unlike `execv`, this also runs a script that names no interpreter.
  execvp(pointers[0], pointers.data());
  return {errno, std::generic_category()};
}

std::span<char*> start_program(int argc, char** argv) { return {argv, argv + argc}; }

std::optional<std::string> environment_variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? std::optional<std::string>(value) : std::nullopt;
}

std::string own_folder() {
  std::error_code unknown;
#ifdef __APPLE__
  std::array<char, 4096> path{};
  std::uint32_t size = path.size();
  if (_NSGetExecutablePath(path.data(), &size) != 0) return {};
  return std::filesystem::canonical(path.data(), unknown).parent_path().string();
#else
  return std::filesystem::read_symlink("/proc/self/exe", unknown).parent_path().string();
#endif
}

std::vector<std::string> path_folders() {
  return split_list(environment_variable("PATH").value_or(""), ':');
}

std::optional<std::string> program_in(const std::string& folder, std::string_view name) {
  std::string path = join_paths(folder, name);
  struct stat status {};
  const bool runs = !folder.empty() && stat(path.c_str(), &status) == 0 &&
                    S_ISREG(status.st_mode) && access(path.c_str(), X_OK) == 0;
  return runs ? std::optional(std::move(path)) : std::nullopt;
}

std::string_view program_name_of(std::string_view file_name) { return file_name; }

std::FILE* take_stdout() {
  const int taken = dup(STDOUT_FILENO);
  return taken >= 0 && dup2(STDERR_FILENO, STDOUT_FILENO) >= 0 ? fdopen(taken, "wb") : nullptr;
}

}  // namespace meshkiln::platform
