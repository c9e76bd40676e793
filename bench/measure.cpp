#include "measure.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <stdexcept>

#include "child.hpp"
#include "outside_peer.hpp"

namespace meshkiln::bench {
namespace {

/// In the child: prints the seconds, or why there are none.
int compete(const Contender& contender) {
  if (!contender.work) {
    execl("/bin/sh", "sh", "-c", contender.command.c_str(), nullptr);
    return 127;
  }
  try {
    fmt::print("\n{:.9f} s\n", contender.work());
    return 0;
  } catch (const std::exception& error) {
    fmt::print("{}\n", error.what());
    return 1;
  }
}

std::string explain(const std::string& failure, const std::string& output) {
  const std::string first_line = output.substr(0, output.find('\n'));
  return first_line.empty() ? failure : fmt::format("{} ({})", first_line, failure);
}

void run_once(const Contender& contender, WatchMemory watch, Measurement& measurement) {
  const ChildOutcome outcome = run_child([&] { return compete(contender); }, watch);
  const std::optional<double> seconds = find_seconds(outcome.output);
  if (!outcome.failure.empty() || !seconds) {
    measurement.seconds.reset();
    measurement.failure =
        explain(outcome.failure.empty() ? "printed no seconds" : outcome.failure, outcome.output);
  } else if (watch == WatchMemory::yes) {
    measurement.peak_bytes = outcome.peak_bytes;
  } else {
    measurement.seconds = std::min(*seconds, measurement.seconds.value_or(*seconds));
  }
}

}  // namespace

std::vector<Measurement> measure(const std::vector<Contender>& contenders,
                                 const Settings& settings) {
  std::vector<Measurement> measurements;
  measurements.reserve(contenders.size());
  for (const Contender& contender : contenders) measurements.push_back({.name = contender.name});

  const auto run_round = [&](WatchMemory watch) {
    for (std::size_t i = 0; i < contenders.size(); ++i) {
      if (measurements[i].failure.empty()) run_once(contenders[i], watch, measurements[i]);
    }
  };
  if (!settings.json) run_round(WatchMemory::yes);
  for (int round = 0; round < settings.runs; ++round) run_round(WatchMemory::no);
  return measurements;
}

void keep_chosen(std::vector<Contender>& contenders, const std::vector<std::string>& only) {
  std::string names;
  for (const Contender& contender : contenders) {
    if (std::ranges::count(contenders, contender.name, &Contender::name) > 1) {
      throw std::invalid_argument(fmt::format("two contenders are named '{}'", contender.name));
    }
    names += (names.empty() ? "" : ", ") + contender.name;
  }
  for (const std::string& name : only) {
    if (std::ranges::count(contenders, name, &Contender::name) == 0) {
      throw std::invalid_argument(fmt::format("--only: '{}' is not one of {}", name, names));
    }
  }
  std::erase_if(contenders, [&](const Contender& contender) {
    return !only.empty() && contender.work && std::ranges::count(only, contender.name) == 0;
  });
}

}  // namespace meshkiln::bench
