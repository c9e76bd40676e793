#pragma once

#include <cstdint>
#include <fstream>
#include <string>
#include <vector>

#include "meshkiln/project/bundle.hpp"
#include "runtime/bundle.hpp"

namespace meshkiln {

/// A bundle while it is being written, beside its target. Errors are `write_failed`.
class BundleFile {
 public:
  /// `options` must outlive it.
  BundleFile(std::string target, const BundleOptions& options);
  BundleFile(const BundleFile&) = delete;
  BundleFile& operator=(const BundleFile&) = delete;
  /// Removes what `finish` has not put in place.
  ~BundleFile();

  [[nodiscard]] Result<void> create();
  [[nodiscard]] Result<void> add(std::string name, std::vector<Bytes> pieces);
  /// Replaces the target. The report has the sizes.
  [[nodiscard]] Result<BundleReport> finish();

 private:
  struct Member {
    std::string name;
    std::vector<Bytes> pieces;
    runtime::BundleRecord record;
  };

  Result<void> write_waiting();
  Result<void> write(std::span<const Bytes> pieces);

  std::string target_;
  const BundleOptions& options_;
  std::string temporary_;
  std::ofstream file_;
  /// They are compressed side by side once there are enough.
  std::vector<Member> waiting_;
  std::uint64_t waiting_size_ = 0;
  std::vector<runtime::BundleRecord> records_;
  std::string names_;
  BundleReport sizes_;
};

}  // namespace meshkiln
