#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/warnings.hpp"
#include "meshkiln/save.hpp"

namespace meshkiln {

/// An object of the scene that is being written, such as {"meshes", 3}, or the whole scene.
struct Place {
  std::string_view list{};
  std::size_t index = 0;
};

/// A writer's warnings. The same words about several objects merge, and point at the first.
class WriteLog {
 public:
  /// `file` is the output's path, or empty.
  explicit WriteLog(std::string file) : file_(std::move(file)) {}

  /// `what` says what glTF forbids, and what was written instead.
  void repaired(std::string_view what, Place place);
  void dropped(std::string_view feature, Place place = {});
  void approximated(std::string_view feature, std::string_view replacement, Place place = {});
  /// For a slot whose image is missing or unusable. What is wrong with it has been said before.
  void dropped_texture(Place place);
  void add(Diagnostic warning, Place place);

  [[nodiscard]] std::vector<Diagnostic> take() { return warnings_.take(); }

  /// The remedy for what is dropped or approximated from now on.
  void set_loss_hint(std::string_view hint) { loss_hint_ = hint; }

  /// Set by a writer that compresses.
  std::optional<CompressionLoss> compression_loss{};

 private:
  void add_loss(Diagnostic warning, Place place);

  std::string file_;
  std::string loss_hint_ = "the output is valid; mend the source if this matters";
  Warnings warnings_;
};

}  // namespace meshkiln
