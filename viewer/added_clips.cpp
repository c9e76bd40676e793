#include "added_clips.hpp"

#include <filesystem>
#include <memory>
#include <set>

#include "meshkiln/details.hpp"

namespace meshkiln::viewer {
namespace {

runtime::Handle<runtime::ClipAsset> renamed(const runtime::ClipAsset& clip, std::string name) {
  const auto owner =
      std::make_shared<std::pair<runtime::ClipAsset, std::string>>(clip, std::move(name));
  owner->first.name = owner->second;
  return {owner, &owner->first};
}

Diagnostic unmatched(const std::set<std::string>& names, const std::string& origin) {
  std::string what = "the motion of";
  for (const std::string& name : names) {
    what.append(name == *names.begin() ? " '" : ", '").append(name).append("'");
  }
  Diagnostic warning = diagnose(FeatureDropped{what}, {.file = origin});
  warning.severity = Severity::warning;
  warning.hint = "the model has no such node; pair joints' names with --joint CLIP=RIG";
  return warning;
}

/// Appends those that bind. Fails if none does.
Result<void> bind_each(const AddedClips& added, Subject& subject, const BindOptions& options,
                       std::vector<runtime::BoundClip>& list) {
  const std::size_t before = list.size();
  Diagnostic error = diagnose(InvalidArgument{"--add-clips", added.origin, "a source of clips"});
  std::set<std::string> missing;
  for (const runtime::Handle<runtime::ClipAsset>& clip : added.clips) {
    Result<runtime::BoundClip> bound = runtime::bind_clip(clip, subject.instance.scene(), options);
    if (!bound) {
      error = std::move(bound.error());
      error.where.file = added.origin;
      continue;
    }
    for (const std::string& path : bound->missing) missing.insert(path.substr(path.rfind('/') + 1));
    if (added.clips.size() == 1 && !parse_guid(added.origin)) {
      bound->clip = renamed(*bound->clip, std::filesystem::path(added.origin).stem().string());
    }
    list.push_back(std::move(*bound));
  }
  if (list.size() == before) return fail(std::move(error));
  if (!missing.empty()) subject.warnings.push_back(unmatched(missing, added.origin));
  return {};
}

}  // namespace

Result<void> bind_added_clips(Subject& subject, const std::vector<AddedClips>& added,
                              const BindOptions& options) {
  std::vector<runtime::BoundClip> list;
  for (const AddedClips& each : added) {
    if (Result<void> bound = bind_each(each, subject, options, list); !bound) return bound;
  }
  // The panel and --clip know a scene's own clips, so a copy of the scene gets these as its own.
  const auto scene = std::make_shared<runtime::SceneAsset>(*subject.instance.scene());
  scene->clips.insert(scene->clips.begin(), list.begin(), list.end());
  for (runtime::BoundClip& bound : scene->clips) bound.scene = scene;
  return runtime::instantiate(scene).map([&](runtime::Instance instance) {
    subject.instance = std::move(instance);
    subject.instance.play(scene->clips.front());
  });
}

}  // namespace meshkiln::viewer
