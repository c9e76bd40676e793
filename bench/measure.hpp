#pragma once

// Times contenders against each other. Every mode of the benchmark is built on this.

#include <chrono>
#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace meshkiln::bench {

/// What the command line says, for every mode.
struct Settings {
  int runs = 5;
  /// For meshkiln. Zero leaves the choice to the mode.
  unsigned threads = 0;
  bool json = false;
  /// The built-in contenders that take part. Empty means all.
  std::vector<std::string> only{};
  /// Outside programs, each as NAME=COMMAND.
  std::vector<std::string> peers{};
};

class Stopwatch {
 public:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// Has either `work` or a `command`. Each run gets a process of its own.
struct Contender {
  std::string name{};
  /// Returns the seconds that count, so setting up and freeing can be left out. Throws to fail.
  std::function<double()> work{};
  /// A shell command that prints its own seconds.
  std::string command{};
};

struct Measurement {
  std::string name{};
  /// The best run. None if any run failed.
  std::optional<double> seconds{};
  /// Anonymous memory. 0 if it was not measured.
  std::size_t peak_bytes = 0;
  std::string failure{};
};

/// Runs the contenders in turn, `runs` times over, and keeps their order. Unless the output is
/// JSON, one more round comes first, which measures memory and is not timed.
[[nodiscard]] std::vector<Measurement> measure(const std::vector<Contender>& contenders,
                                               const Settings& settings);

/// Drops the contenders that `only` leaves out; outside programs always stay. Throws
/// `std::invalid_argument` if it names one that does not exist, or if two have the same name.
void keep_chosen(std::vector<Contender>& contenders, const std::vector<std::string>& only);

}  // namespace meshkiln::bench
