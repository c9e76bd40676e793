#pragma once

#include <optional>
#include <vector>

#include "staging.hpp"
#include "subject.hpp"

namespace meshkiln::viewer {

/// What a window shows. The mouse, the keys and the panel all change this, and nothing else.
struct Session {
  struct NodeRow {
    bool open = true;
    bool visible = true;
  };

  Source source{};
  std::optional<Subject> subject{};
  /// One for each of the subject's nodes.
  std::vector<NodeRow> rows{};
  /// Why the last load failed. The subject from before it stays on show.
  std::optional<Diagnostic> error{};

  ViewMode mode = ViewMode::shaded;
  Orbit camera{0, 0};
  std::uint32_t lod = 0;
  bool paused = false;
  bool wants_framing = true;
  /// Set by whatever changes the picture, which is only drawn again then.
  bool changed = true;
};

/// Opens `session.source` anew, reports its warnings, and watches the files that it took. The clip
/// that was playing carries on.
void reload(Session& session, const Host& host, FileWatcher& watcher);

}  // namespace meshkiln::viewer
