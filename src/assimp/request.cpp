#include "assimp/request.hpp"

#include <fmt/core.h>

#include <cstdlib>

#include "core/limit_fields.hpp"
#include "core/try.hpp"

namespace meshkiln::assimp {

std::vector<std::string> request_for(const std::string& program, const std::string& root,
                                     const ReadContext& context) {
  const LoadOptions& load = context.options();
  std::vector<std::string> words{program, root.empty() ? "." : root, context.path(),
                                 fmt::format("{}", load.crease_angle),
                                 fmt::format("{}{}{}", load.fill_normals ? "n" : "",
                                             load.materials ? "m" : "", load.clips ? "c" : "")};
  const auto add = [&](const char* option, std::string value) {
    words.emplace_back(option);
    words.push_back(std::move(value));
  };
  for (const std::string& folder : load.search_paths) add("--search-path", folder);
  for (const std::string& folder : load.allowed_roots) add("--allow-root", folder);
  if (!load.encoding.empty()) add("--encoding", load.encoding);
  for (const LimitField& field : limit_fields) {
    add("--limit", fmt::format("{}={}", field.name, load.limits.*field.member));
  }
  return words;
}

Result<LoadOptions> options_of_request(std::span<const std::string> words) {
  const auto malformed = [] { return fail(Code::invalid_argument, "the request is malformed"); };
  if (words.size() < 2 || words.size() % 2 != 0) return malformed();
  const auto wants = [&](char letter) { return words[1].find(letter) != std::string::npos; };
  // The child never leaves the "C" locale.
  LoadOptions options{.fill_normals = wants('n'),
                      .crease_angle = std::strtof(words[0].c_str(), nullptr),
                      .materials = wants('m'),
                      .clips = wants('c')};
  for (std::size_t i = 2; i < words.size(); i += 2) {
    if (words[i] == "--search-path") {
      options.search_paths.push_back(words[i + 1]);
    } else if (words[i] == "--allow-root") {
      options.allowed_roots.push_back(words[i + 1]);
    } else if (words[i] == "--encoding") {
      options.encoding = words[i + 1];
    } else if (words[i] == "--limit") {
      MESHKILN_CHECK(set_limit(options.limits, words[i + 1]));
    } else {
      return malformed();
    }
  }
  return options;
}

}  // namespace meshkiln::assimp
