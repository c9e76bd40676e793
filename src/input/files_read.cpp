#include "input/files_read.hpp"

#include <utility>

namespace meshkiln {
namespace {

thread_local FilesRead* innermost_files_read = nullptr;

}  // namespace

FilesRead::FilesRead() : outer_(std::exchange(innermost_files_read, this)) {}

FilesRead::~FilesRead() { innermost_files_read = outer_; }

FilesRead* FilesRead::current() { return innermost_files_read; }

void FilesRead::add(std::string path) {
  const std::scoped_lock lock(mutex_);
  paths_.insert(std::move(path));
}

}  // namespace meshkiln
