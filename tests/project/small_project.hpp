#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "meshkiln/project/cook.hpp"
#include "meshkiln/project/import.hpp"
#include "project/identity/sidecar.hpp"
#include "support/models.hpp"
#include "support/scratch.hpp"

namespace meshkiln::test {

/// A triangle whose shape follows from its size.
struct Part {
  std::string name;
  int size = 1;
};

/// An OBJ file. With a `library`, its parts use the material "Paint" of that file.
[[nodiscard]] std::string obj_text(const std::vector<Part>& parts, const std::string& library = {});

/// A PNG file of 8 by 8 texels.
[[nodiscard]] std::string png_text(std::uint8_t shade);

using Ids = std::map<std::string, Guid>;

/// A project in a temporary folder.
class SmallProject : public Scratch {
 public:
  /// Writes NAME.obj and NAME.mtl, whose material has `maps`, such as "map_Kd wood.png".
  void write_textured(const std::string& name, const std::string& maps, int size = 1) const;

  void move(const std::string& from, const std::string& to) const;
  void copy(const std::string& from, const std::string& to) const;
  void remove(const std::string& name) const;
  /// Replaces the first `from` in a file, which must hold it.
  void edit(const std::string& name, const std::string& from, const std::string& to) const;
  /// Puts these settings into the source's sidecar.
  void set(const std::string& source, const std::string& settings) const;

  /// Returns once any further write to a file of the project must change its stamp. No program can
  /// set the time of a file's last change, so this has to wait.
  void settle() const;

  /// Runs a shell script in the project, with the command on its PATH.
  Outcome shell(const std::string& script) const;

  [[nodiscard]] Sidecar sidecar(const std::string& source) const;
  /// The live IDs by key.
  [[nodiscard]] Ids ids(const std::string& source) const;
  /// The contents of the files whose names end in `suffix`, by path.
  [[nodiscard]] std::map<std::string, std::string> contents(const std::string& suffix = {}) const;

  /// The calls must succeed, though sources may fail.
  ImportReport import(const ImportOptions& options = {}, const std::string& name = {}) const;
  CookReport cook(const CookOptions& options = {}) const;
};

/// Waits until the file system dates a new file later than all before, and returns that date. File
/// times move in ticks.
std::filesystem::file_time_type await_next_file_time();

/// The error of the one source that failed.
[[nodiscard]] Diagnostic failure_of(const ImportReport& report);
[[nodiscard]] Diagnostic failure_of(const CookReport& report);

}  // namespace meshkiln::test
