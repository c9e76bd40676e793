#include "project/verify/in_bundle.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "core/guard.hpp"
#include "core/native_path.hpp"
#include "core/paths.hpp"
#include "core/platform/files.hpp"
#include "core/platform/mapping.hpp"
#include "core/try.hpp"
#include "meshkiln/details.hpp"
#include "meshkiln/runtime/details.hpp"
#include "meshkiln/runtime/registry.hpp"
#include "runtime/bundle.hpp"
#include "runtime/catalog.hpp"

namespace meshkiln {
namespace {

/// Loads a bundle's assets as a game would.
class BundleCheck {
 public:
  using Line = runtime::Catalog::AssetLine;

  static Result<BundleCheck> open(const LookupOptions& options) {
    if (!options.project.empty())
      return fail(InvalidArgument{"the project", "named with a bundle", "left out"});
    const std::string path = from_native(options.catalog);
    MESHKILN_TRY(Bytes file, platform::read_file(path, true));
    MESHKILN_TRY(runtime::Bundle bundle, runtime::Bundle::open(file, path, {}));
    MESHKILN_TRY(runtime::Catalog catalog, runtime::read_catalog(bundle, bundle.catalog_path()));
    MESHKILN_TRY(runtime::Registry registry, runtime::Registry::open(path, {.verify = true}));
    return BundleCheck(path, std::move(file), std::move(bundle), std::move(catalog),
                       std::move(registry));
  }

  Verification all() {
    for (const std::string& name : bundle_.list(path_)) is_intact(join_paths(path_, name));
    std::vector<Line> lines = catalog_.assets;
    std::ranges::sort(lines, {}, &Line::key);
    for (const Line& line : lines) check(line);
    return take();
  }

  Result<Verification> from(const Guid& guid) {
    const Line* first = catalog_.find(catalog_.resolve(guid));
    if (first == nullptr) return fail(runtime::UnknownGuid{guid}, {.file = path_});
    std::set<const Line*> seen{first};
    for (std::vector<const Line*> queue{first}; result_.assets.size() < queue.size();) {
      for (const Guid& ref : check(*queue[result_.assets.size()]).refs) {
        const Line* line = catalog_.find(catalog_.resolve(ref));
        if (line != nullptr && seen.insert(line).second) queue.push_back(line);
      }
    }
    return take();
  }

  [[nodiscard]] Guid resolve(const Guid& guid) const { return catalog_.resolve(guid); }

 private:
  BundleCheck(std::string path, Bytes file, runtime::Bundle bundle, runtime::Catalog catalog,
              runtime::Registry registry)
      : path_(std::move(path)),
        file_(std::move(file)),
        bundle_(std::move(bundle)),
        catalog_(std::move(catalog)),
        registry_(std::move(registry)) {}

  void report(Diagnostic problem) {
    if (reported_.insert(to_string(problem)).second) result_.problems.push_back(std::move(problem));
  }

  bool is_intact(const std::string& member) {
    const auto [known, is_new] = intact_.try_emplace(member);
    if (!is_new) return known->second;
    Result<void> checked = bundle_.verify(member);
    platform::release_pages(file_);
    known->second = checked.has_value();
    if (!checked) report(std::move(checked.error()));
    return known->second;
  }

  const AssetStatus& check(const Line& line) {
    const auto state = [](bool passed) { return passed ? CheckState::passed : CheckState::failed; };
    const runtime::Catalog::PackLine& pack = catalog_.packs[line.pack];
    if (packs_.insert(line.pack).second) held_before_ = std::exchange(held_, {});
    Result<runtime::Handle<runtime::Asset>> asset = registry_.load(line.guid, line.kind);
    AssetStatus status{{line.guid, line.kind, catalog_.keys[line.key], pack.source},
                       std::string(file_name_of(pack.path)),
                       CookState::unknown,
                       state(is_intact(pack.path)),
                       state(asset.has_value())};
    if (asset) {
      status.refs.assign((*asset)->refs.begin(), (*asset)->refs.end());
      held_.push_back(std::move(*asset));
    } else {
      report(std::move(asset.error()));
    }
    return result_.assets.emplace_back(std::move(status));
  }

  Verification take() {
    result_.packs = std::exchange(packs_, {}).size();
    result_.of_bundle = true;
    reported_.clear();
    return std::exchange(result_, {});
  }

  std::string path_;
  Bytes file_;
  runtime::Bundle bundle_;
  runtime::Catalog catalog_;
  runtime::Registry registry_;
  /// The assets of this pack and the last, so that what they share is decompressed once.
  std::vector<runtime::Handle<runtime::Asset>> held_;
  std::vector<runtime::Handle<runtime::Asset>> held_before_;
  std::map<std::string, bool> intact_;
  std::set<std::uint32_t> packs_;
  std::set<std::string> reported_;
  Verification result_;
};

}  // namespace

bool names_bundle(const LookupOptions& options) {
  const auto starts_as_one = [](const Bytes& file) { return runtime::is_bundle(file.span()); };
  return guarded([&] {
           return platform::read_file(from_native(options.catalog), true).map(starts_as_one);
         })
      .value_or(false);
}

Result<Verification> verify_bundle(const LookupOptions& options, const std::optional<Guid>& guid) {
  return guarded([&]() -> Result<Verification> {
    MESHKILN_TRY(BundleCheck check, BundleCheck::open(options));
    return guid ? check.from(*guid) : check.all();
  });
}

Result<Lookup> look_in_bundle(const LookupOptions& options, const Guid& guid) {
  return guarded([&]() -> Result<Lookup> {
    MESHKILN_TRY(BundleCheck check, BundleCheck::open(options));
    MESHKILN_TRY(Verification own, check.from(guid));
    Lookup found{.asset = own.assets.front(), .problems = std::move(own.problems)};
    const auto leads_to_it = [&](const Guid& ref) {
      return check.resolve(ref) == found.asset.guid;
    };
    for (const AssetStatus& asset : check.all().assets) {
      if (std::ranges::any_of(asset.refs, leads_to_it)) found.referrers.push_back(asset);
    }
    return found;
  });
}

}  // namespace meshkiln
