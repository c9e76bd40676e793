#include "report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

#include "core/json_writer.hpp"

namespace meshkiln::bench {
namespace {

void print_json(const std::vector<Measurement>& measurements) {
  JsonWriter json;
  json.begin_object();
  for (const Measurement& measurement : measurements) {
    if (measurement.seconds) {
      json.field(measurement.name, *measurement.seconds);
    } else {
      fmt::print(stderr, "{}: not timed: {}\n", measurement.name, measurement.failure);
    }
  }
  fmt::print("{}\n", json.end_object().take());
}

void print_table(const std::string& title, const std::vector<Measurement>& measurements,
                 double ours) {
  const auto print_row = [](const std::string& name, const std::string& time,
                            const std::string& ratio, const std::string& memory) {
    fmt::print("  {:<14} {:>10} {:>12} {:>9}\n", name, time, ratio, memory);
  };
  fmt::print("{}\n", title);
  print_row("contender", "best ms", "vs meshkiln", "peak MB");
  for (const Measurement& measurement : measurements) {
    if (!measurement.seconds) {
      fmt::print("  {:<14} not timed: {}\n", measurement.name, measurement.failure);
      continue;
    }
    const double megabytes = static_cast<double>(measurement.peak_bytes) / 1e6;
    print_row(measurement.name, fmt::format("{:.2f}", *measurement.seconds * 1e3),
              ours > 0 ? fmt::format("{:.2f}x", *measurement.seconds / ours) : "-",
              megabytes > 0 ? fmt::format("{:.1f}", megabytes) : "-");
  }
  fmt::print("\n");
}

}  // namespace

bool report(const std::string& title, const std::vector<Measurement>& measurements,
            const Settings& settings) {
  const auto ours = std::ranges::find(measurements, "meshkiln", &Measurement::name);
  const bool took_part = ours != measurements.end();
  if (settings.json) {
    print_json(measurements);
  } else {
    print_table(title, measurements, took_part ? ours->seconds.value_or(0) : 0);
  }
  if (took_part) return ours->seconds.has_value();
  return std::ranges::any_of(measurements,
                             [](const Measurement& one) { return one.failure.empty(); });
}

}  // namespace meshkiln::bench
