#include "support/regex.hpp"

#include <regex>

namespace meshkiln::test {

testing::Matcher<const std::string&> matches_regex(const std::string& pattern) {
  return contains_regex("^(" + pattern + ")$");
}

testing::Matcher<const std::string&> contains_regex(const std::string& pattern) {
  const auto is_found = [expression =
                             std::regex(pattern, std::regex::extended)](const std::string& text) {
    return std::regex_search(text, expression);
  };
  return testing::ResultOf("search for " + pattern, is_found, true);
}

}  // namespace meshkiln::test
