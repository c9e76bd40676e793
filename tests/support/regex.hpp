#pragma once

// POSIX's extended expressions. Those of GoogleTest lack groups and brackets on Windows.

#include <gmock/gmock.h>

#include <string>

namespace meshkiln::test {

[[nodiscard]] testing::Matcher<const std::string&> matches_regex(const std::string& pattern);
[[nodiscard]] testing::Matcher<const std::string&> contains_regex(const std::string& pattern);

}  // namespace meshkiln::test
