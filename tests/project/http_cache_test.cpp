#include <fmt/core.h>

#include <set>
#include <sstream>

#include "project/cache/action_result.hpp"
#include "project/cache/url.hpp"
#include "project/nginx.hpp"
#include "project/team.hpp"

namespace meshkiln::test {
namespace {

using namespace std::chrono_literals;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::MatchesRegex;
using testing::Not;
using testing::StartsWith;

class HttpCache : public testing::Test {
 protected:
  /// Cooks a new checkout. Whatever the cache does, the output must be that of a cook without one.
  CookReport cook(const CacheOptions& options) const {
    const Checkout checkout(project);
    CookReport report = checkout.cook({.cache = options});
    EXPECT_EQ(cooked_files(checkout), cooked_alone(project));
    return report;
  }

  /// The one warning of a cook that got nothing from the cache.
  [[nodiscard]] std::string trouble_with(const CacheOptions& options) const {
    const CookReport report = cook(options);
    EXPECT_EQ(outcomes_of(report), "cooked cooked cooked cache-unavailable");
    return report.warnings.empty() ? "" : to_string(report.warnings[0]);
  }

  void expect_sharing(const CacheOptions& options) const {
    EXPECT_EQ(outcomes_of(cook(options)), "cooked cooked cooked");
    EXPECT_EQ(outcomes_of(cook(options)), "cached cached cached");
  }

  /// All that the command prints for a new checkout, with `home` and these variables in its
  /// environment.
  [[nodiscard]] std::string command(std::vector<std::string> words, const std::string& url) const {
    const Checkout checkout(project);
    words.insert(words.begin(),
                 {"env", "-u", "NETRC", "MESHKILN_CACHE_TOKEN=", "MESHKILN_CACHE_USER=",
                  "MESHKILN_CACHE_PASSWORD=", "HOME=" + home.text()});
    words.insert(words.end(), {built_path("meshkiln"), "cook", checkout.path(), "--json", "--cache",
                               url, "--cache-timeout", "300"});
    const Outcome outcome = run_program(words);
    return fmt::format("{} {}{}", outcome.status, outcome.out, outcome.err);
  }

  static CacheOptions at(const Nginx& server) { return cache_at("http://" + server.address()); }

  /// Gives "rock.obj", which is then cooked first, a pack of over 1 MB.
  void enlarge_rock() const {
    std::string terrain;
    for (int i = 0; i < 30'000; ++i) {
      terrain += fmt::format("v {0} 0 0\nv {0} 1 0\nv {0} 0 1\nf -3 -2 -1\n", i);
    }
    project.write("rock.obj", terrain);
    project.import();
  }

  /// The log of a cook on one thread, which the server must not serve.
  [[nodiscard]] std::string requests_to(const std::string& directives,
                                        std::chrono::milliseconds timeout) const {
    Nginx server({.directives = directives});
    const ThreadExecutor one(1);
    const CookReport report = Checkout(project).cook(
        {.cache = {.location = at(server).location, .timeout = timeout}, .executor = &one});
    EXPECT_EQ(outcomes_of(report), "cooked cooked cooked cache-unavailable");
    server.stop();
    return server.files().read("access.log");
  }

  TeamProject project;
  Scratch home;
};

TEST_F(HttpCache, SpeaksBazelsLayoutWithBlobsFirst) {
  Nginx server;
  expect_sharing(cache_at("http://" + server.address() + "/game/"));
  server.stop();

  std::set<std::string> blobs;
  int entries = 0;
  std::istringstream log(server.files().read("access.log"));
  for (std::string method, path, status; log >> method >> path >> status;) {
    EXPECT_THAT(path, MatchesRegex("/game/(ac|cas)/[0-9a-f]{64}"));
    if (method != "PUT") continue;
    const std::string file = server.files() / ("store" + path);
    if (path.starts_with("/game/cas/")) {
      const std::string hash = path.substr(path.size() - 64);
      EXPECT_THAT(run_program({"sha256sum", file}).out, StartsWith(hash));
      blobs.insert(fmt::format("{} {}", hash, read_file(file).size()));
      continue;
    }
    ++entries;
    const cache::ActionResult result = cache::decode_action_result(read_file(file)).value();
    for (const char* name : {"pack", "receipt.json"}) {
      EXPECT_TRUE(blobs.contains(fmt::format("{} {}", result.at(name).hash, result.at(name).size)));
    }
  }
  EXPECT_EQ(blobs.size(), 8);
  EXPECT_EQ(entries, 7);
}

TEST_F(HttpCache, ReadOnlySendsNothing) {
  Nginx server;
  CacheOptions options = at(server);
  options.read_only = true;
  EXPECT_EQ(outcomes_of(cook(options)), "cooked cooked cooked");
  server.stop();
  EXPECT_THAT(server.files().read("access.log"), MatchesRegex("(GET [^ ]* 404\n)+"));
}

TEST_F(HttpCache, APackThatIsRefusedAsTooLargeKeepsNoOtherOut) {
  enlarge_rock();
  const Nginx stock;
  EXPECT_THAT(trouble_with(at(stock)), HasSubstr("client_max_body_size"));
  EXPECT_EQ(outcomes_of(cook(at(stock))), "cached cached cooked cache-unavailable");
  expect_sharing(at(Nginx({.directives = "client_max_body_size 0;"})));
}

TEST_F(HttpCache, BazelRemotesRefusalsOfALargePackCostOnlyThatPack) {
  enlarge_rock();
  const ThreadExecutor one(1);
  // With 444, nginx closes the connection and sends nothing.
  for (const auto& [status, hint] :
       {std::pair{400, "--max_blob_size"}, {507, "--max_size"}, {444, "limit"}}) {
    const Nginx server(
        {.directives = fmt::format(
             "client_max_body_size 0; if ($content_length ~ .......) {{ return {}; }}", status)});
    const CookReport report = Checkout(project).cook({.cache = at(server), .executor = &one});
    ASSERT_EQ(outcomes_of(report), "cooked cooked cooked cache-unavailable") << status;
    EXPECT_THAT(report.warnings[0].hint, HasSubstr(hint));
    CacheOptions reader = at(server);
    reader.read_only = true;
    EXPECT_EQ(outcomes_of(Checkout(project).cook({.cache = reader})), "cached cached cooked")
        << status;
  }
}

TEST_F(HttpCache, NoContentIsAMiss) {
  Nginx server({.directives = R"(
      if (!-f $request_filename) { set $missing $request_method; }
      if ($missing ~ GET|HEAD) { return 204; })"});
  expect_sharing(at(server));
  server.stop();
  EXPECT_THAT(server.files().read("access.log"), ContainsRegex("GET [^ ]* 204.*HEAD [^ ]* 204"));
}

TEST_F(HttpCache, APassingFailureOfAReadCostsNothing) {
  for (const int status : {408, 429, 500, 502, 503, 504, 444}) {
    Nginx server({.directives = fmt::format(R"(
        reset_timedout_connection on;
        set $number $connection.$connection_requests;
        if ($number = 1.1) {{ return {}; }})",
                                            status)});
    expect_sharing(at(server));
    server.stop();
    EXPECT_THAT(server.files().read("access.log"), HasSubstr(fmt::format(" {}\n", status)));
  }
}

TEST_F(HttpCache, APassingFailureOfAWriteCostsNothing) {
  Nginx server({.directives = R"(
      set $number $request_method$connection_requests;
      if ($number ~ "PUT.*[13579]$") { return 503; })"});
  expect_sharing(at(server));
  server.stop();
  EXPECT_THAT(server.files().read("access.log"), ContainsRegex("PUT [^ ]* 503"));
}

TEST_F(HttpCache, RepeatsAreBoundedInNumberAndByTheTimeout) {
  EXPECT_THAT(requests_to("return 503;", 5min), MatchesRegex("(GET [^ ]* 503\n){5}"));
  EXPECT_THAT(requests_to("add_header Retry-After 600 always; return 429;", 5min),
              MatchesRegex("GET [^ ]* 429\n"));
  EXPECT_THAT(requests_to("return 403;", 5min), MatchesRegex("GET [^ ]* 403\n"));
}

TEST_F(HttpCache, AFullOneIsStillRead) {
  const Nginx server({.directives = R"(
      if (-f $document_root/full) { set $state $request_method; }
      if ($state = PUT) { return 507; })"});
  expect_sharing(at(server));
  server.files().write("store/full", "");
  // The largest model is cooked first.
  project.write("chair.obj", project.read("chair.obj") + std::string(1000, '\n'));
  const CookReport report = cook(at(server));
  EXPECT_EQ(outcomes_of(report), "cooked cached cached cache-unavailable");
  EXPECT_THAT(report.warnings.at(0).message, HasSubstr("507"));
}

TEST_F(HttpCache, ACorruptBlobIsCookedHereAndReplaced) {
  const Nginx server;
  expect_sharing(at(server));
  for (const auto& [name, text] : server.files().contents()) {
    if (!name.starts_with("store/cas/") || text.starts_with('{')) continue;
    server.files().write(name, std::string(text.size(), 'x'));
  }
  EXPECT_THAT(trouble_with(at(server)), HasSubstr("does not match its digest"));
  EXPECT_EQ(outcomes_of(cook(at(server))), "cached cached cached");
}

TEST_F(HttpCache, AServerThatIsNoCacheCostsOneWarning) {
  EXPECT_THAT(trouble_with(at(Nginx({.directives = "return 503;"}))), HasSubstr("503"));
  EXPECT_THAT(trouble_with(at(Nginx({.directives = "return 302 /login;"}))), HasSubstr("302"));
  EXPECT_THAT(trouble_with(at(Nginx({.directives = "return 444;"}))), HasSubstr("reached"));
  EXPECT_THAT(trouble_with(at(Nginx({.directives = "return 200 '<html>';"}))),
              HasSubstr("not an ActionResult"));
  const Nginx flood({.directives = "try_files /flood =404;"});
  flood.files().write("store/flood", std::string((16 << 20) + 1, 'x'));
  EXPECT_THAT(trouble_with(at(flood)), HasSubstr("too large"));
}

TEST_F(HttpCache, OneThatIsDownOrSlowCostsOneWarning) {
  const Port port;
  EXPECT_THAT(trouble_with(cache_at("http://" + port.address())), HasSubstr("cannot be reached"));
  port.listen();
  EXPECT_THAT(trouble_with({.location = "http://" + port.address(), .timeout = 100ms}),
              HasSubstr("too slow"));
  const Nginx trickle({.directives = "limit_rate 20; try_files /page =404;"});
  trickle.files().write("store/page", std::string(50'000, 'x'));
  EXPECT_THAT(trouble_with({.location = at(trickle).location, .timeout = 100ms}),
              HasSubstr("too slow"));
}

TEST_F(HttpCache, TheTokenIsSentAndNeverPrinted) {
  const Nginx server({.directives = R"(
      if ($http_authorization != "Bearer good-secret") { return 401 $http_authorization; })"});
  const auto with_token = [&](const std::string& token) {
    std::string printed = command({"MESHKILN_CACHE_TOKEN=" + token}, at(server).location);
    EXPECT_THAT(printed, Not(HasSubstr("secret")));
    return printed;
  };
  EXPECT_THAT(with_token(""), ContainsRegex(R"(^0 \{"cooked":3.*401)"));
  EXPECT_THAT(with_token("bad-secret"), ContainsRegex(R"(^0 \{"cooked":3.*401)"));
  EXPECT_THAT(with_token("secret\r\nX: y"), ContainsRegex("^2 .*invalid-argument"));
  EXPECT_THAT(with_token("good-secret"), Not(HasSubstr("cache-unavailable")));
  EXPECT_THAT(with_token("good-secret\n"), HasSubstr(R"("cached":3)"));
}

TEST_F(HttpCache, APasswordInTheUrlIsSentAndNeverPrinted) {
  const Nginx server({.directives = "auth_basic cache; auth_basic_user_file users;"});
  server.files().write("users", "artist:{PLAIN}good-secret\n");
  expect_sharing(cache_at("http://artist:good-secret@" + server.address()));
  const std::string printed = command({"NO_COLOR=1"}, "http://artist:secret@" + server.address());
  EXPECT_THAT(printed, HasSubstr("http://" + server.address() + ": warning[cache-unavailable]"));
  EXPECT_THAT(printed, Not(ContainsRegex("artist|secret")));
}

/// A cache that only "artist" may use, by a password that a URL could not hold as it is.
class CacheLogin : public HttpCache {
 protected:
  CacheLogin() { server.files().write("users", "artist:{PLAIN}secret@/%41+#\n"); }

  /// "in", "refused", or else all that the command printed.
  [[nodiscard]] std::string login(const std::vector<std::string>& variables,
                                  const std::string& in_url = {}) const {
    const std::string printed = command(variables, "http://" + in_url + server.address());
    EXPECT_THAT(printed, Not(ContainsRegex("artist|secret")));
    if (!printed.starts_with("0 ")) return printed;
    if (printed.find("HTTP status 401") != std::string::npos) return "refused";
    return printed.find("cache-unavailable") == std::string::npos ? "in" : printed;
  }

  const std::string user = "MESHKILN_CACHE_USER=artist";
  const std::string password = "MESHKILN_CACHE_PASSWORD=secret@/%41+#";
  const std::string wrong_password = "MESHKILN_CACHE_PASSWORD=old secret";
  const std::string netrc_login = " login artist password secret@/%41+#\n";
  Nginx server{{.directives = "auth_basic cache; auth_basic_user_file users;"}};
};

TEST_F(CacheLogin, ComesFromTheOptionsOrTheEnvironment) {
  CacheOptions options = at(server);
  options.user = "artist";
  options.password = "secret@/%41+#";
  expect_sharing(options);
  EXPECT_EQ(login({}), "refused");
  EXPECT_EQ(login({user, password}), "in");
  EXPECT_EQ(login({user, password + "\r\n"}), "in");
  EXPECT_EQ(login({user, wrong_password}), "refused");
  EXPECT_THAT(login({password}), ContainsRegex("^2 .*MESHKILN_CACHE_USER"));
  EXPECT_THAT(login({user, password + "\nmore"}), ContainsRegex("^2 .*control characters"));
}

TEST_F(CacheLogin, ComesFromTheNetrcEntryOfItsHostAlone) {
  home.write(".netrc", "machine elsewhere.example" + netrc_login);
  EXPECT_EQ(login({}), "refused");
  home.write(".netrc", "machine 127.0.0.1" + netrc_login);
  EXPECT_EQ(login({}), "in");
  home.write(".netrc", "machine 127.0.0.1 login other password x\nmachine 127.0.0.1" + netrc_login);
  EXPECT_EQ(login({user}), "in");
}

TEST_F(CacheLogin, TheTokenGoesBeforeTheUrlAndThatBeforeTheEnvironmentAndNetrc) {
  home.write(".netrc", "machine 127.0.0.1" + netrc_login);
  EXPECT_EQ(login({user, wrong_password}), "refused");
  const std::string in_url = "artist:secret%40%2F%2541+%23@";
  EXPECT_EQ(login({"MESHKILN_CACHE_USER=other", wrong_password}, in_url), "in");
  EXPECT_EQ(login({"MESHKILN_CACHE_TOKEN=secret", user, password}, in_url), "refused");
  home.write(".netrc", "");
  EXPECT_EQ(login({password}, "artist@"), "in");
}

TEST_F(CacheLogin, FollowsNoRedirect) {
  const Nginx moved({.directives = "return 307 http://" + server.address() + "$uri;"});
  EXPECT_THAT(command({user, password}, at(moved).location), HasSubstr("HTTP status 307"));
  server.stop();
  EXPECT_EQ(server.files().read("access.log"), "");
}

TEST_F(HttpCache, TlsIsVerified) {
  const Nginx server({.tls_name = "IP:127.0.0.1"});
  CacheOptions options = cache_at("https://" + server.address());
  EXPECT_THAT(trouble_with(options), HasSubstr("certificate cannot be verified"));
  options.ca_file = server.files() / "cert.pem";
  expect_sharing(options);
  const Nginx impostor({.tls_name = "DNS:elsewhere.example"});
  options.location = "https://" + impostor.address();
  options.ca_file = impostor.files() / "cert.pem";
  EXPECT_THAT(trouble_with(options), HasSubstr("certificate cannot be verified"));
}

TEST_F(HttpCache, LoopbackTakesNoProxy) {
  const Nginx server;
  const Port proxy;
  expect_sharing(at(server));
  EXPECT_THAT(command({"http_proxy=http://" + proxy.address()}, at(server).location),
              HasSubstr(R"("cached":3)"));
}

TEST(CacheUrl, IsShownWithoutItsPassword) {
  const cache::Url url = value_of(cache::parse_url("HTTPS://me:se%40cret@cache.example:8/game/"));
  EXPECT_EQ(url.whole, "https://me:se%40cret@cache.example:8/game");
  EXPECT_EQ(url.shown, "https://cache.example:8/game");
  EXPECT_FALSE(url.is_loopback);
  for (const char* near : {"http://127.0.0.1:8", "http://[::1]:8/", "http://LocalHost"}) {
    EXPECT_TRUE(value_of(cache::parse_url(near)).is_loopback) << near;
  }
  EXPECT_FALSE(value_of(cache::parse_url("http://127.example")).is_loopback);
  for (const char* bad : {"ftp://me:secret@host", "http://me:secret/x@host", "http://host?secret",
                          "http://me:secret#@host", "http://me:secret@", "http://me:1/secret@host",
                          "http://me:a@secret@host", "http://me:a secret@host", "http://",
                          "http://me:1/secret@host/../x"}) {
    const Diagnostic error = error_of(cache::parse_url(bad));
    EXPECT_EQ(error.code, Code::invalid_argument) << bad;
    EXPECT_THAT(to_json(error), Not(HasSubstr("secret")));
  }
  const SmallProject project;
  EXPECT_EQ(run_meshkiln({"cook", project.text(), "--cache", "s3://bucket"}).status, 2);
}

}  // namespace
}  // namespace meshkiln::test
