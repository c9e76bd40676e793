#include "project/output/routes.hpp"

#include <algorithm>
#include <map>

#include "core/paths.hpp"
#include "core/platform/entries.hpp"
#include "input/allowed_roots.hpp"

namespace meshkiln {
namespace {

std::string target_of(ProjectFiles& files, const std::string& path) {
  const std::string on_disk = files.on_disk(path);
  if (platform::is_link(on_disk)) {
    return path_within(files.root(), on_disk);
  }
  return normalize_path(files.real_path(path));
}

std::string root_holding(const Project& project, const std::string& target) {
  if (project.options.allowed_roots.empty()) return {};
  const DiskFileSystem disk;
  const std::string real = disk.resolve(project.files.on_disk(target));
  std::string innermost;
  for (const std::string& given : project.options.allowed_roots) {
    std::string root = disk.resolve(given);
    if (root.size() > innermost.size() && lies_in(real, root)) innermost = std::move(root);
  }
  if (innermost.empty()) return {};
  std::string root = path_within(project.files.root(), innermost);
  // A root around the project allows nothing more within it.
  return is_outside(root) && !is_outside(target) ? std::string() : root;
}

}  // namespace

std::vector<Route> routes_of(Project& project, const std::vector<Input>& inputs) {
  std::vector<Route> routes;
  for (const Input& input : inputs) {
    if (input.state == "missing") continue;
    Route route{input.path, target_of(project.files, input.path)};
    route.root = root_holding(project, route.target);
    if (route.target != normalize_path(route.path) || !route.root.empty()) {
      routes.push_back(std::move(route));
    }
  }
  return routes;
}

std::string why_routes_differ(Project& project, const std::vector<Input>& inputs,
                              const std::vector<Route>& recorded) {
  std::map<std::string, std::pair<Route, Route>> routes;
  const auto of = [&](const std::string& path) -> std::pair<Route, Route>& {
    const Route plain{path, normalize_path(path)};
    return routes.try_emplace(path, plain, plain).first->second;
  };
  for (const Route& route : recorded) of(route.path).first = route;
  for (const Route& route : routes_of(project, inputs)) of(route.path).second = route;
  for (const auto& [path, both] : routes) {
    if (both.first.target != both.second.target) return path + " leads elsewhere";
    if (both.first.root != both.second.root && project.options.knows_roots) {
      return "the allowed roots changed for " + path;
    }
  }
  return {};
}

}  // namespace meshkiln
