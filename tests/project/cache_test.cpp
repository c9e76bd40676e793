#include "project/cache/cache.hpp"

#include "meshkiln/project/lookup.hpp"
#include "project/cache/url.hpp"
#include "project/team.hpp"

namespace meshkiln::test {
namespace {

using namespace std::chrono_literals;
using namespace std::string_literals;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

/// The first checkout has filled a folder cache.
class FolderCache : public testing::Test {
 protected:
  void SetUp() override { ASSERT_EQ(cook(first), "cooked cooked cooked"); }

  /// Whatever the cache holds, the output must be that of a cook without one.
  [[nodiscard]] std::string cook(const SmallProject& project) const {
    const CookReport report = project.cook({.cache = options});
    EXPECT_EQ(cooked_files(project), cooked_alone(project));
    return outcomes_of(report);
  }

  [[nodiscard]] static Receipt receipt_of(const SmallProject& project, const std::string& stem) {
    for (const auto& [name, text] : cooked_files(project)) {
      if (name.starts_with(stem) && name.ends_with(receipt_suffix)) {
        return value_of(parse_receipt(to_bytes(text), name));
      }
    }
    end_test("no receipt for " + stem);
  }

  /// Files `receipt` with this pack, as a faulty or hostile writer might.
  void plant(Receipt receipt, const std::string& pack) const {
    receipt.name = receipt.inputs.output_name();
    receipt.digest = digest_of(pack);
    const Scratch scratch;
    value_of(cache::Cache::open(options, {}))->share(receipt, scratch.write("planted", pack));
  }

  TeamProject first;
  SmallProject store;
  CacheOptions options = cache_at(store / "a cache");
};

TEST_F(FolderCache, AnotherCheckoutCooksNothing) {
  const Checkout second(first);
  const CookReport report = second.cook({.frozen = true, .cache = options});
  EXPECT_EQ(outcomes_of(report), "cached cached cached");
  EXPECT_EQ(report.textures_cached, 1);
  EXPECT_EQ(report.textures_cooked, 0);
  EXPECT_EQ(cooked_files(second), cooked_files(first));
  EXPECT_THAT(value_of(verify({.project = second.path()})).problems, IsEmpty());
  EXPECT_EQ(cook(second), "current current current");
}

TEST_F(FolderCache, EachInputIsPartOfTheKey) {
  const auto after = [&](const std::function<void(const SmallProject&)>& change) {
    const Checkout changed(first);
    change(changed);
    std::string outcomes = cook(changed);
    // The original's entries are no longer the latest, and still there.
    EXPECT_EQ(cook(Checkout(first)), "cached cached cached");
    return outcomes;
  };
  using Project = const SmallProject&;
  EXPECT_EQ(after([](Project p) { p.edit("rock.obj", "v 3", "v 4"); }), "cached cached cooked");
  EXPECT_EQ(after([](Project p) { p.edit("chair.mtl", "Kd 1", "Kd 0"); }), "cooked cached cached");
  EXPECT_EQ(after([](Project p) { p.write("dark wood.png", png_text(2)); }),
            "cooked cooked cached");
  EXPECT_EQ(after([](Project p) { p.set("dark wood.png", R"({"textures": {"mips": false}})"); }),
            "cooked cooked cached");
  EXPECT_EQ(after([](Project p) { p.set("rock.obj", R"({"space": {"unit": 2}})"); }),
            "cached cached cooked");
  EXPECT_EQ(after([](Project p) { p.remove("rock.obj.meta.json"); }), "cached cached cooked");
  EXPECT_EQ(after([](Project p) { p.remove("dark wood.png.meta.json"); }), "cooked cooked cached");
  EXPECT_EQ(after([](Project p) { p.write("meshkiln.json", "{}"); }), "cooked cooked cooked");
  EXPECT_EQ(outcomes_of(Checkout(first).cook({.cache = options, .limits = {.image_side = 8}})),
            "cooked cooked cooked");
}

TEST_F(FolderCache, AFileThatWasMissingIsPartOfTheKey) {
  first.write_textured("rock", "map_Kd moss.png");
  first.set("rock.obj", R"({"allow": ["texture-missing"]})");
  EXPECT_EQ(cook(first), "current current cooked");
  EXPECT_EQ(cook(Checkout(first)), "cached cached cached");
  for (const std::string name : {"moss.png", "MOSS.PNG", "textures/moss.png"}) {
    const Checkout second(first);
    second.write(name, png_text(3));
    EXPECT_EQ(cook(second), "cached cached cooked") << name;
  }
}

TEST_F(FolderCache, AFrozenCookStillWantsItsSidecars) {
  const Checkout second(first);
  first.edit("rock.obj", "o Rock", "o Stone");
  EXPECT_EQ(cook(first), "current current cooked");
  second.write("rock.obj", first.read("rock.obj"));
  EXPECT_EQ(failure_of(second.cook({.frozen = true, .cache = options})).code, Code::meta_missing);
  EXPECT_EQ(cook(second), "current current cached");
  EXPECT_EQ(second.contents(".meta.json"), first.contents(".meta.json"));
}

TEST_F(FolderCache, ACurrentTextureGoesWithItsModel) {
  store.remove("a cache");
  first.edit("chair.mtl", "Kd 1", "Kd 0");
  EXPECT_EQ(cook(first), "cooked current current");
  const CookReport report = Checkout(first).cook({.cache = options});
  EXPECT_EQ(outcomes_of(report), "cached cooked cooked");
  EXPECT_EQ(report.textures_cached, 1);
}

TEST_F(FolderCache, ReadOnlyWritesNothing) {
  const auto before = store.contents();
  options.read_only = true;
  const Checkout second(first);
  second.edit("rock.obj", "v 3", "v 4");
  EXPECT_EQ(cook(second), "cached cached cooked");
  options.location = store / "mistyped";
  EXPECT_EQ(cook(Checkout(first)), "cooked cooked cooked cache-unavailable");
  EXPECT_EQ(store.contents(), before);
}

TEST_F(FolderCache, OneThatCannotBeWrittenCostsOneWarning) {
  options.location = store.write("a file", "");
  EXPECT_EQ(cook(Checkout(first)), "cooked cooked cooked cache-unavailable");
}

TEST_F(FolderCache, AnyFileMayBeDamagedOrEvicted) {
  for (const auto& [name, text] : store.contents()) {
    std::string flipped = text;
    flipped[text.size() / 2] ^= 1;
    for (const std::string& damaged : {flipped, text.substr(0, text.size() - 1), text + "x"}) {
      store.write(name, damaged);
      const CookReport report = Checkout(first).cook({.cache = options});
      EXPECT_EQ(report.first_error(), nullptr);
      if (name.find("/cas/") == std::string::npos) continue;
      EXPECT_THAT(codes_of(report.warnings), testing::ElementsAre(Code::cache_unavailable)) << name;
      EXPECT_EQ(store.read(name), text) << "it was not replaced";
    }
    store.write(name, flipped);
    static_cast<void>(cook(Checkout(first)));
    store.remove(name);
    EXPECT_THAT(cook(Checkout(first)), Not(HasSubstr("cache-unavailable"))) << name;
    store.write(name, text);
  }
}

TEST_F(FolderCache, AWhollyCorruptOneCostsOneWarningAndHeals) {
  for (const std::string& name : store.files()) {
    if (name.find("/ac/") != std::string::npos) store.write(name, "<html>");
  }
  EXPECT_EQ(cook(Checkout(first)), "cooked cooked cooked cache-unavailable");
  EXPECT_EQ(cook(Checkout(first)), "cached cached cached");
}

TEST_F(FolderCache, APackMustFitItsReceiptAndItsSource) {
  const Receipt rock = receipt_of(first, "rock");
  const std::string chair_pack = first.read(".cooked/" + receipt_of(first, "chair").pack_file());
  for (const std::string& pack : {chair_pack, "no pack at all"s}) {
    plant(rock, pack);
    EXPECT_EQ(cook(Checkout(first)), "cached cached cooked cache-unavailable");
  }

  // A sound pack of the same source, with an asset that its sidecar lacks.
  const Checkout other(first);
  other.write("rock.obj", obj_text({{"Rock", 3}, {"Pebble", 4}}));
  other.cook();
  Receipt forged = receipt_of(other, "rock");
  const std::string pack = other.read(".cooked/" + forged.pack_file());
  forged.inputs = rock.inputs;
  plant(forged, pack);
  EXPECT_EQ(cook(Checkout(first)), "cached cached cooked cache-unavailable");
}

TEST_F(FolderCache, AReceiptCannotLeadTheCookOutOfTheProject) {
  const Receipt rock = receipt_of(first, "rock");
  const std::string secret = store.write("secret", "guessed");
  // Whether the cook took the receipt's word, which it does only after it has read the file.
  const auto confirms = [&](const std::string& path) {
    Receipt forged = rock;
    forged.inputs.files.push_back({path, to_string(digest_of("guessed"))});
    plant(forged, first.read(".cooked/" + rock.pack_file()));
    const Checkout second(first);
    second.write("inside", "guessed");
    make_link(secret, second / "link");
    return second.cook({.cache = options}).sources[2].pack != rock.pack_file();
  };
  EXPECT_TRUE(confirms("inside"));
  EXPECT_FALSE(confirms(secret));
  EXPECT_FALSE(confirms("../" + store.path().filename().string() + "/secret"));
  EXPECT_FALSE(confirms("link"));
}

TEST_F(FolderCache, AModelCannotPassForATexture) {
  Receipt forged = receipt_of(first, "rock");
  const std::string pack = first.read(".cooked/" + forged.pack_file());
  first.write("stone.obj", obj_text({{"Stone", 5}}));
  EXPECT_EQ(cook(first), "current current current cooked");
  forged.inputs.textures = {receipt_of(first, "stone").name};
  plant(forged, pack);
  first.remove(".cooked/" + receipt_of(first, "rock").pack_file());
  EXPECT_EQ(cook(first), "current current cached current");
}

TEST_F(FolderCache, TheCommandCountsWhatWasCached) {
  const Checkout second(first);
  const Outcome outcome = run_meshkiln({"cook", second.text(), "--cache", options.location,
                                        "--cache-timeout", "300", "--cache-read-only", "--json"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, HasSubstr(R"("cooked":0,"current":0,"cached":3,"failed":0)"));
  EXPECT_EQ(run_meshkiln({"cook", second.text(), "--cache", "host:9000"}).status, 2);
}

/// Every answer is late, though none so late that a request would time out.
class SluggishStore final : public cache::Store {
 public:
  SluggishStore(int& requests, cache::Connection::Clock::time_point& now)
      : requests_(requests), now_(now) {}
  [[nodiscard]] std::string name() const override { return "sluggish"; }
  cache::Answer<std::string> hash(std::span<const std::byte> /*bytes*/) override { return "0"; }
  cache::Answer<bool> has(const std::string& /*path*/) override { return false; }
  cache::Answer<void> put(const std::string& /*path*/, const Bytes& /*bytes*/) override {
    return {};
  }
  cache::Answer<std::optional<Bytes>> get(const std::string& /*path*/,
                                          std::uint64_t /*most*/) override {
    ++requests_;
    now_ += 160ms;
    return std::nullopt;
  }

 private:
  int& requests_;
  cache::Connection::Clock::time_point& now_;
};

TEST(CacheConnection, DelaysAddUpUntilTheStoreIsGivenUp) {
  int requests = 0;
  cache::Connection::Clock::time_point now;
  cache::Connection connection(std::make_unique<SluggishStore>(requests, now), {.timeout = 200ms},
                               [&] { return now; });
  for (int i = 0; i < 20; ++i) EXPECT_FALSE(connection.get_entry("key"));
  // Each is 60 ms over its allowance.
  EXPECT_EQ(requests, 4);
  EXPECT_THAT(connection.warning().value().message, HasSubstr("too slow"));
}

TEST(ActionResult, IsTheMessageOfTheRemoteExecutionApi) {
  // output_files { path: "pack" digest { hash: "ab" size_bytes: 300 } }
  const std::string message = "\x12\x0f\x0a\x04pack\x12\x07\x0a\x02"s + "ab\x10\xac\x02";
  const cache::ActionResult result{{"pack", {"ab", 300}}};
  EXPECT_EQ(cache::encode_action_result(result), message);
  // exit_code: 0, execution_metadata { worker: "w" }
  EXPECT_EQ(cache::decode_action_result("\x20\x00"s + message + "\x4a\x03\x0a\x01w"), result);

  for (std::size_t size = 1; size < message.size(); ++size) {
    EXPECT_FALSE(cache::decode_action_result(message.substr(0, size))) << size;
  }
  EXPECT_FALSE(cache::decode_action_result("\x12" + std::string(9, '\xff') + "\x01"));
  EXPECT_FALSE(cache::decode_action_result(cache::encode_action_result({{"pack", {"../x", 1}}})));
}

TEST(CacheUrl, AMistypedOneIsRefusedWithoutItsPassword) {
  const SmallProject project;
  for (const char* flag : {"--cahce=http://me:secret@127.0.0.1/", "--cache=me:secret@127.0.0.1/"}) {
    const Outcome outcome = run_meshkiln({"cook", project / ".", flag});
    EXPECT_EQ(outcome.status, 2) << flag;
    EXPECT_THAT(outcome.out + outcome.err, Not(HasSubstr("secret")));
  }
}

TEST(CopiedProject, ATextureThatIsNamedByAnAbsolutePathGoesStaleInTheCopy) {
  const SmallProject first;
  (void)first.write("rough.png", png_text(40));
  first.write_textured("cart", "map_Pr " + first / "rough.png");
  ASSERT_EQ(first.cook().first_error(), nullptr);

  const SmallProject copy;
  for (const auto& [name, text] : first.contents()) (void)copy.write(name, text);
  (void)copy.write("rough.png", png_text(200));
  EXPECT_THAT(outcomes_of(copy.cook()), Not(HasSubstr("current")));
}

TEST(CacheUrl, ADriveOrAFolderIsNone) {
  EXPECT_FALSE(cache::is_url("C://cache"));
  EXPECT_FALSE(cache::is_url("caches/http://a"));
}

}  // namespace
}  // namespace meshkiln::test
