#include <assimp/MemoryIOWrapper.h>
#include <assimp/commonMetaData.h>
#include <assimp/config.h>
#include <assimp/importerdesc.h>
#include <assimp/postprocess.h>

#include <algorithm>
#include <assimp/IOSystem.hpp>
#include <assimp/Importer.hpp>
#include <set>

#include "assimp/bridged_format.hpp"
#include "assimp/convert.hpp"
#include "core/budget.hpp"
#include "core/code_page.hpp"
#include "core/paths.hpp"
#include "core/try.hpp"
#include "input/gzip.hpp"
#include "input/vertex_colors.hpp"
#include "meshkiln/assimp.hpp"
#include "meshkiln/details.hpp"
#include "meshkiln/file_system.hpp"

namespace meshkiln::assimp {
namespace {

class OwningStream final : public Assimp::MemoryIOStream {
 public:
  explicit OwningStream(Bytes bytes)
      : MemoryIOStream(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()),
        bytes_(std::move(bytes)) {}

 private:
  Bytes bytes_;
};

/// Lets Assimp see files only as the caller's options do.
class Files final : public Assimp::IOSystem {
 public:
  explicit Files(ReadContext& context) : context_(context) {}

  [[nodiscard]] char getOsSeparator() const override { return '/'; }

  bool Exists(const char* path) const override {
    return path == without_gz(context_.path()) ||
           context_.files().kind(tidied(path)) == FileKind::file;
  }

  Assimp::IOStream* Open(const char* path, const char* /*mode*/) override {
    if (normalize_path(path) == normalize_path(without_gz(context_.path())))
      return new OwningStream(context_.bytes());
    Result<Bytes> bytes = context_.read_side_file(tidied(path));
    const bool refused = !bytes && bytes.error().code == Code::side_file_refused;
    if (refused && Exists(path) && refused_.insert(path).second) context_.warn(bytes.error());
    return bytes ? new OwningStream(std::move(*bytes)) : nullptr;
  }

  void Close(Assimp::IOStream* stream) override { delete stream; }

 private:
  [[nodiscard]] std::string tidied(std::string path) const {
    // Assimp puts the model's folder, which is in UTF-8, before the names in the model.
    if (const CodePage* page = find_code_page(context_.options().encoding)) {
      const std::string_view folder = folder_of(context_.path());
      const std::size_t kept = path.starts_with(folder) ? folder.size() : 0;
      path = path.substr(0, kept) + to_utf8(path.substr(kept), page);
    }
    std::ranges::replace(path, '\\', '/');
    // Some importers add a slash to a folder that ends in one. Two at the start name a server.
    for (std::size_t at = 1; (at = path.find("//", at)) != std::string::npos;) path.erase(at, 1);
    return path;
  }

  ReadContext& context_;
  std::set<std::string> refused_;
};

/// The first extension, without its dot, of the importer that read the file. The file's own name
/// may be anything.
std::string kind_of(const Assimp::Importer& importer, const aiScene& source) {
  aiString name;
  if (source.mMetaData != nullptr) source.mMetaData->Get(AI_METADATA_SOURCE_FORMAT, name);
  for (std::size_t i = 0; i < importer.GetImporterCount(); ++i) {
    const aiImporterDesc* about = importer.GetImporterInfo(i);
    if (about == nullptr || std::string_view(about->mName) != name.C_Str()) continue;
    const std::string_view extensions = about->mFileExtensions;
    return std::string(extensions.substr(0, extensions.find(' ')));
  }
  return {};
}

const aiScene* import_checked(Assimp::Importer& importer, const std::string& path) {
  importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
  const aiScene* source = importer.ReadFile(path, 0);
  if (source == nullptr) return nullptr;
  // Without this flag, validation refuses a file that holds only motion, cameras or lights.
  if (source->mNumMeshes == 0) const_cast<aiScene*>(source)->mFlags |= AI_SCENE_FLAGS_INCOMPLETE;
  return importer.ApplyPostProcessing(aiProcess_ValidateDataStructure |
                                      aiProcess_JoinIdenticalVertices | aiProcess_GenUVCoords);
}

Result<Scene> read(ReadContext& context) {
  StatedMaterials stated;
  MESHKILN_TRY(Scene scene, read_with_blank_materials(context, stated));
  fill_materials(stated, context, scene);
  return scene;
}

}  // namespace

Result<Scene> read_with_blank_materials(ReadContext& context, StatedMaterials& stated) {
  Assimp::Importer importer;
  importer.SetIOHandler(new Files(context));  // The importer deletes it.
  const aiScene* source = import_checked(importer, std::string(without_gz(context.path())));
  if (source == nullptr || source->mRootNode == nullptr) {
    return fail(Code::assimp_refused,
                to_utf8(std::string_view(importer.GetErrorString()).substr(0, 300)));
  }
  report_progress(0.7f);

  const std::string kind = kind_of(importer, *source);
  Scene scene;
  if (context.options().materials) stated = materials_of(*source, kind, context);
  scene.materials.resize(stated.materials.size());
  MESHKILN_CHECK(add_nodes(*source, kind, context, scene));
  if (reads_srgb_colors(context.options())) make_colors_linear(scene, context.executor());
  scene.default_roots = scene.add(RootList{.nodes = {NodeIndex(0)}});
  MESHKILN_CHECK(settle_space(kind, context, scene));
  return scene;
}

}  // namespace meshkiln::assimp

namespace meshkiln {

Format assimp_format() { return assimp::bridged_format(assimp::read); }

}  // namespace meshkiln
