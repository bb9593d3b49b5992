#include <sys/stat.h>

#include "sim/io/results.hpp"
#include "sim/io/vtk.hpp"
#include "tests/support/process.hpp"
#include "tests/support/support.hpp"

namespace spillway::test {
namespace {

std::string without_blank_lines(const std::string& text) {
  std::string result;
  std::ranges::unique_copy(text, std::back_inserter(result),
                           [](char a, char b) { return a == '\n' && b == '\n'; });
  return result;
}

// A file that is written anew is renamed into place, and so has another inode than the one before.
TEST(SeriesFile, IsAlwaysWholeAndIsWrittenInLinearTime) {
  for (const std::size_t count : {300, 4000}) {
    const Scratch folder;
    SeriesFile series(folder.path("s.pvd"), {});
    std::vector<Frame> frames;
    struct stat before{};
    std::size_t rewritten_bytes = 0;
    for (std::size_t k = 0; k < count; ++k) {
      series.add(frames.emplace_back(static_cast<double>(k) / 7, frame_name(k)));
      struct stat now{};
      ASSERT_EQ(stat(folder.path("s.pvd").c_str(), &now), 0);
      if (now.st_ino != before.st_ino) rewritten_bytes += now.st_size;
      before = now;
      if (k < 150 || k + 1 == count) {
        ASSERT_EQ(without_blank_lines(folder.read("s.pvd")), pvd_text(frames));
      }
    }
    EXPECT_LT(rewritten_bytes, 5 * pvd_text(frames).size());
    EXPECT_EQ(frames_in_pvd(folder.read("s.pvd")).size(), count);
    series.write_without_blank_lines();
    EXPECT_EQ(folder.read("s.pvd"), pvd_text(frames));
  }
}

}  // namespace
}  // namespace spillway::test
