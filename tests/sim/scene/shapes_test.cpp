// Shapes, meshes and motion tables, as people really save them.
#include <glm/geometric.hpp>
#include <numbers>

#include "base/bytes.hpp"
#include "sim/scene/particles.hpp"
#include "sim/scene/walls.hpp"
#include "tests/support/process.hpp"
#include "tests/support/support.hpp"

namespace spillway::test {
namespace {

using std::numbers::pi;

constexpr const char* kTank = "spacing = 0.02\ntank = {min = [0, 0, 0], max = [1, 1, 1]}\n";
constexpr const char* kCube =
    "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 0 0 1\nv 1 0 1\nv 1 1 1\nv 0 1 1\n"
    "f 1 4 3 2\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n";

Model model_in(const Scratch& folder, const std::string& text) {
  return make_model(load_scene(folder.write("scene.toml", text)));
}

double volume_of(const Scratch& folder, const std::string& fluid) {
  const Model model = model_in(folder, kTank + fluid);
  return static_cast<double>(model.fluid_count) * model.mass / model.density;
}

// An octahedron of radius 1, whose volume is 4/3.
std::string octahedron(bool binary) {
  std::string text =
      binary ? std::string("solid, though it is binary").append(54, ' ') : "solid eight\r\n";
  if (binary) put(text, std::uint32_t{8});
  for (int face = 0; face < 8; ++face) {
    const glm::vec3 sign = glm::ivec3(face % 2, face / 2 % 2, face / 4) * 2 - 1;
    if (binary) {
      put(text, std::array<float, 12>{0, 0, 0, sign.x, 0, 0, 0, sign.y, 0, 0, 0, sign.z});
      put(text, std::uint16_t{0});
    } else {
      text += fmt::format(
          "facet normal 0 0 0\r\nouter loop\r\nvertex {} 0 0\r\nvertex 0 {} 0\r\nvertex 0 0 "
          "{}\r\nendloop\r\nendfacet\r\n",
          sign.x, sign.y, sign.z);
    }
  }
  return binary ? text : text + "endsolid eight\r\n";
}

TEST(Shapes, HoldTheirVolume) {
  const Scratch folder;
  (void)folder.write("cube.obj", kCube);
  (void)folder.write("text.stl", octahedron(false));
  (void)folder.write("binary.STL", octahedron(true));
  const std::vector<std::pair<std::string, double>> cases = {
      {R"(shape = "sphere", centre = [0.5, 0.5, 0.5], radius = 0.4)", 4 * pi * 0.064 / 3},
      {R"(shape = "sphere", center = [0, 0.5, 0.5], radius = 0.4)", 2 * pi * 0.064 / 3},
      {R"(shape = "cylinder", start = [0.3, 0.3, 0.3], end = [0.5, 0.7, 0.7], radius = 0.2)",
       pi * 0.04 * 0.6},
      {R"(shape = "cylinder", start = [0.5, 0.5, 0], end = [0.5, 0.5, 0.6], radius = 0.3)",
       pi * 0.09 * 0.6},
      {R"(shape = "mesh", file = "cube.obj", scale = [0.4, 0.3, 0.2], rotation = [20, 30, 40], offset = [0.3, 0.2, 0.4])",
       0.024},
      {R"(shape = "mesh", file = "text.stl", scale = 0.4, offset = [0.5, 0.5, 0.5])",
       0.064 * 4 / 3},
      {R"(shape = "mesh", file = "binary.STL", scale = 0.4, offset = [0.5, 0.5, 0.5])",
       0.064 * 4 / 3}};
  for (const auto& [shape, volume] : cases) {
    EXPECT_NEAR(volume_of(folder, "fluid = [{" + shape + "}]"), volume, 0.015 * volume) << shape;
    EXPECT_NEAR(volume_of(folder, "fluid = [{min = [0, 0, 0], max = [1, 1, 1]}]\nobstacle = [{" +
                                      shape + "}]"),
                1 - volume, 0.015 * volume)
        << shape;
    EXPECT_NEAR(volume_of(folder, "fluid = [{" + shape + "}, {min = [0, 0, 0], max = [1, 1, 1]}]"),
                1, 1e-9)
        << shape;
  }
}

TEST(Shapes, AMeshTurnsAnticlockwiseAndMatchesTheBoxThatItIs) {
  const Scratch folder;
  (void)folder.write("cube.obj", kCube);
  const std::string tank =
      "spacing = 0.02\ntank = {min = [0, 0], max = [1, 1]}\nfluid = [{min = [0, 0], max = [1, "
      "0.5]}]\n";
  const Model mesh = model_in(
      folder,
      tank +
          R"(obstacle = [{shape = "mesh", file = "cube.obj", scale = [0.4, 0.2], rotation = 90, offset = [0.6, 0]}])");
  const Model box = model_in(folder, tank + "obstacle = [{min = [0.4, 0], max = [0.6, 0.4]}]");
  EXPECT_EQ(mesh.fluid_count, box.fluid_count);
  EXPECT_EQ(mesh.wall_count, box.wall_count);
  EXPECT_TRUE(mesh.obstacle_regions[0].holds({20, 0, 19}));
}

TEST(Shapes, ASceneGivesTheSameBitsWhereverItSitsAndHoweverItIsSaved) {
  const Scratch folder;
  std::filesystem::create_directories(folder.path("d\u00e9j\u00e0 vu/mes formes"));
  (void)folder.write("d\u00e9j\u00e0 vu/mes formes/c\u00f4ne.stl", octahedron(false));
  const auto state_of = [&](const std::string& start, const char* line_end, const char* slash,
                            double at) {
    const auto place = [&](double x, double z) {
      return fmt::format("[{:.10g}, {:.10g}]", at + x, z - at);
    };
    const std::vector<std::string> lines = {
        "spacing = 0.03",
        "[tank]",
        "min = " + place(0, 0),
        "max = " + place(1, 1.01),
        "motion.angle = \"5 * sin(t)\"",
        "[[fluid]]",
        "shape = 'sphere'",
        "radius = 0.3",
        "centre = " + place(0.5, 0.4),
        "velocity = [1, -2]",
        "[[obstacle]]",
        "shape = 'mesh'",
        fmt::format("file = 'mes formes{}c\u00f4ne.stl'", slash),
        "scale = 0.2",
        "offset = " + place(0.5, 0)};
    std::string text = start;
    for (const std::string& line : lines) text += line + line_end;
    const auto solver = make_solver(
        make_model(load_scene(folder.write("d\u00e9j\u00e0 vu/sc\u00e8ne 1.toml", text))),
        Backend::kCpu, {});
    require(solver->advance({.step = 200}));
    return solver->state();
  };
  const State plain = state_of("", "\n", "/", 0);
  EXPECT_TRUE(state_of("\xEF\xBB\xBF", "\r\n", "\\", 0) == plain);
  EXPECT_TRUE(state_of("", "\n", "/", -1000) == plain);
}

TEST(MotionTable, EveryDialectGivesTheSameMotion) {
  const Scratch folder;
  const auto rows_of = [&](const std::string& text) {
    return read_motion_table(folder.write("m.csv", text), 2).rows();
  };
  const auto right = rows_of("t,x,y\n0,0,0\n0.5,0.25,-1.5\n1,1,0\n");
  EXPECT_EQ(right.at(1), glm::dvec4(0.25, 0, -1.5, 0));
  for (const char* text :
       {"0,0,0\n0.5,0.25,-1.5\n1,1,0",
        "\xEF\xBB\xBFTime (s);X [m];Y [m];\r\n0;0;0;\r\n0,5;0,25;-1,5;\r\n1;1;0;\r\n;;;\r\n",
        "Piston, run 7\n\ny\tt\tx\n0\t0\t0\n-1,5\t0,5\t0,25\n0\t1\t1\n",
        "Piston\n# measured\n0 0  0\n5e-1 +0.25 \u22121.5\n1 1 0\r",
        "\"t\",\"x\",\"y\"\n\"0\",\"0\",\"0\"\n\"0,5\",\"0,25\",\"-1,5\"\n\"1\",\"1\",\"0\"\n"}) {
    EXPECT_EQ(rows_of(text), right) << text;
  }
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {"t,x\n0,0\n0,5,0,25\n", "m.csv:3: there are 4 values"},
           {"0,0\n1,1\n", "m.csv:1: 2 columns could mean"},
           {"t;x\n0;0,5\n1;1.000\n", "m.csv:3: the table has both"},
           {"t,x\n1,0\n1,1\n", "m.csv:3: times must rise"},
           {"t,x (mm)\n0,0\n1,1\n", "must be in m"},
           {"t,angel\n0,0\n1,1\n", "Did you mean 'angle'?"},
           {"t,x\n0,0\n1,nan\n", "m.csv:3: 'nan'"},
           {"t,x\n#0.5,1\n0,0\n#DIV/0!,1\n1,2\n", "m.csv:4: '#DIV/0!'"},
           {"t,x\n0,0\n", "at least two rows"},
           {"", "no rows"}}) {
    EXPECT_TRUE(contains(failure_of([&] { rows_of(text); }).message, cause));
  }
}

TEST(MotionTable, FollowsTheFormulaThatMadeIt) {
  const Scratch folder;
  std::string table = "t,x\n";
  for (int k = 0; k <= 200; ++k)
    table += fmt::format("{},{}\n", k * 0.01, 0.1 * std::sin(pi * k * 0.01));
  Motion motion;
  motion.table = read_motion_table(folder.write("m.csv", table), 2);
  for (const double t : {0.0, 0.123, 0.5, 1.777}) {
    const Pose pose = motion.at(t, 1e-4);
    EXPECT_NEAR(pose.offset.x, 0.1 * std::sin(pi * t), 1e-8);
    EXPECT_NEAR(pose.velocity.x, 0.1 * pi * std::cos(pi * t), 1e-6);
    EXPECT_NEAR(pose.acceleration.x, -0.1 * pi * pi * std::sin(pi * t), 1e-3);
  }
  EXPECT_EQ(motion.at(3, 1e-4).velocity.x, 0);
}

TEST(Shapes, MistakesAreNamedWithTheirLine) {
  const Scratch folder;
  (void)folder.write("open.obj", std::string(kCube).substr(0, std::string(kCube).rfind('f')));
  (void)folder.write("cube.obj", kCube);
  const std::string water = "fluid = [{min = [0, 0, 0], max = [1, 1, 0.5]}]\n";
  const std::vector<std::pair<std::string, std::string>> cases = {
      {R"(obstacle = [{shape = "mesh", file = "open.obj"}])", "is not closed: 4 edges"},
      {R"(obstacle = [{shape = "mesh", file = "none.stl"}])", "scene.toml:4: 'file'"},
      {R"(obstacle = [{shape = "mesh", file = "cube.obj", scale = 1000, offset = [5, 0, 0]}])",
       "millimetres"},
      {R"(obstacle = [{shape = "spere"}])", "Did you mean 'sphere'?"},
      {R"(obstacle = [{shape = "sphere", centre = [0, 0, 0], raduis = 1}])",
       "Did you mean 'radius'?"},
      {R"(obstacle = [{shape = "sphere", min = [0, 0, 0]}])", "does not go with"},
      {R"(obstacle = [{shape = "sphere", centre = [0.5, 0.5, 0.5], radius = 0.001}])", "too thin"},
      {R"(obstacle = [{min = [0, 0, 0], max = [0.1, 1, 1], motion.offset = ["0,5 * t", 0, 0]}])",
       "with a point"},
      {R"(obstacle = [{min = [0, 0, 0], max = [0.1, 1, 1], motion.offset = ["sinn(x", 0, 0]}])",
       "may use pi and t"},
      {R"(physics.walls = "noslip")", "Did you mean 'no-slip'?"},
      {R"(probe = [{type = "height", position = [2, 0, 0]}])", "outside the tank"},
      {R"(probe = [{type = "force"}])", "needs an [[obstacle]] that has a 'name'"}};
  for (const auto& [line, cause] : cases) {
    EXPECT_TRUE(contains(
        failure_of([&] { model_in(folder, (kTank + water).append(line)); }).message, cause));
  }
  Scene huge = load_scene("drop");
  huge.spacing = 1e-4;
  EXPECT_TRUE(contains(failure_of([&] { make_model(huge); }).message, "the limit is 4194304"));
  Scene narrow = load_scene("poiseuille");
  narrow.spacing *= 4;
  EXPECT_TRUE(contains(failure_of([&] { make_model(narrow); }).message, "8 smoothing lengths"));
}

}  // namespace
}  // namespace spillway::test
