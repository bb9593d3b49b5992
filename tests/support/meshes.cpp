#include "tests/support/meshes.hpp"

#include <fmt/format.h>

namespace spillway::test {

Mesh box_mesh(glm::dvec3 min, glm::dvec3 max, int cuts) {
  Mesh mesh;
  for (int face = 0; face < 6; ++face) {
    const auto corner = [&](int u, int v) {
      glm::dvec3 share{};
      share[face / 2] = face % 2;
      share[(face / 2 + 2 - face % 2) % 3] = static_cast<double>(u) / cuts;
      share[(face / 2 + 1 + face % 2) % 3] = static_cast<double>(v) / cuts;
      return glm::mix(min, max, share);
    };
    for (int k = 0; k < cuts * cuts; ++k) {
      const int u = k % cuts;
      const int v = k / cuts;
      mesh.push_back({corner(u, v), corner(u + 1, v), corner(u + 1, v + 1)});
      mesh.push_back({corner(u, v), corner(u + 1, v + 1), corner(u, v + 1)});
    }
  }
  return mesh;
}

Mesh sphere_mesh(glm::dvec3 centre, double radius, int cuts) {
  Mesh mesh = box_mesh(glm::dvec3(-1), glm::dvec3(1), cuts);
  for (Triangle& triangle : mesh) {
    for (glm::dvec3& corner : triangle) corner = centre + radius * glm::normalize(corner);
  }
  return mesh;
}

Mesh operator+(Mesh mesh, const Mesh& more) {
  mesh.insert(mesh.end(), more.begin(), more.end());
  return mesh;
}

Mesh inside_out(Mesh mesh) {
  for (Triangle& triangle : mesh) std::swap(triangle[0], triangle[1]);
  return mesh;
}

Mesh turned(Mesh mesh, glm::dvec3 centre, const glm::dquat& turn) {
  for (Triangle& triangle : mesh) {
    for (glm::dvec3& corner : triangle) corner = centre + turn * (corner - centre);
  }
  return mesh;
}

Mesh cracked(Mesh mesh, double width, std::mt19937& random) {
  std::uniform_real_distribution<double> shift(-width, width);
  for (Triangle& triangle : mesh) {
    for (glm::dvec3& corner : triangle)
      corner += glm::dvec3{shift(random), shift(random), shift(random)};
  }
  return mesh;
}

Mesh with_random_normals(Mesh mesh, std::mt19937& random) {
  for (Triangle& triangle : mesh) {
    if (random() % 2 == 0) std::swap(triangle[0], triangle[1]);
  }
  return mesh;
}

glm::dquat random_turn(std::mt19937& random) {
  std::normal_distribution<double> part;
  return glm::normalize(glm::dquat{part(random), part(random), part(random), part(random)});
}

std::string obj_text(const Mesh& mesh) {
  std::string text;
  for (const Triangle& triangle : mesh) {
    for (const glm::dvec3 corner : triangle)
      text += fmt::format("v {:.9f} {:.9f} {:.9f}\n", corner.x, corner.y, corner.z);
    text += "f -3 -2 -1\n";
  }
  return text;
}

Model full_tank_around(const Scratch& folder, const std::string& obj, const std::string& more) {
  (void)folder.write("part.obj", obj);
  return make_model(load_scene(folder.write("scene.toml", more + R"(
spacing = 0.05
tank = {min = [0, 0, 0], max = [1, 1, 1]}
fluid = [{min = [0, 0, 0], max = [1, 1, 1]}]
obstacle = [{shape = "mesh", file = "part.obj", name = "part"}])")));
}

}  // namespace spillway::test
