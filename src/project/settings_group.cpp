#include "project/settings_group.hpp"

#include <algorithm>
#include <limits>
#include <nlohmann/json.hpp>
#include <numeric>

#include "core/text.hpp"
#include "meshkiln/project/details.hpp"

namespace meshkiln {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0U);
  for (const char c : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (c == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string_view nearest_name(std::string_view name, std::span<const std::string_view> names) {
  const std::string typed = lowercase(name);
  return *std::ranges::min_element(names, {}, [&](std::string_view candidate) {
    const std::string known = lowercase(candidate);
    // Half of a long name is a better guess than a short name that shares nothing.
    const bool related =
        known.find(typed) != std::string::npos || typed.find(known) != std::string::npos;
    return std::pair(!related, edit_distance(typed, known));
  });
}

const Json* SettingsGroup::find(std::string_view name) {
  known_.push_back(name);
  const Json* value = find_member(object_, name);
  return value == nullptr || value->is_null() ? nullptr : value;
}

void SettingsGroup::read(std::string_view name, bool& target) {
  if (const Json* value = find(name)) target = reader_.boolean(*value);
}

void SettingsGroup::read(std::string_view name, float& target) {
  constexpr double largest = std::numeric_limits<float>::max();
  if (const Json* value = find(name)) {
    target = static_cast<float>(std::clamp(reader_.number(*value), -largest, largest));
  }
}

void SettingsGroup::read(std::string_view name, std::uint32_t& target) {
  if (const Json* value = find(name)) target = reader_.whole_number(*value);
}

void SettingsGroup::read(std::string_view name, std::vector<std::string>& target) {
  const Json* value = find(name);
  if (value == nullptr) return;
  for (const Json& item : reader_.elements(*value)) target.push_back(reader_.text(item));
}

std::size_t SettingsGroup::choice(const Json& value, std::span<const std::string_view> spellings) {
  const auto found = std::ranges::find(spellings, string_or_empty(&value));
  if (found != spellings.end()) return static_cast<std::size_t>(found - spellings.begin());
  std::string wanted = "one of";
  for (const std::string_view spelling : spellings) wanted.append(" ").append(spelling).append(",");
  wanted.pop_back();
  reader_.refuse(value, wanted);
  return 0;
}

bool SettingsGroup::is_on(const Json& value) {
  if (value.is_boolean()) return value.get<bool>();
  if (!value.is_object()) reader_.refuse(value, "true, false or an object");
  return value.is_object();
}

void SettingsGroup::finish() {
  if (!object_.is_object()) return;
  for (const auto& [name, member] : object_.items()) {
    if (std::ranges::find(known_, name) != known_.end()) continue;
    const std::string nearest(nearest_name(name, known_));
    reader_.refuse(member, diagnose(UnknownSetting{name, nearest}));
    return;
  }
}

}  // namespace meshkiln
