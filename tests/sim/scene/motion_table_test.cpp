// Properties of motion tables, on seeded random ones.
#include <fmt/ranges.h>

#include <numbers>
#include <random>

#include "tests/support/process.hpp"
#include "tests/support/support.hpp"

namespace spillway::test {
namespace {

// Uneven times, with rests, steps and turns.
MotionTable random_table(std::mt19937& random) {
  std::uniform_real_distribution<double> uniform(-1, 1);
  std::vector<double> times = {random() % 2 == 0 ? 0 : uniform(random)};
  std::vector<glm::dvec4> rows = {glm::dvec4(uniform(random))};
  for (std::size_t left = 1 + random() % 12; left > 0; --left) {
    times.push_back(times.back() + std::pow(30, uniform(random)) / 10);
    glm::dvec4 row = rows.back();
    for (int column = 0; column < 4; ++column)
      row[column] += random() % 3 == 0 ? 0 : std::pow(uniform(random), 3);
    rows.push_back(row);
  }
  return {times, rows};
}

TEST(MotionTable, PassesThroughItsRowsAndIsMonotoneBetweenThem) {
  for (int seed = 0; seed < 200; ++seed) {
    std::mt19937 random(seed);
    const MotionTable table = random_table(random);
    const auto& times = table.times();
    for (std::size_t k = 0; k + 1 < times.size(); ++k) {
      const glm::dvec4 rise = table.rows()[k + 1] - table.rows()[k];
      const double span = times[k + 1] - times[k];
      const double step = span / 50;
      ASSERT_EQ(table.at(times[k]), table.rows()[k]);
      for (int part = 1; part < 50; ++part) {
        const double time = times[k] + part * step;
        const glm::dvec4 before = table.at(time) - table.at(time - step);
        const glm::dvec4 after = table.at(time + step) - table.at(time);
        for (int c = 0; c < 4; ++c) {
          ASSERT_GE(std::min(before[c] * rise[c], after[c] * rise[c]), -1e-15) << seed;
          // No monotone cubic accelerates more than this, and a curve that was cut off would.
          ASSERT_LE(std::abs(after[c] - before[c]), 12 * std::abs(rise[c]) / 2500 + 1e-11) << seed;
        }
      }
      for (int c = 0; c < 4 && k > 0; ++c) {  // the velocity is continuous at the row
        const double bend =
            table.at(times[k] + 1e-8)[c] + table.at(times[k] - 1e-8)[c] - 2 * table.rows()[k][c];
        ASSERT_NEAR(bend / 1e-8, 0, 0.02) << seed;
      }
    }
    EXPECT_EQ(table.at(times.back() + 1), table.rows().back());
  }
}

TEST(MotionTable, ASampledWaveKeepsItsAccelerationWhereverItsPeaksFall) {
  for (const double phase : {0.0, 0.02, 0.05, 0.08}) {
    std::vector<double> times;
    std::vector<glm::dvec4> rows;
    for (int k = 0; k <= 200; ++k)
      rows.emplace_back(std::sin(times.emplace_back(0.1 * k) + phase), 0, 0, 0);
    Motion motion;
    motion.table = {times, rows};
    double squares = 0;
    for (int k = 0; k < 10000; ++k) {
      const double time = 1 + 6 * std::numbers::pi * k / 10000 * 0.95;
      const double error = motion.at(time, 1e-4).acceleration.x + std::sin(time + phase);
      ASSERT_LT(std::abs(error), 2.1);
      squares += error * error;
    }
    EXPECT_LT(std::sqrt(squares / 10000), 0.35);
  }
}

// As one of many programs would save it, in 3D.
std::string in_random_dialect(const MotionTable& table, std::mt19937& random) {
  const auto pick = [&](std::vector<std::string> choices) {
    return choices[random() % choices.size()];
  };
  std::array order = {0, 1, 2, 3, 4};
  std::ranges::shuffle(order, random);
  const auto joined = [&](const std::array<std::string, 5>& cells, const std::string& separator) {
    std::string line;
    for (const int column : order) line += (line.empty() ? "" : separator) + cells.at(column);
    return line;
  };
  const std::vector<std::string> separators = {",", ", ", ";", "\t", " ", "   ", "|"};
  const std::string separator = pick(separators);
  const std::string end = pick({"\n", "\r\n", "\r", "\n\n"});
  const std::string mark = pick({"", "", "#", "# ", "% ", "// ", "# columns: "});
  const bool decimal_commas = (separator == ";" || separator == "\t") && random() % 2 == 0;

  std::string text = pick({"", "\xEF\xBB\xBF"});
  for (std::size_t left = random() % 3; left > 0; --left) {
    text += pick({"Sample rate,100", "Run 7", "Date;2024-01-31", "# made by a script", "100,Hz",
                  "sep=;", "Time series, x direction", "Operator,Kim", "3,200"}) +
            end;
  }
  text += mark +
          joined({pick({"t", "Time (s)", "time_s"}), pick({"x", "X [m]"}), "y", pick({"z", "z/m"}),
                  pick({"angle", "Angle (deg)"})},
                 pick(separators)) +
          end;
  if (random() % 2 == 0)
    text += pick({"", "# "}) + joined({"s", "m", "[m]", "(m)", "deg"}, pick(separators)) + end;
  for (std::size_t k = 0; k < table.rows().size(); ++k) {
    std::array<std::string, 5> cells = {fmt::to_string(table.times()[k])};
    for (int c = 0; c < 4; ++c) cells.at(c + 1) = fmt::format("{:.17e}", table.rows()[k][c]);
    std::string row = joined(cells, separator);
    if (decimal_commas) std::ranges::replace(row, '.', ',');
    text.append(row).append(pick({"", "", " # checked", end + "# a remark"})).append(end);
  }
  return text;
}

TEST(MotionTable, RandomDialectsAreReadExactly) {
  const Scratch folder;
  for (int seed = 0; seed < 1000; ++seed) {
    std::mt19937 random(seed);
    const MotionTable table = random_table(random);
    const std::string text = in_random_dialect(table, random);
    SCOPED_TRACE(text);
    const MotionTable read = read_motion_table(folder.write("m.csv", text), 3);
    ASSERT_EQ(read.times(), table.times());
    ASSERT_TRUE(read.rows() == table.rows());
    ASSERT_EQ(read.warning(), "");
  }
}

TEST(MotionTable, NoHeadingUnitOrRowIsDroppedInSilence) {
  const Scratch folder;
  const std::string rows = "0,0,0\n1,0.5,3\n2,0,0\n";
  const auto read = [&](const std::string& text) {
    return read_motion_table(folder.write("m.csv", text), 2);
  };
  for (const auto& [above, cause] : std::vector<std::pair<std::string, std::string>>{
           {"#t;x;roll\n", "m.csv:1: 'roll' is not a known column"},
           {"# t surge roll\n", "'surge'"},
           {"#Zeit;Weg;Winkel\n", "'Zeit'"},
           {"t;x;angel\ns;m;deg\n", "Did you mean 'angle'?"},
           {"# t x\n", "3 values, but 2 columns"},
           {"t,x,angle\ns,mm,deg\n", "m.csv:2: the column 'x' must be in m, not 'mm'"},
           {"# t x angle\n# s m rad\n", "'angle' must be in degrees"},
           {"t,x,y\nms,,\n", "'t' must be in s"},
           {"# s m deg\n", "'y' must be in m"},
           {"t,x,y\n#N/A,1,1\n", "'#N/A'"},
           {"t,x,y\n-1,1\n", "2 values"},
           {"-1,oops,1\n", "'oops'"},
           {"# t x y\n-2,0,0\n-1,0,0\n# t x angle\n",
            "m.csv:4: this comment names other columns"}}) {
    const std::string text = above + rows;
    EXPECT_TRUE(contains(failure_of([&] { read(text); }).message, cause)) << above;
  }
  for (const char* above :
       {"# seconds surge roll\n", "Sample rate,100\n", "# Piston, run two, May\n"})
    EXPECT_TRUE(contains(read(above + rows).warning(), "read as t, x and y")) << above;
  EXPECT_EQ(read(rows).warning(), "");
  EXPECT_EQ(read("\"# t\",\"x\",\"angle\"\n" + rows).rows().at(1), glm::dvec4(0.5, 0, 0, 3));
  EXPECT_EQ(read(",t,angle\n0,0,0\n1,0.5,3\n").rows().at(1), glm::dvec4(0, 0, 0, 3));

  (void)read("# seconds surge roll\n" + rows);
  const Model model = make_model(load_scene(folder.write("scene.toml", R"(spacing = 0.1
tank = {min = [0, 0], max = [1, 1], motion.table = "m.csv"}
fluid = [{min = [0, 0], max = [1, 0.5]}])")));
  EXPECT_TRUE(contains(fmt::format("{}", model.warnings), "names its columns"));
}

}  // namespace
}  // namespace spillway::test
