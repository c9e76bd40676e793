#include "session.hpp"

namespace meshkiln::viewer {
namespace {

void carry_clip_over(const runtime::Instance& from, runtime::Instance& to) {
  const std::optional<std::size_t> clip = playing_clip(from);
  if (!clip) return;
  // If the new version has lost the clip, it stays at rest.
  static_cast<void>(
      start_clip(to, {.clip = clip_label(*from.scene(), *clip), .time = from.time()}, true));
}

}  // namespace

void reload(Session& session, const Host& host, FileWatcher& watcher) {
  watcher.clear();
  session.changed = true;
  session.error.reset();
  Result<Subject> opened = open_subject(session.source, host, watcher);
  if (!opened) {
    session.error = std::move(opened.error());
    return;
  }
  if (session.subject) carry_clip_over(session.subject->instance, opened->instance);
  session.subject = std::move(*opened);
  session.subject->instance.set_lod(session.lod);
  session.rows.clear();
  for (const runtime::SceneNode& node : session.subject->instance.scene()->nodes) {
    session.rows.push_back({.visible = node.visible});
  }
}

}  // namespace meshkiln::viewer
