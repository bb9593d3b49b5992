#include "tests/support/support.hpp"

namespace spillway::test {
namespace {

std::string repeated(const std::string& text, int count) {
  std::string result;
  for (int k = 0; k < count; ++k) result += text;
  return result;
}

TEST(TomlGuard, DeepNestingOfAnyKindIsBadInput) {
  const std::string key = repeated("a.", 200'000) + "a";
  for (const std::string& text :
       {key + " = 1", "[" + key + "]", "[[" + key + "]]", "a = {" + key + " = 1}",
        repeated("'=' . ", 150'000) + "a = 1", R"(b = {c = "\"#", )" + key + " = 1}",
        R"(b = {c = """#"""", d = '\', )" + key + " = 1}", "# it's\n" + key + " = 1",
        "a = " + repeated("[", 200'000), "a = " + repeated("{a = ", 100'000),
        repeated(repeated("a.", 15) + "a = {", 250) + repeated("}", 250),
        "spacing = 0.1\ntank = {min = [0, 0], max = [1, 1], motion.angle = '" +
            repeated("(", 200'000) + "'}"}) {
    EXPECT_TRUE(
        contains(failure_of([&] { parse_scene(text, "deep.toml"); }).message, "deep.toml:"));
  }
}

TEST(TomlGuard, OnlyAsciiStandsOutsideQuotesAndComments) {
  for (const char* line : {"a = 3\u00b0", "h\u00f6he = 1", "a\u00a0= 1", "a = \u201cb\u201d"}) {
    const std::string text = fmt::format("b = '\u00e9' # \u00e9\n{}", line);
    EXPECT_TRUE(contains(failure_of([&] { parse_scene(text, "s.toml"); }).message,
                         "s.toml:2: not valid TOML. Outside quotes"));
  }
}

TEST(TomlGuard, DotsInCommentsAndTextAreNotCounted) {
  const std::string dots = repeated(".", 100);
  const Scene scene = parse_scene(fmt::format(R"(spacing = 0.1  # {0}
tank = {{min = [0, 0], max = [1, 1], motion.angle = "{1} t"}}
fluid = [{{min = [0, 0], max = [1, 0.5]}}]
obstacle = [{{name = '''it's
{0}''', min = [0, 0], max = [0.1, 0.1]}}])",
                                              dots, repeated("0.5 + ", 40)),
                                  "dots.toml");
  EXPECT_EQ(scene.obstacles.at(0).name, "it's\n" + dots);
}

}  // namespace
}  // namespace spillway::test
