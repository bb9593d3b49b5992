// A flag is read exactly or refused, and the advice of a refusal can be followed.
#include "base/text.hpp"
#include "tests/support/command.hpp"

namespace spillway::test {
namespace {

std::string help_of(const std::string& command) {
  Process help(spillway_command(command + " --help"));
  EXPECT_EQ(help.wait(), 0) << command;
  return help.output();
}

// The names that the program's own help lists, so that a new command is tested with no edit here.
std::vector<std::string> listed_commands() {
  const std::string help = help_of("");
  std::vector<std::string> names;
  for (const std::string_view line : lines_of(text_after(help, "SUBCOMMANDS:\n"))) {
    if (!line.starts_with("  ")) break;
    if (line[2] != ' ') names.emplace_back(line.substr(2, line.find(' ', 2) - 2));
  }
  return names;
}

// Each flag of the command whose value has one of these types in its help.
std::vector<std::string> flags_taking(const std::string& command,
                                      const std::vector<std::string>& types) {
  const std::string text = help_of(command);
  std::vector<std::string> flags;
  for (const std::string_view line : lines_of(text)) {
    const std::vector<std::string> words = split_words(line);
    if (words.size() > 1 && words[0].starts_with("--") && std::ranges::count(types, words[1]) > 0)
      flags.push_back(words[0]);
  }
  return flags;
}

void expect_refusal_naming(const std::string& flag, const std::string& arguments) {
  EXPECT_TRUE(contains(run(arguments, 2)["error"]["message"], flag)) << arguments;
}

TEST(Flags, EveryCommandsHelpHasExamplesThatItAccepts) {
  const std::vector<std::string> commands = listed_commands();
  EXPECT_GE(commands.size(), 17U);
  for (const std::string& command : commands) {
    const std::string text = help_of(command);
    const std::vector<std::string_view> examples = lines_of(trimmed(text_after(text, "Examples:")));
    EXPECT_FALSE(examples.empty()) << command;
    for (const std::string_view example : examples) {
      const std::vector<std::string> words = split_words(example);
      EXPECT_EQ(words.at(1), command) << example;
      for (const std::string& word : words) {
        if (!word.starts_with("--") || has(word, " ")) continue;
        EXPECT_TRUE(contains(text.substr(0, text.find("Examples:")), word + " ")) << example;
      }
    }
  }
}

TEST(Flags, ACommandRefusesTheFlagsOfOtherCommands) {
  for (const char* arguments :
       {"run drop --fps", "bench drop --output", "tune drop --against", "render drop --cells",
        "occupancy --block-size 32 --memory", "doctor --backend", "drop --steps"}) {
    const std::string flag = split_words(arguments).back();
    expect_refusal_naming(fmt::format("'{}' is not an option here", flag), arguments);
  }
}

TEST(Flags, NoNumberLosesItsComma) {
  for (const auto& [command, rest] :
       {std::pair("run", "drop"), std::pair("render", "drop"), std::pair("tune", "drop"),
        std::pair("", "drop --backend cpu"), std::pair("occupancy", "--block-size 32"),
        std::pair("lesson", "1")}) {
    const std::vector<std::string> flags =
        flags_taking(command, {"N", "T", "S", "X", "DP", "NU", "DEG"});
    EXPECT_GE(flags.size(), 3U) << command;
    for (const std::string& flag : flags)
      expect_refusal_naming(flag, fmt::format("{} {} {} 1,5", command, rest, flag));
  }
}

TEST(Flags, OtherMisreadingsAreRefused) {
  for (const char* arguments :
       {"run drop --steps true", "run drop --steps 1.5", "run drop --steps 1_0",
        "run drop --steps 99999999999999999999", "run drop --until 1e999", "run drop --until 2s",
        "occupancy --block-size 32 --registers 4294967328", "render drop --size 1280.0x720",
        "render drop --size 1e3x720", "render drop --cut y=0,5", "render drop --tilt 1,05",
        "sweep drop --block-size 1,024", "inspect --arch sm_90,"}) {
    const std::vector<std::string> words = split_words(arguments);
    expect_refusal_naming(words[words.size() - 2], arguments);
  }
}

TEST(Flags, OrdinaryNumbersKeepTheirValue) {
  for (const auto& [text, value] : {std::pair("010", 10), std::pair("+7", 7),
                                    std::pair("49_152", 49152), std::pair("0xc000", 49152)}) {
    EXPECT_EQ(run(fmt::format("occupancy --block-size 32 --shared-bytes {}", text),
                  0)["settings"]["shared_bytes"],
              value);
  }
  for (const char* text : {".025", "2.5e-2", "+0.0250"})
    EXPECT_EQ(run(fmt::format("run dam-break-400 --steps 0 --spacing {}", text), 0)["spacing"],
              0.025);
}

TEST(Flags, NoPathMayBeEmpty) {
  for (const std::string command : {"run", "render", "verify", "sweep", "inspect", "lesson", ""}) {
    const std::vector<std::string> flags = flags_taking(
        command, {"DIR", "FILE", "[FILE]", "PATH", "F.csv", "F.png", "F.json", "F.svg"});
    EXPECT_GE(flags.size(), 2U) << command;
    for (const std::string& flag : flags) {
      for (const char* empty : {" ''", "="})
        expect_refusal_naming(flag + " is empty", fmt::format("{} {}{}", command, flag, empty));
    }
  }
  expect_refusal_naming("is empty", "inspect ''");
}

TEST(Flags, WithNoGpuTheAdviceWorks) {
  for (const char* arguments : {"sweep dam-break-400", "tune dam-break-400", "try dam-break-400",
                                "timeline dam-break-400", "fault unchecked-launch"}) {
    const std::string message = run(arguments, 4, {kHideGpu})["error"]["message"];
    EXPECT_FALSE(has(message, "--backend cpu")) << message;  // these commands refuse it
    EXPECT_TRUE(contains(message, "--backend virtual"));
  }
  const std::string message = run("try dam-break-400", 4, {kHideGpu})["error"]["message"];
  run(std::string(text_after(message, "  spillway ")), 0, {kHideGpu});
  EXPECT_TRUE(
      contains(run("run drop --backend gpu", 4, {kHideGpu})["error"]["message"], "--backend cpu"));
}

}  // namespace
}  // namespace spillway::test
