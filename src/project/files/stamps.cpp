#include "project/files/stamps.hpp"

#include <algorithm>
#include <chrono>
#include <cstring>

namespace meshkiln {
namespace {

// The file is the tag, then for each path its `Known`, itself and a zero, and last a digest of all.
constexpr std::string_view tag = "meshkiln stamps 1\n";

template <class T>
void append(std::string& text, const T& value) {
  text += as_text(std::as_bytes(std::span(&value, 1)));
}

template <class T>
T read_at(std::string_view text, std::size_t offset) {
  T value;
  std::memcpy(&value, text.data() + offset, sizeof value);
  return value;
}

}  // namespace

bool Stamps::has_settled(const platform::FileStamp& stamp) {
  using namespace std::chrono_literals;
  // A kernel's tick is at most 16 ms. File systems that keep whole hundredths, or seconds, go up to
  // FAT's two.
  const std::chrono::nanoseconds changed(stamp.changed);
  const std::chrono::nanoseconds tick = changed % 10ms == 0ns ? 2020ms : 20ms;
  return changed < std::chrono::system_clock::now().time_since_epoch() - tick;
}

std::optional<Digest> Stamps::recall(const std::string& key, const platform::FileStamp& stamp) {
  const std::scoped_lock lock(mutex_);
  const auto found = slots_.find(key);
  if (found == slots_.end() || found->second.known.stamp != stamp) return std::nullopt;
  found->second.used = true;
  return found->second.known.digest;
}

void Stamps::remember(const std::string& key, const platform::FileStamp& stamp,
                      const Digest& digest) {
  const std::scoped_lock lock(mutex_);
  Slot& slot = slots_[key];
  changed_ = changed_ || slot.known.stamp != stamp || slot.known.digest != digest;
  slot = {{stamp, digest}, true};
}

void Stamps::load(const Bytes& bytes) {
  std::string_view text = as_text(bytes.span());
  if (!text.starts_with(tag) || text.size() < tag.size() + sizeof(Digest)) return;
  const auto checksum = read_at<Digest>(text, text.size() - sizeof(Digest));
  text.remove_suffix(sizeof(Digest));
  if (digest_of(text) != checksum) return;

  const std::scoped_lock lock(mutex_);
  for (std::size_t at = tag.size(); at < text.size();) {
    const std::size_t name = at + sizeof(Known);
    const std::size_t end = text.find('\0', name);
    if (end == std::string_view::npos) return;
    slots_.emplace_hint(slots_.end(), text.substr(name, end - name),
                        Slot{read_at<Known>(text, at)});
    at = end + 1;
  }
}

std::optional<std::string> Stamps::save() const {
  const std::scoped_lock lock(mutex_);
  const auto is_used = [](const auto& item) { return item.second.used; };
  if (!changed_ && std::ranges::all_of(slots_, is_used)) return std::nullopt;
  std::string text(tag);
  for (const auto& [key, slot] : slots_) {
    if (!slot.used || !has_settled(slot.known.stamp)) continue;
    append(text, slot.known);
    text.append(key).push_back('\0');
  }
  append(text, digest_of(text));
  return text;
}

}  // namespace meshkiln
