#include "sim/course/steps.hpp"

#include <regex>

#include "sim/text.hpp"

namespace spillway::course {
namespace {

using Kind = Block::Kind;

std::string without_markup(std::string_view line) {
  static const std::regex link(R"(!?\[([^\]]*)\]\([^)]*\)|</?(details|summary)>)");
  return std::regex_replace(std::string(trimmed(line)), link, "$1");
}

// The kind of block that a line starts.
Kind kind_of(std::string_view line) {
  static const std::regex item(R"(^(- |\d+\. ))");
  if (line.starts_with("### ")) return Kind::kHeading;
  if (line.starts_with('|')) return Kind::kTable;
  if (line.starts_with("![")) return Kind::kFigure;
  if (line.starts_with("<details>")) return Kind::kAnswer;
  return std::regex_search(line.begin(), line.end(), item) ? Kind::kItem : Kind::kParagraph;
}

class Reader {
 public:
  void read(std::string_view line) {
    if (line.starts_with("```")) {
      in_code_ = !in_code_;
      prompt_ = line == "```sh" ? "$ " : "";
      is_open_ = false;
      if (in_code_) blocks().push_back({Kind::kCode, ""});
    } else if (in_code_) {
      blocks().back().text.append(prompt_).append(line).push_back('\n');
    } else if (line.starts_with("## ")) {
      steps.push_back({std::string(line.substr(3))});
      is_open_ = false;
    } else if (line.starts_with("<!-- window: ")) {
      const std::string_view flags = text_after(line, ": ");
      blocks().push_back(
          {Kind::kWindow, std::string(trimmed(flags.substr(0, flags.rfind("-->"))))});
    } else if (line.empty() || line.starts_with("# ") || line.starts_with("<!--")) {
      is_open_ = is_open_ && blocks().back().kind == Kind::kAnswer;
    } else {
      read_prose(line);
    }
  }

  std::vector<Step> steps = {{"Start"}};

 private:
  std::vector<Block>& blocks() { return steps.back().blocks; }

  // An answer's first line is its question.
  void read_prose(std::string_view line) {
    const Kind kind = kind_of(line);
    if (!is_open_ || (kind != Kind::kParagraph && kind != Kind::kTable))
      blocks().push_back({kind, ""});
    std::string& text = blocks().back().text;
    if (!line.starts_with("|-")) {
      text += without_markup(kind == Kind::kHeading ? line.substr(4) : line);
      text += kind == Kind::kTable || kind == Kind::kAnswer ? '\n' : ' ';
    }
    is_open_ = !line.ends_with("</details>");
  }

  bool in_code_ = false;
  std::string_view prompt_;
  bool is_open_ = false;  // the next line continues the last block
};

}  // namespace

std::vector<Step> steps_of(std::string_view markdown) {
  Reader reader;
  for (const std::string_view line : lines_of(markdown)) reader.read(line);
  return reader.steps;
}

}  // namespace spillway::course
