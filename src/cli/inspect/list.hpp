#pragma once

// What `meshkiln inspect` shows of many models: a row for each.

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "meshkiln/load.hpp"
#include "save/summary.hpp"

namespace meshkiln::cli {

struct ModelRow {
  std::vector<std::string> cells{};
  std::uint64_t triangles = 0;
  bool has_warnings = false;
};

[[nodiscard]] ModelRow row_of(const std::string& path, const Model& model, const Summary& summary);

/// Prints the rows and their totals. A model that failed has none.
void print_rows(std::span<const std::optional<ModelRow>> rows);

}  // namespace meshkiln::cli
