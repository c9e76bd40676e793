#include "runtime/shared_data.hpp"

#include <fmt/core.h>

#include "core/paths.hpp"
#include "core/try.hpp"
#include "meshkiln/runtime/details.hpp"

namespace meshkiln::runtime {
namespace {

Result<Pack> read_shared_pack(const Pack& pack, const PackEntry& entry, const FileSystem& files,
                              const std::string& catalog) {
  const std::string name = shared_pack_name(entry.content);
  std::string path = name;
  for (const std::string* beside : {&pack.path(), &catalog}) {
    if (beside->empty()) continue;
    path = join_paths(folder_of(*beside), name);
    Result<Bytes> bytes = files.read(path);
    if (bytes) return open_shared_pack(std::move(*bytes), path, entry.content);
    if (bytes.error().code != Code::file_not_found) return fail(std::move(bytes.error()));
  }
  Diagnostic error = diagnose(PackMissing{entry.guid, pack.path()}, {.file = path});
  error.message = fmt::format("the shared pack with the data of '{}' is not there", entry.key);
  error.hint =
      "ship or add it with the packs that need it; after a recook call reload, and else cook again";
  return fail(std::move(error));
}

}  // namespace

Result<Pack> open_shared_pack(Bytes bytes, const std::string& path, const ContentId& id) {
  MESHKILN_TRY(Pack pack, Pack::open(std::move(bytes), path));
  if (pack.shared_data() != nullptr && pack.shared_data()->content == id) return pack;
  return fail(PackDamaged{"it does not hold the data that it is named after"}, {.file = path});
}

SharedData::Slot& SharedData::slot_of(const ContentId& id) {
  const std::scoped_lock lock(mutex_);
  return slots_[id];
}

void SharedData::add(const std::shared_ptr<const Pack>& shared) {
  Slot& slot = slot_of(shared->shared_data()->content);
  const std::scoped_lock lock(slot.mutex);
  slot.added = shared;
}

Result<std::shared_ptr<const Pack>> SharedData::of(const Pack& pack, const PackEntry& entry,
                                                   const FileSystem& files,
                                                   const std::string& catalog, bool verify) {
  if (!entry.shared) return nullptr;
  Slot& slot = slot_of(entry.content);
  const std::scoped_lock lock(slot.mutex);
  std::shared_ptr<const Pack> shared = slot.open.lock();
  if (shared) return shared;
  shared = slot.added;
  if (!shared) {
    MESHKILN_TRY(Pack opened, read_shared_pack(pack, entry, files, catalog));
    shared = std::make_shared<const Pack>(std::move(opened));
  }
  if (verify) MESHKILN_CHECK(shared->verify());
  slot.open = shared;
  return shared;
}

}  // namespace meshkiln::runtime
