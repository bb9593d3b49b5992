// Which of a student's files is marked, and how the result is printed.
#include "tutorials/grader/marking.hpp"

#include "tests/support/command.hpp"

namespace spillway::test {
namespace {

TEST(Marking, TheFetchedSolutionIsNeverTakenForTheStudentsWork) {
  const Scratch folder;
  for (const course::Lesson& lesson : course::lessons()) {
    const std::string home = std::to_string(lesson.number) + "/";
    for (const char* student : {"a-edited", "b-untouched", "c-renamed", "d-both", "e-two"})
      course::hand_out(lesson, folder.path(home + student), true, false);
    for (const char* file : {"a-edited/starter.cu", "c-renamed/mine.cu", "d-both/starter.cu",
                             "d-both/solution.cu", "e-two/starter.cu", "e-two/mine.cu"})
      (void)folder.write(home + file, "// my work");
    std::vector<std::string> files;
    for (const course::Submission& submission : course::submissions_in(folder.path(home), lesson))
      files.push_back(submission.file.filename());
    EXPECT_EQ(files,
              (std::vector<std::string>{"starter.cu", "starter.cu", "mine.cu", "starter.cu", ""}))
        << lesson.number;
  }
}

TEST(Marking, LongNamesStayApartFromTheirResult) {
  const Scratch folder;
  const std::string longer(40, 'b');
  for (const std::string& student : {std::string(24, 'a'), longer})
    std::filesystem::create_directory(folder.path(student));
  Process mark(spillway_command("lesson 6 --mark " + folder.path()));
  EXPECT_EQ(mark.wait(), 0);
  EXPECT_TRUE(contains(mark.output(), "a" + std::string(18, ' ') + "no_file"));
  EXPECT_TRUE(contains(mark.output(), longer + "  no_file"));
}

}  // namespace
}  // namespace spillway::test
