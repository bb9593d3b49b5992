#include "device/inspect/listing.hpp"

#include <algorithm>
#include <future>

#include "base/failure.hpp"
#include "base/files.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "device/compile/ptx.hpp"
#include "device/compile/toolkit.hpp"

namespace spillway::gpu {
namespace {

// Finds the text of the files that the line information names, and numbers them.
class Sources {
 public:
  Sources(const Program& program, std::vector<SourceFile>& files)
      : program_(program), files_(files) {}

  // Appends nothing if the line is not the user's.
  void append(std::vector<SourcePlace>& origin, std::string_view path, int line) {
    const auto [known, is_new] = numbers_.try_emplace(std::string(path), -1);
    if (is_new) known->second = load(known->first);
    if (known->second >= 0 && line >= 1 && line <= std::ssize(files_[known->second].lines)) {
      origin.push_back({known->second, line});
    }
  }

 private:
  [[nodiscard]] std::optional<std::string> text_of(const std::filesystem::path& path) const {
    const bool is_ours = path.parent_path().filename() == "kernels";
    const auto ours = program_.kernel_files().text.find(path.filename());
    const bool is_built_in = is_ours && ours != program_.kernel_files().text.end();
    if (is_built_in && (program_.file.empty() || !std::filesystem::exists(path)))
      return ours->second;
    if (program_.file.empty() || has(path.string(), "/targets/") ||
        has(path.string(), "/include/c++/")) {
      return std::nullopt;
    }
    try {
      return read_text(path, 16 << 20);
    } catch (const Error&) {
      return std::nullopt;
    }
  }

  int load(const std::filesystem::path& path) {
    if (path.empty()) return -1;  // as after #line 1 ""
    const auto same = std::ranges::find(paths_, std::filesystem::absolute(path).lexically_normal());
    if (same != paths_.end()) return static_cast<int>(same - paths_.begin());
    const std::optional<std::string> text = text_of(path);
    if (!text) return -1;
    const std::vector<std::string_view> lines = lines_of(*text);
    paths_.push_back(std::filesystem::absolute(path).lexically_normal());
    files_.push_back({path.filename(), {lines.begin(), lines.end()}});
    return static_cast<int>(files_.size()) - 1;
  }

  const Program& program_;
  std::vector<SourceFile>& files_;
  std::vector<std::filesystem::path> paths_;
  std::map<std::string, int> numbers_;
};

std::string_view in_quotes(std::string_view text) {
  text = text_after(text, "\"");
  return text.substr(0, text.find('"'));
}

// "@!P0 STL.64 [R1], R2" gives "STL.64".
std::string_view operation_of(std::string_view instruction) {
  if (instruction.starts_with('@')) instruction = trimmed(text_after(instruction, " "));
  return instruction.substr(0, instruction.find_first_of(" ;"));
}

CodeLine instruction(std::string_view text, const std::vector<SourcePlace>& origin) {
  CodeLine line{std::string(trimmed(text)), {}, origin};
  std::ranges::replace(line.text, '\t', ' ');
  line.text.erase(
      std::ranges::unique(line.text, [](char a, char b) { return a == ' ' && b == ' '; }).begin(),
      line.text.end());
  const std::string_view operation = operation_of(line.text);
  line.opcode = operation.substr(0, operation.find('.'));
  const bool is_local = has(operation, ".local");
  if (line.opcode == "LDL" || (is_local && line.opcode == "ld")) line.local = LocalAccess::kLoad;
  if (line.opcode == "STL" || (is_local && line.opcode == "st")) line.local = LocalAccess::kStore;
  return line;
}

// ".loc 2 26 3, function_name F, inlined_at 1 106 3" is file 2, line 26, column 3. It names only
// the nearest call, whose own chain came earlier.
std::vector<CodeLine> read_ptx(std::string_view ptx, std::string_view symbol, Sources& sources) {
  std::map<int, std::string_view> paths;
  for (const std::string_view line : lines_of(ptx)) {
    if (trimmed(line).starts_with(".file"))
      paths[leading_int(text_after(line, ".file"))] = in_quotes(line);
  }
  std::vector<CodeLine> lines;
  std::map<std::string_view, std::vector<SourcePlace>> chains;
  std::vector<SourcePlace> origin;
  for (std::string_view line : lines_of(ptx_function(ptx, symbol))) {
    line = trimmed(line);
    if (line.starts_with(".loc\t") || line.starts_with(".loc ")) {
      const std::string_view place = split(line.substr(4), ',').front();
      origin.clear();
      sources.append(origin, paths[leading_int(place)], leading_int(text_after(place, " ")));
      const std::vector<SourcePlace>& callers = chains[text_after(line, "inlined_at ")];
      origin.insert(origin.end(), callers.begin(), callers.end());
      chains[place] = origin;
    } else if (has(line, ";") && !has(")(", line.substr(0, 1)) && !ptx_instructions(line).empty()) {
      lines.push_back(instruction(ptx_instructions(line).front(), origin));
      lines.back().text = instruction(line, {}).text;
    } else if (!line.empty() && !line.starts_with("//") && !line.starts_with("$L__tmp")) {
      lines.push_back({instruction(line, {}).text});
    }
  }
  return lines;
}

// The lines of the kernel's section. nvdisasm names a source line only when it changes, even from
// one kernel to the next, so the last one named before comes first.
std::vector<std::string_view> section_of(std::string_view disassembly, std::string_view symbol) {
  const std::string_view rest = text_after(disassembly, fmt::format("\n.text.{}:", symbol));
  std::vector<std::string_view> lines = lines_of(rest.substr(0, rest.find("\n//-----")));
  const std::size_t before = disassembly.rfind("//## File", disassembly.size() - rest.size());
  if (before != std::string_view::npos && !lines.empty()) {
    lines.front() = disassembly.substr(before, disassembly.find('\n', before) - before);
  }
  return lines;
}

// "/*01b0*/  STL.64 [R1+0x68], R10 ;  // |  9 | ..." gives the part in the middle.
std::string_view instruction_in(std::string_view line) {
  if (!trimmed(line).starts_with("/*")) return {};
  line = text_after(line, "*/");
  return trimmed(line.substr(0, line.find(';')));
}

std::vector<CodeLine> read_sass(const std::vector<std::string_view>& section, Sources& sources) {
  std::vector<CodeLine> lines;
  std::vector<SourcePlace> origin;
  bool chain_is_complete = true;
  for (const std::string_view line : section) {
    if (has(line, "//## File")) {
      if (chain_is_complete) origin.clear();
      sources.append(origin, in_quotes(line), leading_int(text_after(line, "\", line")));
      chain_is_complete = !has(line, " inlined at ");
    } else if (const std::string_view text = instruction_in(line); !text.empty()) {
      lines.push_back(instruction(text, origin));
    } else if (line.ends_with(':')) {
      lines.push_back({std::string(line)});
    }
  }
  // The code is padded to a whole cache line.
  while (!lines.empty() && (lines.back().opcode.empty() || lines.back().opcode == "NOP"))
    lines.pop_back();
  return lines;
}

// The first column of nvdisasm's table counts the general registers.
void add_live_registers(const std::vector<std::string_view>& section, std::vector<CodeLine>& sass) {
  auto next = sass.begin();
  for (const std::string_view line : section) {
    const std::string_view text = instruction_in(line);
    next = std::find_if(next, sass.end(), [](const CodeLine& l) { return !l.opcode.empty(); });
    if (text.empty() || next == sass.end()) continue;
    next++->live_registers = leading_int(text_after(line, "// |"));
  }
}

std::string disassemble(std::vector<std::string> options, const std::filesystem::path& cubin) {
  options.insert(options.begin(), {require_tool("nvdisasm"), "--print-code", cubin});
  Finished run = run_program(options, 300);
  if (run.exit_code != 0) throw Error({Cause::kGpuRefused, "nvdisasm failed:\n" + run.errors});
  return std::move(run.output);
}

}  // namespace

void Cost::add(const CodeLine& instruction) {
  instructions += 1;
  local_loads += instruction.local == LocalAccess::kLoad ? 1 : 0;
  local_stores += instruction.local == LocalAccess::kStore ? 1 : 0;
  live_registers = std::max(live_registers, instruction.live_registers);
}

std::string Listing::name_of(SourcePlace place) const {
  return fmt::format("{}:{}", files.at(place.file).name, place.line);
}

Listing make_listing(const Program& program, const KernelReport& kernel) {
  const TemporaryFolder folder;
  const std::filesystem::path cubin = folder / "program.cubin";
  write_file(cubin, program.cubin);
  // nvdisasm prints line information or live registers, but not both at once.
  auto with_registers = std::async(std::launch::async, [&] {
    return disassemble({"--print-life-ranges", "--life-range-mode", "count"}, cubin);
  });
  const std::string with_lines = disassemble({"--print-line-info-inline"}, cubin);

  Listing listing;
  listing.kernel = kernel;
  Sources sources(program, listing.files);
  listing.ptx = read_ptx(program.ptx, kernel.symbol, sources);
  listing.sass = read_sass(section_of(with_lines, kernel.symbol), sources);
  add_live_registers(section_of(with_registers.get(), kernel.symbol), listing.sass);

  for (const CodeLine& line : listing.sass) {
    if (line.opcode.empty()) continue;
    listing.total.add(line);
    for (auto place = line.origin.begin(); place != line.origin.end(); ++place) {
      if (std::find(line.origin.begin(), place, *place) == place) listing.costs[*place].add(line);
    }
  }
  return listing;
}

}  // namespace spillway::gpu
