// Importing, cooking and checking a project. docs/pipeline.md says what the reports' fields mean.

#include "calls.hpp"
#include "meshkiln/project/cook.hpp"
#include "meshkiln/project/import.hpp"
#include "meshkiln/project/lookup.hpp"
#include "meshkiln/project/read_options.hpp"
#include "repr.hpp"

namespace meshkiln::python {
namespace {

using namespace nb::literals;
using Folder = std::optional<Path>;

/// A getter for an enumerator, by the library's name for it.
template <class T, class Enum>
auto named(Enum T::*member) {
  return [member](const T& object) { return name_of(object.*member); };
}

void bind_import_report(nb::module_& module) {
  nb::class_<AssetChange> change(module, "AssetChange");
  change.def_prop_ro("change", named(&AssetChange::change))
      .def_ro("guid", &AssetChange::guid)
      .def_prop_ro("kind", named(&AssetChange::kind))
      .def_ro("key", &AssetChange::key)
      .def_ro("old_key", &AssetChange::old_key);
  give_repr(change, {"change", "key", "guid"});

  nb::class_<ImportedSource> source(module, "ImportedSource");
  source.def_ro("source", &ImportedSource::source)
      .def_ro("guid", &ImportedSource::guid)
      .def_prop_ro("outcome", named(&ImportedSource::outcome))
      .def_ro("origin", &ImportedSource::origin)
      .def_ro("changes", &ImportedSource::changes)
      .def_ro("warnings", &ImportedSource::warnings)
      .def_ro("error", &ImportedSource::error);
  give_repr(source, {"source", "outcome", "changes"});

  nb::class_<ImportReport> report(module, "ImportReport");
  report.def_ro("sources", &ImportReport::sources)
      .def_ro("images", &ImportReport::images)
      .def_ro("warnings", &ImportReport::warnings)
      .def_ro("excluded", &ImportReport::excluded);
  give_repr(report, {"sources", "warnings"});
}

void bind_cook_report(nb::module_& module) {
  nb::class_<CookedSource> source(module, "CookedSource");
  source.def_ro("source", &CookedSource::source)
      .def_prop_ro("outcome", named(&CookedSource::outcome))
      .def_ro("reason", &CookedSource::reason)
      .def_ro("pack", &CookedSource::pack)
      .def_ro("warnings", &CookedSource::warnings)
      .def_ro("error", &CookedSource::error);
  give_repr(source, {"source", "outcome"});

  nb::class_<CookReport> report(module, "CookReport");
  report.def_ro("catalog", &CookReport::catalog)
      .def_ro("sources", &CookReport::sources)
      .def_ro("pruned", &CookReport::pruned)
      .def_ro("warnings", &CookReport::warnings)
      .def_ro("excluded", &CookReport::excluded);
  give_repr(report, {"catalog", "sources", "warnings"});
}

void bind_lookup_reports(nb::module_& module) {
  nb::class_<AssetName> name(module, "AssetName");
  name.def_ro("guid", &AssetName::guid)
      .def_prop_ro("kind",
                   [](const AssetName& asset) {
                     return asset.kind ? std::optional(name_of(*asset.kind)) : std::nullopt;
                   })
      .def_ro("key", &AssetName::key)
      .def_ro("source", &AssetName::source);
  give_repr(name, {"source", "key", "guid"});

  nb::class_<AssetStatus, AssetName>(module, "AssetStatus")
      .def_ro("pack", &AssetStatus::pack)
      .def_prop_ro("cook", named(&AssetStatus::cook))
      .def_prop_ro("package", named(&AssetStatus::package))
      .def_prop_ro("artifact", named(&AssetStatus::artifact))
      .def_ro("refs", &AssetStatus::refs)
      .def_prop_ro("is_sound", &AssetStatus::is_sound);

  nb::class_<Lookup> found(module, "Lookup");
  found.def_ro("asset", &Lookup::asset)
      .def_ro("referrers", &Lookup::referrers)
      .def_ro("problems", &Lookup::problems);
  give_repr(found, {"asset", "problems"});

  nb::class_<Verification> checked(module, "Verification", "True if it found no problem.");
  checked.def_ro("assets", &Verification::assets)
      .def_ro("packs", &Verification::packs)
      .def_ro("problems", &Verification::problems)
      .def("__bool__", [](const Verification& self) { return self.problems.empty(); });
  give_repr(checked, {"assets", "problems"});
}

ImportMode import_mode(const std::string& name) {
  if (name == "write") return ImportMode::write;
  if (name == "dry_run") return ImportMode::dry_run;
  if (name != "check") refuse("mode", "'" + name + "'", "write, dry_run or check");
  return ImportMode::check;
}

ImportReport import_project(const Path& path, const std::string& mode, bool strict,
                            const std::map<std::string, std::string>& mappings, const Folder& adopt,
                            const Folder& out, const std::string& use,
                            const std::vector<std::string>& allowed_roots, const Path& assimp,
                            const std::string& limits, int threads) {
  const Threads workers(threads);
  ImportOptions options{.mode = import_mode(mode),
                        .strict = strict,
                        .allowed_roots = allowed_roots,
                        .executor = workers.executor(),
                        .adopt = adopt.value_or(Path()),
                        .out = out.value_or(Path()),
                        .assimp = {.program = assimp},
                        .use = use};
  for (const auto& [from, to] : mappings) options.mappings.push_back({from, to});
  take(read_options(limits, options.limits));
  return run([&](const ProgressCallback& go_on) {
    options.progress = go_on;
    return import_sources(path, options);
  });
}

CookReport cook_project(const Path& project, const Folder& out, const std::string& profile,
                        bool frozen, const std::string& cache, bool cache_read_only,
                        const std::string& cache_token,
                        const std::vector<std::string>& allowed_roots, const Path& assimp,
                        const std::string& limits, int threads) {
  const Threads workers(threads);
  CookOptions options{
      .out = out.value_or(Path()),
      .frozen = frozen,
      .cache = {.location = cache, .read_only = cache_read_only, .token = cache_token},
      .allowed_roots = allowed_roots,
      .executor = workers.executor(),
      .assimp = {.program = assimp},
      .profile = profile};
  take(read_options(limits, options.limits));
  return run([&](const ProgressCallback& go_on) {
    options.progress = [&](const CookedSource& /*source*/, std::size_t /*done*/,
                           std::size_t /*total*/) { return go_on(0); };
    return cook(project, options);
  });
}

Guid guid_from(const std::string& text) {
  const std::optional<Guid> guid = parse_guid(text);
  if (!guid) refuse("guid", "'" + text + "'", "in the 8-4-4-4-12 form");
  return *guid;
}

LookupOptions lookup_options(const Folder& project, const Folder& catalog,
                             const std::string& profile) {
  return {
      .project = project.value_or(Path()), .catalog = catalog.value_or(Path()), .profile = profile};
}

Lookup look_up(const std::string& guid, const Folder& project, const Folder& catalog,
               const std::string& profile) {
  const Guid id = guid_from(guid);
  return run([&](const ProgressCallback& /*go_on*/) {
    return lookup(id, lookup_options(project, catalog, profile));
  });
}

Verification verify_output(const std::optional<std::string>& guid, const Folder& project,
                           const Folder& catalog, const std::string& profile) {
  const Guid id = guid ? guid_from(*guid) : Guid();
  const LookupOptions options = lookup_options(project, catalog, profile);
  return run([&](const ProgressCallback& /*go_on*/) {
    return guid ? verify(id, options) : verify(options);
  });
}

}  // namespace

void bind_project(nb::module_& module) {
  bind_import_report(module);
  bind_cook_report(module);
  bind_lookup_reports(module);
  module.def("import_sources", import_project, "path"_a, "mode"_a, "strict"_a, "mappings"_a,
             "adopt"_a.none(), "out"_a.none(), "use"_a, "allowed_roots"_a, "assimp"_a, "limits"_a,
             "threads"_a);
  module.def("cook", cook_project, "project"_a, "out"_a.none(), "profile"_a, "frozen"_a, "cache"_a,
             "cache_read_only"_a, "cache_token"_a, "allowed_roots"_a, "assimp"_a, "limits"_a,
             "threads"_a);
  module.def("lookup", look_up, "guid"_a, "project"_a.none(), "catalog"_a.none(), "profile"_a);
  module.def("verify", verify_output, "guid"_a.none(), "project"_a.none(), "catalog"_a.none(),
             "profile"_a);
}

}  // namespace meshkiln::python
