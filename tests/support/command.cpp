#include "tests/support/command.hpp"

#include "base/embedded.hpp"
#include "base/files.hpp"

namespace spillway {
std::span<const EmbeddedFile> embedded_samples();
}

namespace spillway::test {

// Parsing all of standard output shows that it holds one object and nothing else.
Json run(const std::string& arguments, int exit_code, const std::vector<std::string>& environment) {
  Process process(spillway_command(arguments + " --json"), environment);
  EXPECT_EQ(process.wait(), exit_code) << arguments << "\n" << process.errors();
  Json json = Json::parse(process.output());
  for (const char* key : {"version", "device", "driver", "settings"}) {
    EXPECT_TRUE(json.contains(key)) << key;
  }
  EXPECT_EQ(json.contains("error"), exit_code != 0);
  return json;
}

void copy_samples(const Scratch& folder) {
  for (const EmbeddedFile& file : embedded_samples()) {
    (void)folder.write(std::filesystem::path(file.path).filename(), std::string(file.text));
  }
}

void edit(const std::filesystem::path& file, const std::string& from, const std::string& to) {
  std::string text = read_text(file, 1 << 20);
  ASSERT_TRUE(contains(text, from));
  write_file(file, text.replace(text.find(from), from.size(), to));
}

}  // namespace spillway::test
