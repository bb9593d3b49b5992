// The inside of a mesh is what a person sees, however the file has it.
#include "sim/scene/mesh_solid.hpp"
#include "tests/support/meshes.hpp"
#include "tests/support/support.hpp"

namespace spillway::test {
namespace {

Mesh cube(double from, double to, int cuts = 1) {
  return box_mesh(glm::dvec3(from), glm::dvec3(to), cuts);
}

Mesh without(Mesh mesh, int first, int count) {
  mesh.erase(mesh.begin() + first, mesh.begin() + first + count);
  return mesh;
}

std::int64_t solid_sites(const std::string& obj, const std::string& more = "") {
  const Scratch folder;
  return 8000 - full_tank_around(folder, obj, more).fluid_count;
}

std::int64_t solid_sites(const Mesh& mesh) { return solid_sites(obj_text(mesh)); }

TEST(MeshInside, OverlappingSolidsAreTheirUnion) {
  const Mesh first = cube(0.2, 0.6);
  const Mesh second = cube(0.4, 0.8);
  EXPECT_EQ(solid_sites(first + second), 512 + 512 - 64);
  EXPECT_EQ(solid_sites(first + inside_out(second)), 960);
  EXPECT_EQ(solid_sites(inside_out(first + second)), 960);
  EXPECT_EQ(solid_sites(cube(0.1, 0.9) + first), 4096);
  EXPECT_EQ(solid_sites(first + first + first), 512);
}

TEST(MeshInside, ACavityStaysEmpty) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  const Mesh hollow = cube(0.1, 0.9, 4) + inside_out(cube(0.3, 0.7, 4));
  EXPECT_EQ(solid_sites(hollow), 4096 - 512);
  EXPECT_EQ(solid_sites(inside_out(hollow)), 3584);
  EXPECT_EQ(solid_sites(hollow + inside_out(hollow)), 3584);
  EXPECT_EQ(solid_sites(with_random_normals(hollow, random)), 3584);
  EXPECT_EQ(solid_sites(cracked(hollow, 1e-4, random)), 3584);
  EXPECT_EQ(solid_sites(hollow + cube(0.4, 0.6)), 3584 + 64);
}

TEST(MeshInside, DoubledAndSharedFacesChangeNothing) {
  EXPECT_EQ(solid_sites(cube(0.3, 0.7) + inside_out(cube(0.3, 0.7))), 512);
  EXPECT_EQ(solid_sites(cube(0.3, 0.7, 2) + inside_out(cube(0.3, 0.7, 3))), 512);
  const Mesh left = box_mesh({0.2, 0.3, 0.3}, {0.5, 0.7, 0.7});
  const Mesh right = box_mesh({0.5, 0.3, 0.3}, {0.8, 0.7, 0.7});
  EXPECT_EQ(solid_sites(left + right), 768);
  EXPECT_EQ(solid_sites(left + without(right, 0, 2)), 768);
  const Mesh top = box_mesh({0.2, 0.3, 0.7}, {0.5, 0.7, 0.9});
  EXPECT_EQ(solid_sites(left + without(right, 0, 2) + without(top, 8, 2)), 768 + 192);
}

TEST(MeshInside, CracksAndSmallHolesAreClosed) {
  const Mesh fine = cube(0.3, 0.7, 3);
  const Mesh t_junctions = without(cube(0.3, 0.7), 10, 2) + Mesh(fine.end() - 18, fine.end());
  EXPECT_EQ(solid_sites(t_junctions), 512);
  // Holes in the top and the bottom, one over the other, and a hole in one side.
  EXPECT_EQ(solid_sites(without(without(fine, 98, 2), 80, 2)), 512);
  EXPECT_EQ(solid_sites(without(fine, 8, 2)), 512);

  const Scratch folder;
  EXPECT_TRUE(full_tank_around(folder, obj_text(t_junctions)).warnings.empty());
  const Model holed = full_tank_around(folder, obj_text(without(cube(0.3, 0.7), 0, 1)));
  EXPECT_NEAR(static_cast<double>(8000 - holed.fluid_count), 512, 16);
  EXPECT_TRUE(contains(holed.warnings.at(0), "('part') has large holes"));
}

TEST(MeshInside, OpenTerrainIsSolidBelow) {
  const std::string corners =
      "v 0 0 0.1\nv 0.5 0 0.1\nv 0.5 1 0.1\nv 0 1 0.1\nv 1 0 0.35\nv 1 1 0.35\n";
  EXPECT_EQ(solid_sites(corners + "f 1 2 3 4\nf 2 5 6 3\n"), 1300);
  EXPECT_EQ(solid_sites(corners + "f 4 3 2 1\nf 2 5 6 3\n"), 1300);
  EXPECT_EQ(solid_sites(corners + "f 1 2 3 4\nf 2 5 6 3\nf 4 3 2 1\nf 3 6 5 2\n"), 1300);
  EXPECT_EQ(solid_sites(corners + "f 1 2 3 4\nf 2 5 6 3\n" + obj_text(cube(0.6, 0.8))), 1364);
  // A ramp from the floor to one wall, a deep valley, and a building with no base.
  EXPECT_EQ(solid_sites("v 0.7 0 0\nv 1 0 0.15\nv 1 1 0.15\nv 0.7 1 0\nf 1 2 3 4\n"), 180);
  EXPECT_EQ(solid_sites("v 0 0 1\nv 0.5 0 0\nv 0.5 1 0\nv 0 1 1\nv 1 0 1\nv 1 1 1\n"
                        "f 1 2 3 4\nf 2 5 6 3\n"),
            4000);
  EXPECT_EQ(solid_sites(without(box_mesh({0.3, 0.3, 0}, {0.7, 0.7, 0.2}), 8, 2)), 256);
  EXPECT_EQ(solid_sites("v -1 0.2 -1\nv 2 0.2 -1\nv 2 0.2 2\nv -1 0.2 2\nf 1 2 3 4\n",
                        "gravity = [0, -9.81, 0]"),
            1600);
}

TEST(MeshInside, AMeshWithNoInsideIsRefused) {
  for (const std::string& obj :
       {std::string("v 0.5 0 0\nv 0.5 1 0\nv 0.5 1 1\nv 0.5 0 1\nf 1 2 3 4\n"),
        std::string("v 0.3 0.3 0.5\nv 0.6 0.3 0.5\nv 0.4 0.6 0.5\nf 1 2 3\n"),
        obj_text(without(cube(0.3, 0.7), 0, 2)), obj_text(without(cube(0.3, 0.7), 0, 4))}) {
    EXPECT_TRUE(contains(failure_of([&] { solid_sites(obj); }).message, "is not closed"));
  }
  EXPECT_TRUE(
      contains(failure_of([] { solid_sites("v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\n"); }).message,
               "has no area"));
}

Mesh spoiled(Mesh mesh, unsigned way, std::mt19937& random) {
  std::ranges::shuffle(mesh, random);
  if (way == 0) mesh = inside_out(mesh);
  if (way == 1) mesh = mesh + inside_out(mesh);
  if (way == 2) mesh = with_random_normals(mesh, random);
  if (way == 3) mesh = cracked(mesh, 5e-4, random);
  if (way == 4) std::erase_if(mesh, [&](const Triangle&) { return random() % 50 == 0; });
  return mesh;
}

// Random boxes and balls that overlap, spoiled in one of the usual ways, against their formulas.
TEST(MeshInside, AgreesWithTheFormulasOfRandomSolids) {
  const Scratch folder;
  for (unsigned seed = 0; seed < 60; ++seed) {
    std::mt19937 random(seed);
    std::uniform_real_distribution<double> place(0.3, 0.7);
    std::uniform_real_distribution<double> size(0.12, 0.25);
    Mesh mesh;
    std::vector<std::function<double(glm::dvec3)>> distances;  // negative inside
    for (unsigned part = 0; part <= seed % 3; ++part) {
      const glm::dvec3 centre{place(random), place(random), place(random)};
      const glm::dvec3 half{size(random), size(random), size(random)};
      const glm::dquat turn = random_turn(random);
      const bool is_ball = random() % 2 == 0;
      mesh = mesh + turned(is_ball ? sphere_mesh(centre, half.x, 8)
                                   : box_mesh(centre - half, centre + half, 6),
                           centre, turn);
      distances.emplace_back([=](glm::dvec3 point) {
        const glm::dvec3 out = glm::abs(glm::inverse(turn) * (point - centre)) - half;
        return is_ball ? glm::distance(point, centre) - half.x : std::max({out.x, out.y, out.z});
      });
    }
    mesh = spoiled(mesh, seed % 5, random);

    const Model model = full_tank_around(folder, obj_text(mesh));
    int wrong = 0;
    for (int k = 0; k < 8000; ++k) {
      const glm::ivec3 site(k % 20, k / 20 % 20, k / 400);
      double distance = 1;
      for (const auto& to : distances)
        distance = std::min(distance, to(0.05 * (glm::dvec3(site) + 0.5)));
      if (std::abs(distance) > 0.01 && model.obstacle_regions[0].holds(site) != (distance < 0))
        ++wrong;
    }
    EXPECT_EQ(wrong, 0) << "seed " << seed;
  }
}

TEST(MeshInside, TheWindingNumberIsTheShareOfTheSphereThatIsCovered) {
  const TriangleTree closed(cube(0, 1, 12));
  EXPECT_NEAR(closed.winding_number({0.2, 0.9, 0.4}), 1, 0.02);
  EXPECT_NEAR(closed.winding_number({1.01, 0.9, 0.4}), 0, 0.02);
  EXPECT_NEAR(TriangleTree(without(cube(0, 1), 0, 2)).winding_number(glm::dvec3(0.5)), 5.0 / 6,
              1e-12);
}

}  // namespace
}  // namespace spillway::test
