#include "sim/scene/mesh.hpp"

#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <algorithm>
#include <assimp/Importer.hpp>
#include <cmath>
#include <set>
#include <span>

#include "base/failure.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "sim/scene/mesh_solid.hpp"

namespace spillway {
namespace {

constexpr std::size_t kLargestMesh = 100 << 20;

// A two-sided polygon is in the file twice, and the two would be cut into different triangles.
// The second one is shortened to a line, which is then ignored.
void drop_repeated_polygons(const aiScene& scene) {
  std::set<std::vector<std::array<float, 3>>> seen;
  for (const aiMesh* mesh : std::span(scene.mMeshes, scene.mNumMeshes)) {
    for (aiFace& face : std::span(mesh->mFaces, mesh->mNumFaces)) {
      if (face.mNumIndices <= 3) continue;
      std::vector<std::array<float, 3>> corners;
      for (const unsigned index : std::span(face.mIndices, face.mNumIndices)) {
        const aiVector3D corner = mesh->mVertices[index];
        corners.push_back({corner.x, corner.y, corner.z});
      }
      std::ranges::sort(corners);
      if (!seen.insert(std::move(corners)).second) face.mNumIndices = 2;
    }
  }
}

void require_finite(const aiScene& scene, const std::string& name) {
  for (const aiMesh* mesh : std::span(scene.mMeshes, scene.mNumMeshes)) {
    for (const aiVector3D corner : std::span(mesh->mVertices, mesh->mNumVertices)) {
      if (!std::isfinite(corner.x + corner.y + corner.z))
        throw bad_input("The mesh '{}' has a corner that is not a finite number.", name);
    }
  }
}

}  // namespace

std::vector<Triangle> read_mesh(const std::filesystem::path& path) {
  const std::string name = path.string();
  const std::string kind = lowered(path.extension());
  if (kind != ".stl" && kind != ".obj")
    throw bad_input("The mesh '{}' must be an .stl or .obj file.", name);
  if (std::error_code error; std::filesystem::file_size(path, error) > kLargestMesh && !error) {
    throw bad_input(
        "The mesh '{}' is larger than 100 MiB. Detail finer than the spacing is lost anyway.",
        name);
  }

  // From memory, so that the importer opens no other file that this one names.
  std::string bytes = read_bytes(path, kLargestMesh);
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
  Assimp::Importer importer;
  const aiScene* scene =
      importer.ReadFileFromMemory(bytes.data(), bytes.size(), 0, kind.c_str() + 1);
  if (scene != nullptr) {
    require_finite(*scene, name);
    drop_repeated_polygons(*scene);
    scene = importer.ApplyPostProcessing(aiProcess_Triangulate);
  }
  if (scene == nullptr)
    throw bad_input("Cannot read the mesh '{}': {}", name, importer.GetErrorString());

  std::vector<Triangle> triangles;
  for (const aiMesh* mesh : std::span(scene->mMeshes, scene->mNumMeshes)) {
    for (const aiFace& face : std::span(mesh->mFaces, mesh->mNumFaces)) {
      if (face.mNumIndices != 3) continue;
      Triangle& triangle = triangles.emplace_back();
      for (int k = 0; k < 3; ++k) {
        const aiVector3D v = mesh->mVertices[face.mIndices[k]];
        triangle.at(k) = {v.x, v.y, v.z};
      }
    }
  }
  if (triangles.empty()) throw bad_input("The mesh '{}' has no triangles.", name);
  return triangles;
}

std::vector<Triangle> read_closed_mesh(const std::filesystem::path& path) {
  std::vector<Triangle> triangles = read_mesh(path);
  (void)solid_of_mesh(triangles, path.string());
  return triangles;
}

}  // namespace spillway
