#include "project/team.hpp"

namespace meshkiln::test {
namespace {

TEST(HttpCache, ABuildWithoutItRefusesAUrl) {
  const TeamProject project;
  const Diagnostic error =
      error_of(cook(project.path(), {.cache = cache_at("http://me:secret@cache.invalid")}));
  EXPECT_EQ(error.code, Code::feature_disabled);
  EXPECT_THAT(to_json(error), testing::Not(testing::HasSubstr("secret")));
}

}  // namespace
}  // namespace meshkiln::test
