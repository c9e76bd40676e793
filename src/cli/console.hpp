#pragma once

// Results go to stdout; diagnostics and progress to stderr, with colour and bars on a terminal
// only.

#include <chrono>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cli/command.hpp"
#include "meshkiln/diagnostic.hpp"

namespace meshkiln::cli {

/// Writes `text` and a line end to stdout.
void print_line(std::string_view text);

void print_diagnostic(const Diagnostic& diagnostic);
/// Neighbours with one hint share it.
void print_diagnostics(std::span<const Diagnostic> diagnostics);
/// Writes `text` and a line end to stderr, among the diagnostics.
void print_remark(std::string_view text);

/// The diagnostic at `index`, without its hint if the next one gives that too.
[[nodiscard]] Diagnostic without_repeated_hint(std::span<const Diagnostic> list, std::size_t index);

/// Prints the error, with `json` also as `{"error": ...}` on stdout.
void print_failure(const Diagnostic& error, bool json);

/// The same, and returns the exit status: `usage` for an invalid argument, else `failure`.
[[nodiscard]] Exit report_failure(const Diagnostic& error, bool json = false);

struct HeldText {
  bool is_remark = false;
  std::string text;
};
using HeldOutput = std::vector<HeldText>;

/// While it lives, what this thread prints goes to `output` instead.
class HoldOutput {
 public:
  explicit HoldOutput(HeldOutput& output);
  HoldOutput(const HoldOutput&) = delete;
  HoldOutput& operator=(const HoldOutput&) = delete;
  ~HoldOutput();
};

[[nodiscard]] bool is_output_held();
void print_held(const HeldOutput& output);

/// A bar on stderr that appears once work has taken a moment, and vanishes with the object.
class ProgressBar {
 public:
  explicit ProgressBar(std::string_view label);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { clear(); }

  /// `done` is from 0 to 1.
  void show(float done);
  /// Makes room for a line of output. The next `show` may draw the bar again.
  void clear();

 private:
  std::string label_;
  std::chrono::steady_clock::time_point next_draw_;
  bool visible_ = false;
};

}  // namespace meshkiln::cli
