#include "cli/trust_flags.hpp"

#include "core/limit_fields.hpp"
#include "core/try.hpp"
#include "meshkiln/details.hpp"
#include "meshkiln/file_system.hpp"

namespace meshkiln::cli {

Argument TrustFlags::limit_option() {
  std::string help = "Change a limit, as in memory_bytes=2GiB; may be repeated. The limits are";
  for (const LimitField& field : limit_fields) help.append(" ").append(field.name).append(",");
  help.pop_back();
  return {"--limit", &limit_settings, help, "NAME=VALUE"};
}

Argument TrustFlags::root_option() {
  return {"--allow-root", &allowed_roots,
          "Let models read side files from this folder too; may be repeated", "DIR"};
}

Argument TrustFlags::assimp_seconds_option() {
  return {"--assimp-seconds", &assimp_seconds,
          "Time limit for a file that Assimp reads; the default is 60, and 0 is none", "N"};
}

Argument TrustFlags::assimp_memory_option() {
  return {"--assimp-memory", &assimp_megabytes,
          "Memory limit for such a file; the default is 4096, and 0 is none", "MB"};
}

AssimpOptions TrustFlags::assimp() const {
  return {.time = std::chrono::seconds(assimp_seconds),
          .memory_bytes = std::uint64_t{assimp_megabytes} << 20};
}

Result<Limits> TrustFlags::limits() const {
  for (const std::string& root : allowed_roots) {
    if (root.empty() || DiskFileSystem().kind(root) != FileKind::folder) {
      return fail(InvalidArgument{"--allow-root", "'" + root + "'", "a folder that exists"});
    }
  }
  Limits result;
  for (const std::string& setting : limit_settings) MESHKILN_CHECK(set_limit(result, setting));
  return result;
}

}  // namespace meshkiln::cli
