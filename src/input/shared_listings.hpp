#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>

#include "input/folder_listing.hpp"

namespace meshkiln {

/// The disk's folders as a list of loads sees them. If each load listed its own folder, a folder of
/// models would take time in the square of their count.
class SharedListings {
 public:
  /// While it lives, loads on this thread use `listings`.
  class Use {
   public:
    explicit Use(SharedListings& listings);
    Use(const Use&) = delete;
    Use& operator=(const Use&) = delete;
    ~Use();

   private:
    SharedListings* outer_;
  };

  /// The shared listing of a folder on disk, if any are in use, or else a new one.
  [[nodiscard]] static std::shared_ptr<FolderListing> of(const FileSystem& files,
                                                         const std::string& folder);

 private:
  std::mutex mutex_;
  std::unordered_map<std::string, std::shared_ptr<FolderListing>> by_folder_;
};

}  // namespace meshkiln
