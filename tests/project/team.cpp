#include "project/team.hpp"

namespace meshkiln::test {

TeamProject::TeamProject() {
  write("meshkiln.json", R"({"settings": {"textures": {"encoding": "bc"}}})");
  write("dark wood.png", png_text(1));
  write_textured("chair", "map_Kd dark wood.png", 1);
  write_textured("my props/table", "map_Kd ../dark wood.png", 2);
  write("rock.obj", obj_text({{"Rock", 3}}));
  import();
}

Checkout::Checkout(const SmallProject& original) {
  for (const auto& [name, text] : original.contents()) {
    if (!name.starts_with('.')) write(name, text);
  }
}

CookedFiles cooked_files(const std::filesystem::path& folder) {
  CookedFiles files;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    const std::string name = entry.path().filename().string();
    if (!name.starts_with('.')) files[name] = read_file(entry.path().string());
  }
  return files;
}

CookedFiles cooked_files(const SmallProject& project) { return cooked_files(project / ".cooked"); }

CookedFiles cooked_alone(const SmallProject& project) {
  const Checkout checkout(project);
  if (const CookReport report = checkout.cook({.frozen = true}); report.first_error() != nullptr) {
    end_test(to_string(*report.first_error()));
  }
  return cooked_files(checkout);
}

std::string outcomes_of(const CookReport& report) {
  std::string text;
  const auto add = [&](std::string_view word) {
    text.append(text.empty() ? "" : " ").append(word);
  };
  for (const CookedSource& source : report.sources) add(name_of(source.outcome));
  for (const Diagnostic& warning : report.warnings) add(name_of(warning.code));
  return text;
}

CacheOptions cache_at(const std::string& location) {
  return {.location = location, .timeout = std::chrono::minutes(5)};
}

}  // namespace meshkiln::test
