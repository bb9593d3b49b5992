// The lesson command. tests/tutorials/ has what each lesson's check accepts.
#include <fmt/format.h>

#include "base/text.hpp"
#include "tests/support/window_driver.hpp"

namespace spillway::test {
namespace {

std::string solution_of(int lesson) {
  const Scratch folder;
  run(fmt::format("lesson {} --copy {} --solution", lesson, folder.path()), 0);
  return folder.read("solution.cu");
}

std::string refusal_of(const std::string& arguments) {
  return run(arguments, 2)["error"]["message"];
}

TEST(Lesson, ListsAllAndNamesWhatIsWrongWithARequest) {
  const Json lessons = run("lesson", 0)["lessons"];
  ASSERT_EQ(lessons.size(), 21);
  EXPECT_EQ(lessons[2],
            Json({{"number", 3}, {"title", "The launch that never ran"}, {"needs_gpu", true}}));
  for (const char* number : {"0", "22", "three", "1.5"})
    EXPECT_TRUE(contains(refusal_of(fmt::format("lesson {} --check", number)), "from 1 to 21"));
  EXPECT_TRUE(contains(refusal_of("lesson --check 3"), "Name the lesson first"));
  EXPECT_TRUE(contains(refusal_of("lesson 3 --check missing.cu"), "missing.cu"));
  EXPECT_TRUE(contains(refusal_of("lesson 3 --check mine.cu --solution"), "either"));
  EXPECT_TRUE(contains(refusal_of("lesson 3 --solution"), "goes with --check"));
  EXPECT_TRUE(contains(refusal_of("lesson 3 --step 9"), "no step 9"));
  EXPECT_TRUE(contains(refusal_of("lesson 3 --mark nowhere"), "nowhere"));
  EXPECT_TRUE(contains(refusal_of("--tab sass"), "your-kernel"));
}

TEST(Lesson, HandsOutTheStarterAndNeverReplacesWork) {
  const Scratch scratch;
  const std::string copy = fmt::format("lesson 2 --copy '{}'", scratch.path("my wörk"));
  run(copy, 0);
  EXPECT_TRUE(contains(scratch.read("my wörk/starter.cu"), "TODO"));
  for (const char* hidden : {"solution.cu", "check.cu", "mistakes.toml"})
    EXPECT_EQ(scratch.read(std::string("my wörk/") + hidden), "");
  EXPECT_EQ(run(copy, 0)["files"], Json::array());

  (void)scratch.write("my wörk/starter.cu", "mine");
  EXPECT_TRUE(contains(refusal_of(copy), "starter.cu' is there already"));
  EXPECT_EQ(run(copy + " --solution", 0)["files"], Json({"solution.cu"}));
  EXPECT_EQ(scratch.read("my wörk/starter.cu"), "mine");
  run(copy + " --force", 0);
  EXPECT_TRUE(contains(scratch.read("my wörk/starter.cu"), "TODO"));
}

TEST(Lesson, ACompileErrorNamesTheStudentsFileAndLine) {
  const Scratch folder;
  const std::string file = folder.write("my $(answer).cu", "\n\nint x = ;\n");
  const Json answer = run(fmt::format("lesson 4 --check '{}'", file), 3);
  EXPECT_EQ(answer["passed"], false);
  EXPECT_EQ(answer["result"], "does_not_compile");
  EXPECT_TRUE(contains(answer["hint"], "my $(answer).cu(3): error"));
  EXPECT_FALSE(contains(answer["hint"], "graded.cu"));
  const std::string other = folder.write("starter.cu", solution_of(1));
  EXPECT_TRUE(contains(run("lesson 2 --check " + other, 3)["hint"], "another lesson"));
}

TEST(Lesson, MarksAFolderInWhichEachBadSubmissionFailsAlone) {
  const Scratch folder;
  const auto doing = [](const std::string& body) {
    return "#include <cstdio>\n#include <cstdlib>\n#include <unistd.h>\n#include \"cards.cuh\"\n"
           "int blocks_per_sm(const Card&, int, int, int) { " +
           body + " }";
  };
  std::string from_windows = "\xEF\xBB\xBF";
  const std::string solution = solution_of(6);
  for (const std::string_view line : lines_of(solution)) from_windows.append(line).append("\r\n");
  for (const char* name : {"in/f, \"quoted\"/lesson6", "in/f, \"quoted\"/lesson7", "in/g-empty"})
    std::filesystem::create_directories(folder.path(name));
  (void)folder.write("in/=a-crashes.cu", doing("abort();"));
  (void)folder.write("in/b-slow.cu", doing("return sleep(600);"));
  (void)folder.write(
      "in/c-floods.cu",
      doing("static char text[1 << 20]; for (;;) fwrite(text, 1, 1 << 20, stdout);"));
  (void)folder.write("in/d-leaves.cu", doing("puts(\"done\"); exit(0);"));
  (void)folder.write("in/e.zip", "PK");
  (void)folder.write("in/f, \"quoted\"/lesson6/starter.cu", from_windows);
  (void)folder.write("in/f, \"quoted\"/lesson6/in_flight.cu", "handed out, and no answer");
  (void)folder.write("in/f, \"quoted\"/lesson7/starter.cu", "another lesson's");
  (void)folder.write("in/.DS_Store", "");

  const std::string mark = fmt::format("lesson 6 --mark {} --csv {} --time-limit 2",
                                       folder.path("in"), folder.path("marks.csv"));
  const Json marks = run(mark, 0)["marks"];
  const std::vector<std::pair<const char*, const char*>> expected = {
      {"crashed", "Aborted"},
      {"too_slow", "still running after 2 s"},
      {"crashed", "printed more than"},
      {"crashed", "exited with code 0"},
      {"no_file", "cannot be unpacked"},
      {"passed", "null"},
      {"no_file", "no .cu file"}};
  ASSERT_EQ(marks.size(), expected.size());
  for (std::size_t k = 0; k < expected.size(); ++k) {
    EXPECT_EQ(marks[k]["result"], expected[k].first) << marks[k];
    EXPECT_TRUE(contains(marks[k]["hint"].dump(), expected[k].second));
  }
  const std::string csv = folder.read("marks.csv");
  EXPECT_TRUE(contains(csv, "\n\"'=a-crashes\",6,crashed,0,0,"));
  EXPECT_TRUE(contains(csv, "\n\"f, \"\"quoted\"\"\",6,passed,4,4,"));
  EXPECT_TRUE(contains(refusal_of(mark), "--force"));
  EXPECT_EQ(folder.read("marks.csv"), csv);
}

TEST(Lesson, APictureOfATabWaitsUntilItIsFilled) {
  const Json lab = run("dam-break-400 --backend cpu --tab code --frames 1", 0,
                       {"--unset=DISPLAY", "--unset=WAYLAND_DISPLAY"})["window"]["lab"];
  EXPECT_EQ(lab["tab"], "Code");
  EXPECT_TRUE(contains(lab.value("command", ""), "single_block.cu")) << lab;
}

void take_lesson_three(const std::string& backend, const char* refusal) {
  WindowDriver window("lesson 3 --backend " + backend + (backend == "cpu" ? " --arch sm_90" : ""));
  expect_tidy(window.expect("/lesson/step", "Start"), 8);
  window.click("Measure");
  window.screenshot(backend + "-lesson-top");
  window.scroll("Lesson", -20);
  window.click("Set-up 1");
  window.expect(refusal, "cudaErrorLaunchOutOfResources");
  window.screenshot(backend + "-lesson-measure");

  window.click("Exercise");
  window.scroll("Lesson", -30);
  window.click("Hand out the files");
  window.click("Check");
  window.expect("/lesson/result", "failed");
  window.screenshot(backend + "-lesson-exercise");
  (void)window.folder().write("lesson3/starter.cu", solution_of(3));
  window.click("Hand out the files");
  EXPECT_TRUE(contains(window.status()["lesson"]["message"], "is there already"));
  window.click("Check");
  window.expect("/lesson/result", "passed");
  EXPECT_EQ(window.quit(), 0);
}

TEST(Window, ALessonSetsItselfUpAndChecksTheExercise) {
  NEED_WINDOW();
  take_lesson_three("cpu", "/prediction/cuda_error");
}

TEST(Window, ALessonShowsItsFiguresAndItsResultOnASmallScreen) {
  NEED_WINDOW();
  WindowDriver window("lesson 14 --backend cpu --size 1366x768");
  const auto is_on_screen = [](const Json& status, const std::string& start) {
    for (const auto& [name, rect] : status["controls"].items()) {
      if (name.starts_with(start) && rect[1] > 100 && rect[3] < 768) return name;
    }
    return std::string();
  };
  window.click("Explain");
  std::string figure;
  for (int notches = 0; notches < 60 && figure.empty(); notches += 2) {
    window.scroll("Lesson", -2);
    figure = is_on_screen(window.status(), "Figure ");
  }
  ASSERT_NE(figure, "");
  window.screenshot("small-lesson-figure");
  window.click(figure);
  window.screenshot("small-lesson-enlarged");
  window.click("Enlarged figure");

  window.click("Exercise");
  window.scroll("Lesson", -30);
  window.click("Hand out the files");
  (void)window.folder().write("lesson14/starter.cu", solution_of(14));
  window.click("Check");
  window.expect("/lesson/result", "passed");
  EXPECT_EQ(is_on_screen(window.wait_frames(3), "Points"), "Points");
  window.screenshot("small-lesson-result");
  EXPECT_EQ(window.quit(), 0);
}

TEST(GpuWindow, ALessonSetsItselfUpAndChecksTheExercise) {
  NEED_GPU();
  NEED_WINDOW();
  take_lesson_three("gpu", "/stoppage/cuda_error");
}

}  // namespace
}  // namespace spillway::test
