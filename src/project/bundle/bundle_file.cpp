#include "project/bundle/bundle_file.hpp"

#include <zstd.h>

#include <array>
#include <cerrno>
#include <new>

#include "core/buffer.hpp"
#include "core/output_file.hpp"
#include "core/parallel.hpp"
#include "core/paths.hpp"
#include "core/platform/entries.hpp"
#include "core/platform/files.hpp"
#include "core/platform/shared.hpp"
#include "core/try.hpp"
#include "project/pack/asset_writer.hpp"
#include "runtime/format.hpp"

namespace meshkiln {
namespace {

constexpr std::uint64_t bundle_batch_size = std::uint64_t{32} << 20;

/// Empty unless it saves a sixteenth, which is worth giving up the use in place, and a runtime with
/// the default limits would decompress it.
Bytes compress_member(std::span<const Bytes> pieces, std::uint64_t size, unsigned level) {
  if (size > Limits().decoded_bytes) return {};
  const Bytes whole = pieces.size() == 1 ? pieces[0] : join_bytes(pieces);
  Buffer<std::byte> frame(ZSTD_compressBound(whole.size()));
  const std::size_t got = ZSTD_compress(frame.data(), frame.size(), whole.data(), whole.size(),
                                        static_cast<int>(level));
  // With room for any result, nothing else can go wrong.
  if (ZSTD_isError(got) != 0) throw std::bad_alloc();
  if (got > size - size / 16) return {};
  frame.truncate(got);
  return std::move(frame).share();
}

Failure cannot_write_bundle(const std::string& target) {
  return platform::system_failure(Code::write_failed, "write it", {errno, std::generic_category()},
                                  target);
}

}  // namespace

BundleFile::BundleFile(std::string target, const BundleOptions& options)
    : target_(std::move(target)), options_(options) {}

BundleFile::~BundleFile() {
  if (temporary_.empty()) return;
  file_.close();
  if (!temporary_.empty()) platform::remove_entry(temporary_);
}

Result<void> BundleFile::create() {
  // If this fails, creating the file says why.
  static_cast<void>(make_folders(folder_of(target_)));
  MESHKILN_TRY(temporary_, platform::write_temporary(target_, {}));
  file_.open(platform::path_for_streams(temporary_), std::ios::binary);
  return write(std::array{to_bytes(std::string(sizeof(runtime::BundleHeader), '\0'))});
}

Result<void> BundleFile::add(std::string name, std::vector<Bytes> pieces) {
  runtime::BundleRecord record{.name_size = static_cast<std::uint32_t>(name.size())};
  for (const Bytes& piece : pieces) record.size += piece.size();
  record.stored_size = record.size;
  waiting_.push_back({std::move(name), std::move(pieces), record});
  waiting_size_ += record.size;
  if (options_.compress && waiting_size_ < bundle_batch_size) return {};
  return write_waiting();
}

Result<void> BundleFile::write_waiting() {
  parallel_for(executor_or_default(options_.executor), waiting_.size(), [&](std::size_t i) {
    std::vector<Bytes>& pieces = waiting_[i].pieces;
    runtime::BundleRecord& record = waiting_[i].record;
    const Bytes frame =
        options_.compress ? compress_member(pieces, record.size, options_.level) : Bytes();
    if (!frame.empty()) {
      pieces = {frame};
      record.stored_size = frame.size();
      record.method = runtime::BundleMethod::zstd;
    }
    pieces.push_back(padding_after(record.stored_size));
    record.checksum = runtime::data_checksum(pieces);
  });
  for (const Member& member : waiting_) {
    MESHKILN_CHECK(write(member.pieces));
    records_.push_back(member.record);
    names_ += member.name;
    sizes_.unpacked_bytes += member.record.size;
  }
  waiting_.clear();
  waiting_size_ = 0;
  return {};
}

Result<void> BundleFile::write(std::span<const Bytes> pieces) {
  const auto put = [&](std::span<const std::byte> bytes) {
    sizes_.bytes += bytes.size();
    return !file_.write(as_text(bytes).data(), static_cast<std::streamsize>(bytes.size())).fail();
  };
  if (!platform::write_pieces(pieces, put)) return cannot_write_bundle(target_);
  return {};
}

Result<BundleReport> BundleFile::finish() {
  MESHKILN_CHECK(write_waiting());
  const Bytes index = to_bytes(std::string(as_text(std::as_bytes(std::span(records_)))) + names_);
  MESHKILN_CHECK(write({&index, 1}));
  runtime::BundleHeader header{.member_count = static_cast<std::uint32_t>(records_.size()),
                               .file_size = sizes_.bytes,
                               .index_size = index.size()};
  header.checksum = runtime::index_checksum(header, index.span());
  file_.seekp(0).write(reinterpret_cast<const char*>(&header), sizeof header);
  file_.close();
  if (file_.fail()) return cannot_write_bundle(target_);
  MESHKILN_CHECK(platform::replace_file(temporary_, target_));
  temporary_.clear();
  return sizes_;
}

}  // namespace meshkiln
