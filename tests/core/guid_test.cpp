#include "meshkiln/guid.hpp"

#include <gmock/gmock.h>

#include <chrono>

#include "support/regex.hpp"

namespace meshkiln::test {
namespace {

TEST(Guid, Version5AgreesWithPythonsUuid5) {
  const Guid dns = parse_guid("6BA7B810-9dad-11d1-80b4-00c04fd430c8").value();
  EXPECT_EQ(to_string(derive_guid(dns, "www.example.com")), "2ed6657d-e927-568b-95e1-2665a8aea6a2");
  // The padding of these ends a block, and needs another.
  EXPECT_EQ(to_string(derive_guid(dns, std::string(39, 'x'))),
            "2f80c0d1-1c62-579f-8d68-e61ad5592c9b");
  EXPECT_EQ(to_string(derive_guid(dns, std::string(40, 'x'))),
            "e56fd57a-7633-5e1d-8f80-70e05ac413e5");
}

TEST(Guid, Version7HoldsTheTimeAndDiffersEachTime) {
  const Guid guid = new_guid();
  std::int64_t time = 0;
  for (std::size_t i = 0; i < 6; ++i) time = time * 256 + guid.bytes[i];
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  EXPECT_LT(abs(now - std::chrono::milliseconds(time)), std::chrono::minutes(10));
  EXPECT_THAT(to_string(guid), matches_regex(".{14}7.{4}[89ab].{16}"));
  EXPECT_NE(guid, new_guid());
  EXPECT_EQ(parse_guid(to_string(guid)), guid);
}

TEST(Guid, OnlyTheFullFormParses) {
  for (const char* text :
       {"", "6ba7b8109dad11d180b400c04fd430c8", "6ba7b810-9dad-11d1-80b4-00c04fd430cg",
        "6ba7b810-9dad-11d1-80b4+00c04fd430c8"}) {
    EXPECT_FALSE(parse_guid(text)) << text;
  }
}

}  // namespace
}  // namespace meshkiln::test
