#include "core/platform/process.hpp"

#include <fcntl.h>
#include <io.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "core/paths.hpp"
#include "core/platform/entries.hpp"
#include "core/platform/shared.hpp"
#include "core/platform/windows/system.hpp"

namespace meshkiln::platform {
namespace {

struct Process {
  Handle process;
  Handle thread;
};

/// Empty handles on failure, and `last_error` says why.
Process create(std::span<const std::string> arguments, STARTUPINFOW startup, DWORD flags) {
  startup.cb = sizeof startup;
  std::wstring line = widen(windows_command_line(arguments));
  PROCESS_INFORMATION created{};
  if (CreateProcessW(widen(arguments[0]).c_str(), line.data(), nullptr, nullptr, TRUE, flags,
                     nullptr, nullptr, &startup, &created) == 0) {
    return {};
  }
  return {Handle(created.hProcess), Handle(created.hThread)};
}

/// A job whose processes end when its handle is closed.
Handle job_with(const ChildLimits& limits) {
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION rules{};
  DWORD& flags = rules.BasicLimitInformation.LimitFlags;
  flags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
  if (limits.time.count() != 0) flags |= JOB_OBJECT_LIMIT_PROCESS_TIME;
  if (limits.memory_bytes != 0) flags |= JOB_OBJECT_LIMIT_PROCESS_MEMORY;
  rules.BasicLimitInformation.PerProcessUserTimeLimit.QuadPart = limits.time.count() * 10'000'000;
  rules.ProcessMemoryLimit = static_cast<SIZE_T>(limits.memory_bytes);
  Handle job(CreateJobObjectW(nullptr, nullptr));
  if (job && SetInformationJobObject(job.get(), JobObjectExtendedLimitInformation, &rules,
                                     sizeof rules) == 0) {
    job.close();
  }
  return job;
}

class WindowsChild final : public Child {
 public:
  WindowsChild(Handle job, Handle process, Handle output)
      : job_(std::move(job)), process_(std::move(process)), output_(std::move(output)) {}

  std::optional<ChildEnd> step(std::string& output) override {
    // A pipe cannot be waited for. The second look finds what was written just before the end.
    if (take(output)) return std::nullopt;
    if (WaitForSingleObject(process_.get(), 1) != WAIT_OBJECT_0 || take(output)) {
      return std::nullopt;
    }
    DWORD status = 0;
    GetExitCodeProcess(process_.get(), &status);
    constexpr DWORD first_exception_code = 0xC0000000;
    return ChildEnd{status >= first_exception_code, status};
  }

 private:
  /// Whether there was output to append.
  bool take(std::string& output) {
    std::array<char, 1 << 16> piece;
    DWORD size = 0;
    if (PeekNamedPipe(output_.get(), nullptr, 0, nullptr, &size, nullptr) == 0 || size == 0 ||
        ReadFile(output_.get(), piece.data(), static_cast<DWORD>(piece.size()), &size, nullptr) ==
            0) {
      return false;
    }
    output.append(piece.data(), size);
    return true;
  }

  Handle job_;
  Handle process_;
  Handle output_;
};

/// The console outlives the program, so it gets its code page back.
class Utf8Console {
 public:
  Utf8Console() { SetConsoleOutputCP(CP_UTF8); }
  Utf8Console(const Utf8Console&) = delete;
  Utf8Console& operator=(const Utf8Console&) = delete;
  ~Utf8Console() {
    std::fflush(nullptr);
    SetConsoleOutputCP(before_);
  }

 private:
  UINT before_ = GetConsoleOutputCP();
};

}  // namespace

bool can_limit_memory() { return true; }

std::unique_ptr<Child> start_child(std::span<const std::string> arguments,
                                   const ChildLimits& limits) {
  SECURITY_ATTRIBUTES inherited{sizeof inherited, nullptr, TRUE};
  std::array<HANDLE, 2> ends{};
  if (CreatePipe(&ends[0], &ends[1], &inherited, 1 << 20) == 0) return nullptr;
  Handle reading(ends[0]);
  const Handle writing(ends[1]);
  SetHandleInformation(reading.get(), HANDLE_FLAG_INHERIT, 0);
  const Handle nowhere(CreateFileW(L"NUL", GENERIC_READ | GENERIC_WRITE,
                                   FILE_SHARE_READ | FILE_SHARE_WRITE, &inherited, OPEN_EXISTING, 0,
                                   nullptr));
  Handle job = job_with(limits);
  if (!job || !nowhere) return nullptr;

  // It starts suspended, so that it never runs without its limits.
  Process child = create(arguments,
                         {.dwFlags = STARTF_USESTDHANDLES,
                          .hStdInput = nowhere.get(),
                          .hStdOutput = writing.get(),
                          .hStdError = nowhere.get()},
                         CREATE_SUSPENDED | CREATE_NO_WINDOW);
  if (!child.process) return nullptr;
  if (AssignProcessToJobObject(job.get(), child.process.get()) == 0) {
    TerminateProcess(child.process.get(), 1);
    return nullptr;
  }
  ResumeThread(child.thread.get());
  return std::make_unique<WindowsChild>(std::move(job), std::move(child.process),
                                        std::move(reading));
}

std::error_code become(std::span<const std::string> arguments) {
  // No process can be replaced, so this one waits, and leaves Ctrl-C to the other.
  const Process other = create(arguments, {}, 0);
  if (!other.process) return last_error();
  SetConsoleCtrlHandler(nullptr, TRUE);
  WaitForSingleObject(other.process.get(), INFINITE);
  DWORD status = 1;
  GetExitCodeProcess(other.process.get(), &status);
  std::exit(static_cast<int>(status));
}

std::span<char*> start_program(int /*argc*/, char** /*argv*/) {
  static const Utf8Console console;
  for (std::FILE* stream : {stdout, stderr}) {
    _setmode(_fileno(stream), _O_BINARY);
    // A console garbles a character whose bytes come one by one.
    std::setvbuf(stream, nullptr, _IOFBF, 1 << 16);
  }
  static std::vector<std::string> words = split_windows_command_line(narrow(GetCommandLineW()));
  static std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  return std::span(pointers).first(words.size());
}

std::optional<std::string> environment_variable(const char* name) {
  const wchar_t* value = _wgetenv(widen(name).c_str());
  return value != nullptr ? std::optional(narrow(value)) : std::nullopt;
}

std::string own_folder() {
  std::wstring path(32'768, L'\0');
  path.resize(GetModuleFileNameW(nullptr, path.data(), static_cast<DWORD>(path.size())));
  return std::string(folder_of(plain_path(path)));
}

std::vector<std::string> path_folders() {
  std::string list = environment_variable("PATH").value_or("");
  std::ranges::replace(list, '\\', '/');
  std::erase(list, '"');
  return split_list(list, ';');
}

std::optional<std::string> program_in(const std::string& folder, std::string_view name) {
  if (folder.empty()) return std::nullopt;
  std::string path = join_paths(folder, name) + ".exe";
  return kind_at(path) == FileKind::file ? std::optional(std::move(path)) : std::nullopt;
}

std::string_view program_name_of(std::string_view file_name) {
  return extension_of(file_name) == ".exe" ? stem_of(file_name) : file_name;
}

std::FILE* take_stdout() {
  const int taken = _dup(_fileno(stdout));
  if (taken < 0 || _setmode(taken, _O_BINARY) < 0) return nullptr;
  return _dup2(_fileno(stderr), _fileno(stdout)) == 0 ? _fdopen(taken, "wb") : nullptr;
}

}  // namespace meshkiln::platform
