#include "input/shared_listings.hpp"

#include <utility>

namespace meshkiln {
namespace {

thread_local SharedListings* listings_in_use = nullptr;

}  // namespace

SharedListings::Use::Use(SharedListings& listings)
    : outer_(std::exchange(listings_in_use, &listings)) {}

SharedListings::Use::~Use() { listings_in_use = outer_; }

std::shared_ptr<FolderListing> SharedListings::of(const FileSystem& files,
                                                  const std::string& folder) {
  if (listings_in_use == nullptr || dynamic_cast<const DiskFileSystem*>(&files) == nullptr)
    return std::make_shared<FolderListing>(files, folder);
  const std::scoped_lock lock(listings_in_use->mutex_);
  std::shared_ptr<FolderListing>& listing = listings_in_use->by_folder_[folder];
  if (!listing) {
    auto made = std::make_shared<FolderListing>(files, folder);
    made->build_index();
    listing = std::move(made);
  }
  return listing;
}

}  // namespace meshkiln
