#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "core/platform/stamps.hpp"
#include "project/files/digest.hpp"

namespace meshkiln {

/// The digests of files, known again by size and times. It holds all that depends on the machine,
/// and losing it costs only time. Any thread may call.
class Stamps {
 public:
  /// Whether any later write to the file must change its stamp. File times move in ticks, so a
  /// write in the tick of the one before would go unseen.
  [[nodiscard]] static bool has_settled(const platform::FileStamp& stamp);

  /// Empty unless the file was remembered with this stamp.
  [[nodiscard]] std::optional<Digest> recall(const std::string& key,
                                             const platform::FileStamp& stamp);
  void remember(const std::string& key, const platform::FileStamp& stamp, const Digest& digest);

  /// Takes what `save` returned. Anything else is ignored.
  void load(const Bytes& bytes);
  /// The settled stamps that were recalled or remembered. Empty if they are just those loaded.
  [[nodiscard]] std::optional<std::string> save() const;

 private:
  struct Known {
    platform::FileStamp stamp{};
    Digest digest{};
  };
  struct Slot {
    Known known{};
    bool used = false;
  };

  mutable std::mutex mutex_;
  std::map<std::string, Slot> slots_;
  bool changed_ = false;
};

}  // namespace meshkiln
