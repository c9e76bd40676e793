#pragma once

// Other programs, signals, and libraries that are loaded only when they are needed. Paths and
// arguments are UTF-8, and the first argument is the program's path.

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

namespace meshkiln::platform {

/// Zero means no limit.
struct ChildLimits {
  /// Processor time. It ends a spinning child even if its parent is gone.
  std::chrono::seconds time{};
  std::uint64_t memory_bytes = 0;
};

/// False under AddressSanitizer, which reserves terabytes of address space.
[[nodiscard]] bool can_limit_memory();

struct ChildEnd {
  bool crashed = false;
  /// The exit status or, after a crash, the signal or exception code.
  unsigned number = 0;
};

/// A running program, which is ended with this object. It has no input, and what it writes to
/// stderr is discarded.
class Child {
 public:
  Child() = default;
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  virtual ~Child() = default;

  /// Waits a moment for its stdout, and appends that. Returns its end once all has been read.
  [[nodiscard]] virtual std::optional<ChildEnd> step(std::string& output) = 0;
};

/// Null if no process could be started.
[[nodiscard]] std::unique_ptr<Child> start_child(std::span<const std::string> arguments,
                                                 const ChildLimits& limits);

/// Runs a program in place of this one. Returns only if that fails.
[[nodiscard]] std::error_code become(std::span<const std::string> arguments);

/// The first call of a `main`. Returns the arguments, which last as long as the program. On Windows
/// they are read anew as UTF-8, the console is made to show that, and no line end is translated.
[[nodiscard]] std::span<char*> start_program(int argc, char** argv);

[[nodiscard]] std::optional<std::string> environment_variable(const char* name);

/// The folder of the running program. Empty where the system does not tell.
[[nodiscard]] std::string own_folder();

/// The folders of PATH, in order.
[[nodiscard]] std::vector<std::string> path_folders();

/// The path of the program `name` in `folder`, if it is there and may be run.
[[nodiscard]] std::optional<std::string> program_in(const std::string& folder,
                                                    std::string_view name);

/// What `program_in` calls a file of this name: on Windows, that is without ".exe".
[[nodiscard]] std::string_view program_name_of(std::string_view file_name);

/// Returns the only stream that leads to stdout, in binary mode, and sends whatever else is written
/// there to stderr. Null on failure.
[[nodiscard]] std::FILE* take_stdout();

/// From now on, the first Ctrl-C or request to terminate is only noted. A second ends the process.
/// For programs only: the library leaves signals alone.
void note_interrupts();

[[nodiscard]] bool was_interrupted();

using Library = void*;
using AnyFunction = void (*)();

/// Loads, say, "curl" in the ABI version 4 by this system's name for it, and never unloads it. Null
/// if that fails.
[[nodiscard]] Library load_library(const std::string& name, int version);

/// Null if the library has none of this name.
[[nodiscard]] AnyFunction find_function(Library library, const char* name);

}  // namespace meshkiln::platform
