// The HTTP protocol of Bazel's remote cache: GET, HEAD and PUT on /cas/SHA256 and /ac/KEY.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <mutex>
#include <random>
#include <thread>
#include <vector>

#include "core/native_path.hpp"
#include "core/text.hpp"
#include "core/try.hpp"
#include "meshkiln/details.hpp"
#include "project/cache/http_libraries.hpp"
#include "project/cache/url.hpp"

namespace meshkiln::cache {
namespace {

using Clock = std::chrono::steady_clock;

/// Room for the page that comes with a refusal.
constexpr std::uint64_t largest_error_page = 64 << 10;

constexpr int most_attempts = 5;
/// The longest pause after the first attempt. It doubles with each further one.
constexpr std::chrono::milliseconds first_pause(100);

enum class Method : std::uint8_t { get, head, put };

/// One request and its answer.
struct Exchange {
  Method method = Method::get;
  std::string path{};
  Bytes sent{};
  std::uint64_t most = 0;

  Clock::time_point deadline{};

  // Of the latest attempt.
  CURLcode result = CURLE_OK;
  long status = 0;
  std::string received{};
  std::uint64_t moved = 0;
  /// What the server's Retry-After header asks for.
  curl_off_t retry_seconds = 0;

  [[nodiscard]] bool succeeded() const { return result == CURLE_OK && status / 100 == 2; }
  /// To a write, 204 means that it is done.
  [[nodiscard]] bool found_nothing() const {
    return method != Method::put && (status == 404 || status == 204);
  }
  /// Whether the server took the connection, and dropped it.
  [[nodiscard]] bool was_cut_off() const {
    constexpr std::array cuts{CURLE_SEND_ERROR,   CURLE_RECV_ERROR,        CURLE_GOT_NOTHING,
                              CURLE_PARTIAL_FILE, CURLE_SSL_CONNECT_ERROR, CURLE_HTTP2,
                              CURLE_HTTP2_STREAM};
    return status < 300 && std::ranges::count(cuts, result) != 0;
  }
  /// Every request may be repeated, since a file's name fixes what it means.
  [[nodiscard]] bool is_worth_repeating() const {
    constexpr std::array<long, 6> passing{408, 429, 500, 502, 503, 504};
    return was_cut_off() || std::ranges::count(passing, status) != 0;
  }
};

/// Up to half of it is left to chance, so that the cooks of one build do not all return at once.
std::chrono::milliseconds pause_after(int attempt, const Exchange& exchange) {
  const std::chrono::milliseconds longest = first_pause * (1 << (attempt - 1));
  const std::chrono::milliseconds pause = longest - longest * (std::random_device()() % 50) / 100;
  // No timeout is longer than a day, and more could overflow the clock.
  const std::chrono::seconds asked(std::min<curl_off_t>(exchange.retry_seconds, 1 << 20));
  return std::max<std::chrono::milliseconds>(pause, asked);
}

/// Memory grows with what arrives, and not with what a header claims.
std::size_t receive(char* data, std::size_t /*one*/, std::size_t size, void* context) {
  auto& exchange = *static_cast<Exchange*>(context);
  if (exchange.received.size() + size > std::max(exchange.most, largest_error_page)) return 0;
  try {
    exchange.received.append(data, size);
  } catch (const std::bad_alloc&) {
    return 0;
  }
  return size;
}

/// Each byte that moves puts the deadline off, so a large pack has time and a trickle has not.
int is_overdue(void* context, curl_off_t /*to_receive*/, curl_off_t received,
               curl_off_t /*to_send*/, curl_off_t sent) {
  auto& exchange = *static_cast<Exchange*>(context);
  exchange.moved = static_cast<std::uint64_t>(received + sent);
  return Clock::now() > exchange.deadline + transfer_allowance(exchange.moved);
}

Fault refusal_of(const Exchange& exchange) {
  const bool writing = exchange.method == Method::put;
  Fault fault{writing ? Loss::writing : Loss::everything,
              fmt::format("the cache answered a {} with HTTP status {}", writing ? "write" : "read",
                          exchange.status)};
  // bazel-remote answers 400 to a blob above max_blob_size, and 507 to one that it has no room for.
  if (writing && (exchange.status == 400 || exchange.status == 413 || exchange.status == 507)) {
    fault.loss = Loss::one_file;
    fault.message = fmt::format("the cache refused a file of {} bytes with HTTP status {}",
                                exchange.sent.size(), exchange.status);
    fault.hint = exchange.status == 507
                     ? "give the cache more room, which for bazel-remote is --max_size"
                     : "raise the server's limit on a file: --max_blob_size for bazel-remote, "
                       "client_max_body_size for nginx";
  } else if (exchange.status == 401 || exchange.status == 403) {
    fault.hint =
        "check MESHKILN_CACHE_TOKEN, MESHKILN_CACHE_USER and MESHKILN_CACHE_PASSWORD, or ~/.netrc";
    if (writing) fault.hint += "; or use --cache-read-only";
  } else if (exchange.status / 100 == 3) {
    fault.hint = "give the URL that it redirects to";
  }
  return fault;
}

/// libcurl's detailed messages are left out, since they can quote the URL or the server.
Fault fault_of(const Exchange& exchange) {
  if (exchange.status >= 300) return refusal_of(exchange);
  // A server that refuses a large file unread may close the connection before its answer arrives.
  if (exchange.method == Method::put && exchange.was_cut_off()) {
    return {
        Loss::one_file,
        fmt::format("the cache dropped the connection at a file of {} bytes", exchange.sent.size()),
        "check the server, and its limit on the size of a file"};
  }
  switch (exchange.result) {
    case CURLE_WRITE_ERROR:
      return damaged(exchange.path, "is too large");
    case CURLE_ABORTED_BY_CALLBACK:
    case CURLE_OPERATION_TIMEDOUT:
      return too_slow();
    case CURLE_READ_ERROR:  // Nothing else is read from a file.
      return {Loss::everything, "~/.netrc cannot be parsed",
              "look there for a quote that is not closed"};
    case CURLE_PEER_FAILED_VERIFICATION:
      return {Loss::everything, "the cache's TLS certificate cannot be verified",
              "check the host's name, or name the CA that signed the certificate"};
    default:
      return {Loss::everything, fmt::format("the cache cannot be reached: {}",
                                            http_libraries()->easy_strerror(exchange.result))};
  }
}

class HttpStore final : public Store {
 public:
  HttpStore(Url url, std::string_view token, const CacheOptions& options)
      : url_(std::move(url)), ca_file_(from_native(options.ca_file)), timeout_(options.timeout) {
    if (!token.empty()) authorization_ = fmt::format("Authorization: Bearer {}", token);
  }

  [[nodiscard]] std::string name() const override { return url_.shown; }

  Answer<std::string> hash(std::span<const std::byte> bytes) override {
    const Answer<HttpLibraries>& api = http_libraries();
    if (!api) return tl::unexpected(api.error());
    std::array<unsigned char, 32> sum{};
    if (api->digest(bytes.data(), bytes.size(), sum.data(), nullptr, api->sha256(), nullptr) != 1) {
      return tl::unexpected(Fault{Loss::everything, "OpenSSL offers no SHA-256"});
    }
    std::string digits;
    for (const unsigned char byte : sum) digits += fmt::format("{:02x}", byte);
    return digits;
  }

  Answer<std::optional<Bytes>> get(const std::string& path, std::uint64_t most) override {
    Answer<Exchange> done = perform({.method = Method::get, .path = path, .most = most});
    if (!done) return tl::unexpected(done.error());
    if (done->found_nothing()) return std::nullopt;
    if (done->received.size() > most) return tl::unexpected(damaged(path, "is too large"));
    return to_bytes(std::move(done->received));
  }

  Answer<bool> has(const std::string& path) override {
    return perform({.method = Method::head, .path = path}).map([](const Exchange& done) {
      return !done.found_nothing();
    });
  }

  Answer<void> put(const std::string& path, const Bytes& bytes) override {
    const Answer<Exchange> done = perform({.method = Method::put, .path = path, .sent = bytes});
    if (!done) return tl::unexpected(done.error());
    return {};
  }

 private:
  /// A handle, which keeps its connection open between requests, and the headers that it sends.
  struct Client {
    std::shared_ptr<CURL> handle{};
    std::shared_ptr<curl_slist> headers{};
  };

  Client take_client(const HttpLibraries& api) {
    const std::scoped_lock lock(mutex_);
    Client client;
    if (!idle_.empty()) {
      client = std::move(idle_.back());
      idle_.pop_back();
      return client;
    }
    client = {
        {api.easy_init(), api.easy_cleanup},
        {api.slist_append(nullptr, "Content-Type: application/octet-stream"), api.slist_free_all}};
    if (!client.handle || !client.headers) throw std::bad_alloc();
    if (authorization_.empty()) return client;
    if (!api.slist_append(client.headers.get(), authorization_.c_str())) throw std::bad_alloc();
    return client;
  }

  /// By libcurl's defaults, TLS is verified and no redirect is followed, so a secret goes to no
  /// other host.
  void prepare(const HttpLibraries& api, const Client& client, Exchange& exchange) const {
    api.easy_reset(client.handle.get());
    const auto set = [&](CURLoption option, auto value) {
      if (exchange.result != CURLE_OK) return;
      exchange.result = api.easy_setopt(client.handle.get(), option, value);
    };
    set(CURLOPT_URL, (url_.whole + "/" + exchange.path).c_str());
    set(CURLOPT_HTTPHEADER, client.headers.get());
    set(CURLOPT_USERAGENT, "meshkiln");
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_CONNECTTIMEOUT_MS, static_cast<long>(timeout_.count()));
    set(CURLOPT_WRITEFUNCTION, &receive);
    set(CURLOPT_WRITEDATA, &exchange);
    set(CURLOPT_XFERINFOFUNCTION, &is_overdue);
    set(CURLOPT_XFERINFODATA, &exchange);
    set(CURLOPT_NOPROGRESS, 0L);
    if (authorization_.empty() && !url_.has_password) set(CURLOPT_NETRC, long{CURL_NETRC_OPTIONAL});
    if (url_.is_loopback) set(CURLOPT_PROXY, "");
    if (!ca_file_.empty()) set(CURLOPT_CAINFO, ca_file_.c_str());
    if (exchange.method == Method::head) set(CURLOPT_NOBODY, 1L);
    if (exchange.method != Method::put) return;
    // Unlike CURLOPT_UPLOAD, this sends from memory, and again if a kept connection has closed.
    set(CURLOPT_CUSTOMREQUEST, "PUT");
    set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(exchange.sent.size()));
    set(CURLOPT_POSTFIELDS, exchange.sent.data());
  }

  void send(const HttpLibraries& api, Exchange& exchange) {
    exchange = {exchange.method, exchange.path, exchange.sent, exchange.most, exchange.deadline};
    Client client = take_client(api);
    prepare(api, client, exchange);
    if (exchange.result == CURLE_OK) {
      exchange.result = api.easy_perform(client.handle.get());
      api.easy_getinfo(client.handle.get(), CURLINFO_RESPONSE_CODE, &exchange.status);
      api.easy_getinfo(client.handle.get(), CURLINFO_RETRY_AFTER, &exchange.retry_seconds);
    }
    const std::scoped_lock lock(mutex_);
    idle_.push_back(std::move(client));
  }

  /// A fault, unless it succeeded or is a read that found nothing. All attempts share one timeout.
  Answer<Exchange> perform(Exchange exchange) {
    const Answer<HttpLibraries>& api = http_libraries();
    if (!api) return tl::unexpected(api.error());
    exchange.deadline = Clock::now() + timeout_;
    for (int attempt = 1;; ++attempt) {
      send(*api, exchange);
      if (exchange.succeeded() || exchange.found_nothing()) return exchange;
      if (attempt == most_attempts || !exchange.is_worth_repeating()) break;
      exchange.deadline += transfer_allowance(exchange.moved);
      const std::chrono::milliseconds pause = pause_after(attempt, exchange);
      if (Clock::now() + pause >= exchange.deadline) break;
      std::this_thread::sleep_for(pause);
    }
    return tl::unexpected(fault_of(exchange));
  }

  Url url_;
  std::string authorization_;
  std::string ca_file_;
  std::chrono::milliseconds timeout_;
  std::mutex mutex_;
  std::vector<Client> idle_;
};

/// A secret that was read from a file may end in a line break. Its spaces count.
Result<std::string> one_line(const char* name, const std::string& secret) {
  std::string line = secret.substr(0, secret.find_last_not_of("\r\n") + 1);
  if (std::ranges::none_of(line, [](unsigned char c) { return c < ' '; })) return line;
  return fail(InvalidArgument{name, "text with control characters", "one line of text"});
}

}  // namespace

Result<std::unique_ptr<Store>> open_http_store(const CacheOptions& options) {
  // Such a store answers every call with the fault, which costs the cook one warning.
  if (!http_libraries()) return std::make_unique<HttpStore>(Url{}, "", options);
  MESHKILN_TRY(const std::string user, one_line("the cache's user name", options.user));
  MESHKILN_TRY(const std::string password, one_line("the cache's password", options.password));
  MESHKILN_TRY(Url url, parse_url(options.location, user, password));
  const std::string_view token = trim(options.token);
  if (std::ranges::any_of(token, [](unsigned char c) { return c < ' ' || c > '~'; })) {
    return fail(InvalidArgument{"the cache's token", "text with control or non-ASCII characters",
                                "one line of ASCII"});
  }
  if (token.empty() && !password.empty() && !url.has_user) {
    return fail(InvalidArgument{"the cache's user name", "left out",
                                "given with a password, for the command in MESHKILN_CACHE_USER"});
  }
  return std::make_unique<HttpStore>(std::move(url), token, options);
}

}  // namespace meshkiln::cache
