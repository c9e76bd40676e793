#include "project/sources/sidecar_file.hpp"

#include <algorithm>

#include "core/output_file.hpp"
#include "core/platform/entries.hpp"
#include "core/platform/files.hpp"
#include "core/try.hpp"

namespace meshkiln {
namespace {

/// The file that holds the source's IDs now, within the project.
std::string present_file(const Source& source) {
  return sidecar_path(source.sidecar_state == SidecarState::adopted ? source.origin : source.path);
}

Result<void> check_link(const Project& project, const Source& source, const std::string& file) {
  const std::string path = project.files.on_disk(file);
  if (!platform::is_link(path)) return {};
  const auto refuse = [&](const char* reason, const char* hint) {
    return fail(diagnose(
        Code::overwrite_refused,
        Description{.message = std::string("the sidecar must change, but it is a link ") + reason,
                    .hint = hint},
        {.file = file}));
  };
  if (project.files.kind(file) == FileKind::missing) {
    return refuse("that leads nowhere", "restore what it links to, or delete the link");
  }
  if (is_outside(path_within(project.files.root(), path))) {
    return refuse("that leaves the project",
                  "import the model where the sidecar really lies, or replace the link by a copy");
  }
  if (source.sidecar_state == SidecarState::copied) {
    return refuse("to the sidecar of another source", "delete the link");
  }
  if (source.sidecar_state != SidecarState::adopted) return {};
  return refuse("whose source has moved", "move the link beside the source");
}

Result<void> check_unedited(const Project& project, const Source& source) {
  const std::string file = present_file(source);
  Result<Bytes> now = project.files.read(file);
  if (!now && now.error().code != Code::file_not_found) return fail(std::move(now.error()));
  if (std::ranges::equal(now.value_or(Bytes()), source.text)) return {};
  return fail(diagnose(Code::file_changed,
                       Description{.message = "the sidecar was edited meanwhile; the edit is kept",
                                   .hint = "run this again"},
                       {.file = file}));
}

Result<void> move_sidecar(const std::string& from, const std::string& to) {
  if (!platform::are_one_file(from, to))
    return platform::replace_file(from, to, platform::IfInUse::fail);
  // The names differ only in case, which a disk may take for no change. The name between them is a
  // sidecar's too, so the IDs are found again after a crash.
  const std::string between = sidecar_path(from);
  MESHKILN_CHECK(platform::replace_file(from, between, platform::IfInUse::fail));
  return platform::replace_file(between, to, platform::IfInUse::fail);
}

Result<void> put_in_place(const Project& project, const Source& source,
                          const std::string& temporary, const std::string& target) {
  // Stored IDs cannot be had again, so they are on the disk before the old file goes.
  if (source.has_ids()) MESHKILN_CHECK(platform::flush_file(temporary));
  const std::string present = project.files.on_disk(present_file(source));
  platform::copy_permissions(present, temporary);
  // As late as can be, since nothing holds an editor off between this and the rename.
  MESHKILN_CHECK(check_unedited(project, source));
  if (source.sidecar_state == SidecarState::adopted) MESHKILN_CHECK(move_sidecar(present, target));
  return platform::replace_file(temporary, target, platform::IfInUse::fail);
}

}  // namespace

Result<void> check_writable(const Project& project, const Source& source) {
  for (const std::string& file : {sidecar_path(source.path), present_file(source)}) {
    MESHKILN_CHECK(check_link(project, source, file));
    if (!is_read_only(project.files.on_disk(file))) continue;
    return fail(Code::file_read_only, "the sidecar must change, but it is read-only",
                {.file = file});
  }
  return {};
}

Result<void> replace_sidecar(const Project& project, const Source& source, const Bytes& text) {
  MESHKILN_CHECK(check_writable(project, source));
  std::string target = project.files.on_disk(sidecar_path(source.path));
  if (platform::is_link(target)) target = DiskFileSystem().resolve(target);
  const Result<std::string> temporary = platform::write_temporary(target, {&text, 1});
  Result<void> done = temporary.and_then(
      [&](const std::string& path) { return put_in_place(project, source, path, target); });
  if (done) return {};
  if (temporary) platform::remove_entry(*temporary);
  if (done.error().code == Code::write_failed) done.error().where.file = sidecar_path(source.path);
  return done;
}

}  // namespace meshkiln
