#include "cli/console.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "core/platform/machine.hpp"
#include "core/text.hpp"

namespace meshkiln::cli {
namespace {

using namespace std::chrono_literals;

thread_local HeldOutput* held_output = nullptr;

void write(std::FILE* stream, std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), stream);
  // Windows has no line buffering.
  if (stream == stderr || text.ends_with('\n')) std::fflush(stream);
}

bool stderr_is_terminal() {
  const char* terminal = std::getenv("TERM");
  return platform::stderr_is_terminal() &&
         (terminal == nullptr || terminal != std::string_view("dumb"));
}

bool wants_color() {
  const char* no_color = std::getenv("NO_COLOR");
  return stderr_is_terminal() && (no_color == nullptr || *no_color == '\0');
}

}  // namespace

void print_line(std::string_view text) {
  if (held_output != nullptr) return held_output->push_back({false, std::string(text)});
  write(stdout, text);
  write(stdout, "\n");
}

void print_diagnostic(const Diagnostic& diagnostic) {
  std::string text = to_string(diagnostic);
  if (wants_color()) {
    const std::size_t place = to_string(diagnostic.where).size();
    text.insert(text.find(']', place) + 1, "\x1b[0m");
    text.insert(place == 0 ? 0 : place + 2,
                diagnostic.severity == Severity::error ? "\x1b[1;31m" : "\x1b[1;33m");
  }
  print_remark(text);
}

void print_diagnostics(std::span<const Diagnostic> diagnostics) {
  for (std::size_t i = 0; i < diagnostics.size(); ++i) {
    print_diagnostic(without_repeated_hint(diagnostics, i));
  }
}

void print_remark(std::string_view text) {
  if (held_output != nullptr) return held_output->push_back({true, std::string(text)});
  std::fflush(stdout);
  write(stderr, std::string(text) + '\n');
}

Diagnostic without_repeated_hint(std::span<const Diagnostic> list, std::size_t index) {
  Diagnostic diagnostic = list[index];
  if (index + 1 < list.size() && list[index + 1].hint == diagnostic.hint) diagnostic.hint.clear();
  return diagnostic;
}

void print_failure(const Diagnostic& error, bool json) {
  print_diagnostic(error);
  if (json) print_line(fmt::format("{{\"error\":{}}}", to_json(error)));
}

Exit report_failure(const Diagnostic& error, bool json) {
  print_failure(error, json);
  return error.code == Code::invalid_argument ? Exit::usage : Exit::failure;
}

HoldOutput::HoldOutput(HeldOutput& output) { held_output = &output; }

HoldOutput::~HoldOutput() { held_output = nullptr; }

bool is_output_held() { return held_output != nullptr; }

void print_held(const HeldOutput& output) {
  for (const HeldText& held : output) (held.is_remark ? print_remark : print_line)(held.text);
}

ProgressBar::ProgressBar(std::string_view label)
    : label_(printable(label)), next_draw_(std::chrono::steady_clock::now() + 200ms) {}

void ProgressBar::show(float done) {
  const auto now = std::chrono::steady_clock::now();
  if (now < next_draw_) return;
  next_draw_ = now + 50ms;
  if (!stderr_is_terminal()) return;

  constexpr int width = 30;
  const int percent = static_cast<int>(std::clamp(done, 0.0f, 1.0f) * 100);
  write(stderr, fmt::format("\r[{:<{}}] {:3}% {}\x1b[K", std::string(percent * width / 100, '#'),
                            width, percent, label_));
  visible_ = true;
}

void ProgressBar::clear() {
  if (std::exchange(visible_, false)) write(stderr, "\r\x1b[K");
}

}  // namespace meshkiln::cli
