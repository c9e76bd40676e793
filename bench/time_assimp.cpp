#include <assimp/postprocess.h>

#include <span>
#include <stdexcept>

#include "assimp_import.hpp"
#include "loaders.hpp"
#include "measure.hpp"
#include "touch.hpp"

namespace meshkiln::bench {
namespace {

template <class T>
void touch_if_present(const T* elements, unsigned count) {
  if (elements != nullptr) touch(std::span(elements, count));
}

/// For a mesh or a morph target.
template <class Vertices>
void touch_vertices(const Vertices& mesh) {
  for (const aiVector3D* values : {mesh.mVertices, mesh.mNormals, mesh.mTangents}) {
    touch_if_present(values, mesh.mNumVertices);
  }
  for (const aiVector3D* uvs : mesh.mTextureCoords) touch_if_present(uvs, mesh.mNumVertices);
  for (const aiColor4D* colors : mesh.mColors) touch_if_present(colors, mesh.mNumVertices);
}

void touch_mesh(const aiMesh& mesh) {
  touch_vertices(mesh);
  for (const aiAnimMesh* target : std::span(mesh.mAnimMeshes, mesh.mNumAnimMeshes)) {
    touch_vertices(*target);
  }
  for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
    touch_if_present(face.mIndices, face.mNumIndices);
  }
  for (const aiBone* bone : std::span(mesh.mBones, mesh.mNumBones)) {
    touch_if_present(bone->mWeights, bone->mNumWeights);
  }
}

void touch_clip(const aiAnimation& clip) {
  for (const aiNodeAnim* channel : std::span(clip.mChannels, clip.mNumChannels)) {
    touch_if_present(channel->mPositionKeys, channel->mNumPositionKeys);
    touch_if_present(channel->mRotationKeys, channel->mNumRotationKeys);
    touch_if_present(channel->mScalingKeys, channel->mNumScalingKeys);
  }
}

}  // namespace

const aiScene& import_with_assimp(Assimp::Importer& importer, const std::string& path) {
  const aiScene* scene =
      importer.ReadFile(path, aiProcess_Triangulate | aiProcess_JoinIdenticalVertices);
  if (scene == nullptr) throw std::runtime_error(importer.GetErrorString());
  return *scene;
}

double time_assimp(const std::string& path) {
  // A program makes its importer once, so that is not timed.
  Assimp::Importer importer;
  const Stopwatch stopwatch;
  const aiScene& scene = import_with_assimp(importer, path);
  for (const aiMesh* mesh : std::span(scene.mMeshes, scene.mNumMeshes)) touch_mesh(*mesh);
  for (const aiAnimation* clip : std::span(scene.mAnimations, scene.mNumAnimations)) {
    touch_clip(*clip);
  }
  return stopwatch.seconds();
}

}  // namespace meshkiln::bench
