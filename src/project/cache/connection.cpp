#include "project/cache/connection.hpp"

#include <algorithm>

namespace meshkiln::cache {
namespace {

/// What a request may take, beside the time for its bytes, without counting as a delay.
constexpr std::chrono::milliseconds request_allowance(100);
/// An entry names shared packs in fewer bytes than their receipt does, which has this limit too.
constexpr std::uint64_t largest_entry = 16 << 20;

std::span<const std::byte> bytes_of(std::string_view text) {
  return std::as_bytes(std::span(text));
}

}  // namespace

template <class Call>
auto Connection::ask(const Call& call) -> std::optional<typename decltype(call())::value_type> {
  if (!reads()) return std::nullopt;
  try {
    auto answer = call();
    if (answer) return std::move(*answer);
    note(std::move(answer.error()));
  } catch (const std::bad_alloc&) {
    note({Loss::one_file, "memory ran out for a file of the cache"});
  }
  return std::nullopt;
}

// A store that answers each of thousands of requests just within the timeout must be given up too.
// So delays add up, and quick answers pay them off. Requests that wait side by side share theirs.
template <class Call>
auto Connection::ask_timed(const Call& call) {
  std::unique_lock lock(mutex_);
  const int others_before = in_flight_++;
  lock.unlock();

  std::uint64_t moved = 0;
  const Clock::time_point start = now_();
  auto answer = ask([&] { return call(moved); });
  const auto late = now_() - start - request_allowance - transfer_allowance(moved);

  lock.lock();
  const int side_by_side = 1 + std::max(others_before, --in_flight_);
  delay_ = std::max<std::chrono::nanoseconds>(delay_ + late / side_by_side, {});
  const bool overdue = delay_ > timeout_;
  lock.unlock();
  if (overdue) note(too_slow());
  return answer;
}

bool Connection::reads() const {
  const std::scoped_lock lock(mutex_);
  return reads_;
}

bool Connection::writes() const {
  const std::scoped_lock lock(mutex_);
  return writes_;
}

std::optional<Bytes> Connection::get(const std::string& path, std::uint64_t most) {
  const auto found = ask_timed([&](std::uint64_t& moved) {
    Answer<std::optional<Bytes>> answer = store_->get(path, most);
    if (answer && *answer) moved = (*answer)->size();
    return answer;
  });
  return found ? *found : std::nullopt;
}

bool Connection::has(const std::string& path) {
  return ask_timed([&](std::uint64_t& /*moved*/) { return store_->has(path); }).value_or(false);
}

bool Connection::put(const std::string& path, const Bytes& bytes) {
  const auto send = [&](std::uint64_t& moved) {
    moved = bytes.size();
    return store_->put(path, bytes).map([] { return true; });
  };
  return writes() && ask_timed(send).has_value();
}

std::optional<std::string> Connection::entry_path(std::string_view key) {
  const std::optional<std::string> hash = ask([&] { return store_->hash(bytes_of(key)); });
  return hash ? std::optional("ac/" + *hash) : std::nullopt;
}

std::optional<ActionResult> Connection::get_entry(std::string_view key) {
  const std::optional<std::string> path = entry_path(key);
  if (!path) return std::nullopt;
  const std::optional<Bytes> message = get(*path, largest_entry);
  if (!message) return std::nullopt;
  std::optional<ActionResult> entry = decode_action_result(as_text(message->span()));
  if (!entry) note(damaged(*path, "is not an ActionResult"));
  return entry;
}

bool Connection::has_entry(std::string_view key) {
  const std::optional<std::string> path = entry_path(key);
  return path && has(*path);
}

void Connection::put_entry(std::string_view key, const ActionResult& entry) {
  if (const auto path = entry_path(key)) put(*path, to_bytes(encode_action_result(entry)));
}

std::optional<Bytes> Connection::get_blob(const BlobId& blob) {
  const std::string path = "cas/" + blob.hash;
  if (std::optional<Bytes> bytes = get(path, blob.size)) {
    const auto hash = [&] { return store_->hash(bytes->span()); };
    if (bytes->size() == blob.size && ask(hash) == blob.hash) return bytes;
    note(damaged(path, "does not match its digest"));
  }
  const std::scoped_lock lock(mutex_);
  suspect_.insert(blob.hash);
  return std::nullopt;
}

std::optional<BlobId> Connection::put_blob(const Bytes& bytes) {
  const std::optional<std::string> hash = ask([&] { return store_->hash(bytes.span()); });
  if (!hash) return std::nullopt;
  std::unique_lock lock(mutex_);
  const bool suspect = suspect_.contains(*hash);
  lock.unlock();
  const std::string path = "cas/" + *hash;
  if ((!suspect && has(path)) || put(path, bytes)) return BlobId{*hash, bytes.size()};
  return std::nullopt;
}

void Connection::note(Fault fault) {
  const std::scoped_lock lock(mutex_);
  if (fault.loss != Loss::one_file) writes_ = false;
  if (fault.loss == Loss::everything) reads_ = false;
  if (!first_fault_) first_fault_ = std::move(fault);
}

std::optional<Diagnostic> Connection::warning() const {
  const std::scoped_lock lock(mutex_);
  if (!first_fault_) return std::nullopt;
  Diagnostic warning =
      diagnose(Code::cache_unavailable,
               Description{.message = first_fault_->message, .hint = first_fault_->hint},
               {.file = store_->name()});
  warning.severity = Severity::warning;
  return warning;
}

}  // namespace meshkiln::cache
