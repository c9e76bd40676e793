#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace meshkiln::test {

/// A fresh temporary folder, removed with all that is in it.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  /// These two are UTF-8, with forward slashes.
  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::string operator/(const std::string& name) const;

  /// Creates the file and its folders, and returns its path.
  std::string write(const std::string& name, const std::string& contents) const;
  [[nodiscard]] std::string read(const std::string& name) const;
  /// The relative paths of all files, sorted.
  [[nodiscard]] std::vector<std::string> files() const;

 private:
  std::filesystem::path path_;
};

/// A path within the source tree, such as "samples/robot.glb". Outside CTest, run from its root.
[[nodiscard]] std::string source_path(const std::string& name);
[[nodiscard]] std::string read_file(const std::string& path);

struct Outcome {
  /// The exit status, or 128 plus the signal.
  int status = 0;
  std::string out;
  std::string err;
};

/// Runs a program from PATH, or by its path, and waits for it. Under Wine, one without ".exe" is
/// the host's.
[[nodiscard]] Outcome run_program(const std::vector<std::string>& arguments,
                                  const std::string& folder = {});

/// Runs a shell script in `folder`, with the command on its PATH. On Windows, one that calls the
/// command may hold only such calls, joined by "&&".
[[nodiscard]] Outcome run_script(const std::string& script, const std::string& folder);

/// For this process and those that it starts.
void set_variable(const std::string& name, const std::string& value);

/// A symbolic link, to a file or a folder.
void make_link(const std::string& target, const std::string& link);
void make_pipe(const std::string& path);

#ifdef _WIN32
inline constexpr const char* program_ending = ".exe";
#else
inline constexpr const char* program_ending = "";
#endif

/// A path within the build folder, such as "meshkiln-bench". For a program of another processor,
/// it is the script that emulates it.
[[nodiscard]] std::string built_path(const std::string& name);
[[nodiscard]] std::string built_program(const std::string& name);

/// Runs the command of this build. The test target must depend on `meshkiln_cli`.
[[nodiscard]] Outcome run_meshkiln(std::vector<std::string> arguments);

}  // namespace meshkiln::test
