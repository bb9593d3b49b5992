#include "device/compile/ptxas_log.hpp"

#include <algorithm>
#include <array>
#include <initializer_list>
#include <ranges>
#include <set>
#include <utility>

#include "base/text.hpp"

namespace spillway::gpu {
namespace {

constexpr const char* kNoName = "(unnamed)";
constexpr int kLargestFigure = 1 << 28;  // so that a sum of a few figures fits in an int

bool has_any(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [&](std::string_view part) { return has(text, part); });
}

// With single spaces and plain quotation marks, and without a terminal's colour codes.
std::string tidied(std::string_view line) {
  constexpr std::array<std::pair<std::string_view, char>, 7> kPlain = {{{"\u2018", '\''},
                                                                        {"\u2019", '\''},
                                                                        {"\u201C", '\''},
                                                                        {"\u201D", '\''},
                                                                        {"\"", '\''},
                                                                        {"\u00A0", ' '},
                                                                        {"\t", ' '}}};
  std::string text;
  while (!line.empty()) {
    if (line.starts_with("\x1B[")) {
      line.remove_prefix(std::min(line.find_first_not_of("0123456789;", 2), line.size() - 1) + 1);
      continue;
    }
    const auto* const odd =
        std::ranges::find_if(kPlain, [&](const auto& one) { return line.starts_with(one.first); });
    const char letter = odd != kPlain.end() ? odd->second : line.front();
    line.remove_prefix(odd != kPlain.end() ? odd->first.size() : 1);
    if (letter != ' ' || !text.ends_with(' ')) text += letter;
  }
  return std::string(trimmed(text));
}

// The number that stands just before `label`. Old logs give a sum: in "64+16 bytes smem", 64 are
// the kernel's arrays and arguments and 16 the system's, and a block needs both.
std::optional<int> number_before(std::string_view line, std::string_view label) {
  const std::size_t end = line.find(label);
  if (end == std::string_view::npos || end == 0) return std::nullopt;
  const std::size_t begin = line.find_last_not_of("0123456789+", end - 1) + 1;
  if (begin > 0 && has(",.-x", line.substr(begin - 1, 1))) return std::nullopt;  // as in 16,384
  int sum = 0;
  for (const std::string_view term : split(line.substr(begin, end - begin), '+')) {
    if (term.empty() || term.size() > 9) return std::nullopt;
    sum += leading_int(term);
    if (sum > kLargestFigure) return std::nullopt;
  }
  return sum;
}

// A warning quotes a line of source, and that line may hold any words in a string.
bool is_error(std::string_view line) {
  line = line.substr(0, line.find('\''));
  return has_any(line, {"ptxas error", "ptxas fatal", "nvlink error", "nvlink fatal", "nvcc error",
                        "nvcc fatal", ": error", "; error", "; fatal", ": fatal error",
                        ": catastrophic error"});
}

bool is_warning(std::string_view line) {
  return has_any(line, {"ptxas warn", "nvlink warning", "nvcc warning", ": warning", "; warning"});
}

// The first name in quotation marks, or else the first word.
std::string symbol_in(std::string_view text) {
  if (has(text, "'")) text = text_after(text, "'");
  return std::string(text.substr(0, text.find_first_of("' ")));
}

KernelReport kernel_named(const std::string& symbol) {
  return {.name = demangled(symbol), .symbol = symbol};
}

// `target` is what follows "sm_".
void read_target(std::string_view target, KernelReport& kernel) {
  kernel.arch = std::max(leading_int(target), 0);
  target.remove_prefix(std::min(target.find_first_not_of("0123456789"), target.size()));
  kernel.arch_suffix =
      target.starts_with('a') || target.starts_with('f') ? target.substr(0, 1) : "";
}

// ptxas prints three or four lines for a kernel, and then two for each function that it has copied
// into that kernel. nvlink prints two lines for a kernel.
class LogReader {
 public:
  void read(const std::string& line) {
    if (is_error(line)) {
      if (known_errors_.insert(line).second) log_.errors.push_back(line);
      waiting_errors_.push_back(line);
    } else if (!is_warning(line) && !read_report(line)) {
      log_.not_understood.push_back(line);
    }
  }

  BuildLog finish() {
    drop_incomplete_kernel();
    // nvlink prints an error after the report that it is about.
    for (KernelReport& kernel : log_.kernels | std::views::reverse) take_errors(kernel);
    return std::move(log_);
  }

 private:
  // False if the line belongs to the report, and some of it was not understood.
  bool read_report(const std::string& line) {
    if (const auto rest = text_after(line, "Compiling entry function "); !rest.empty()) {
      drop_incomplete_kernel();
      next_ = kernel_named(symbol_in(rest));
      read_target(text_after(rest, "for 'sm_"), next_);
      entry_line_ = line;
      return true;
    }
    if (const auto rest = text_after(line, "Function properties for "); !rest.empty()) {
      subject_ = symbol_in(rest);
      if (entry_line_.empty()) next_ = kernel_named(subject_);
      return true;
    }
    if (has(line, " bytes stack frame")) return read_frame(line);
    for (const char* verb : {"Used ", "used "}) {
      const std::string_view rest = text_after(line, verb);
      if (has(rest.substr(0, rest.find(',')), " register") && number_before(rest, " register"))
        return read_usage(rest, has(line, "nvlink") || has(rest, " stack,"));
    }
    if (has(line, "Compile time")) {
      end_function(true);
      return true;
    }
    if (has(line, " bytes gmem")) {  // the first line for each file and architecture
      drop_incomplete_kernel();
      follows_kernel_ = is_separate_ = false;
      return true;
    }
    return has(line, "Overriding ") ||
           !has_any(line, {"ptxas info", "nvlink info", " registers,", " bytes spill ",
                           " bytes smem", " bytes cumulative"});
  }

  bool read_frame(std::string_view line) {
    const std::optional<int> stack = number_before(line, " bytes stack frame");
    const std::optional<int> stores = number_before(line, " bytes spill stores");
    const std::optional<int> loads = number_before(line, " bytes spill loads");
    const FunctionReport frame{subject_, stack.value_or(0), stores.value_or(0), loads.value_or(0)};
    if (frame.symbol.empty() || frame.symbol == next_.symbol) {
      next_.stack_bytes = frame.stack_bytes;
      next_.spill_store_bytes = frame.spill_store_bytes;
      next_.spill_load_bytes = frame.spill_load_bytes;
    }
    // With no line that announces a kernel, only a "Used" line after this one shows that it is one.
    if (!frame.symbol.empty() && (entry_line_.empty() || frame.symbol != next_.symbol)) {
      end_function(false);
      function_ = frame;
    }
    subject_.clear();
    return stack && stores && loads;
  }

  // A function that was compiled by itself has its own time, or comes before the first kernel.
  void end_function(bool has_own_time) {
    if (!function_) return;
    is_separate_ = is_separate_ || has_own_time || (!follows_kernel_ && entry_line_.empty());
    if (is_separate_) {
      log_.separate_functions.push_back(*function_);
    } else {
      (entry_line_.empty() ? log_.kernels.back() : next_).called.push_back(*function_);
    }
    function_.reset();
  }

  bool read_usage(std::string_view usage, bool is_linker) {
    if (function_ && function_->symbol == next_.symbol && !is_linker) function_.reset();
    end_function(false);
    const auto figure = [&](std::string_view label) {
      return number_before(usage, label).value_or(0);
    };
    next_.registers = figure(" register");
    next_.barriers = figure(" barriers");
    next_.shared_bytes = figure(" bytes smem");
    next_.stack_bytes += figure(" bytes lmem");
    next_.cumulative_stack_bytes = figure(is_linker ? " stack" : " bytes cumulative stack size");
    next_.is_linked = is_linker;
    if (has(usage, "target: sm_")) read_target(text_after(usage, "target: sm_"), next_);
    if (!is_linker || !update_compiled_kernels(next_)) {
      take_errors(next_);
      log_.kernels.push_back(next_);
    }
    next_ = kernel_named(kNoName);
    subject_.clear();
    entry_line_.clear();
    follows_kernel_ = !is_linker;

    return std::ranges::all_of(split(usage, ','), [](std::string_view field) {
      constexpr std::array kLabels = {" register",   " barriers",   " bytes smem",       " stack",
                                      " bytes lmem", " bytes cmem", " bytes cumulative", " texture",
                                      " surface",    " sampler"};
      return std::ranges::any_of(
          kLabels, [&](const char* label) { return number_before(field, label).has_value(); });
    });
  }

  // A kernel needs as many registers as any function that is linked to it.
  bool update_compiled_kernels(const KernelReport& linked) {
    // For sm_90 alone, nvlink counts the shared memory that the system reserves in each block.
    constexpr int kReservedOnHopper = 1024;
    bool found = false;
    for (KernelReport& kernel : log_.kernels) {
      if (kernel.symbol != linked.symbol) continue;
      if (linked.arch != 0 && kernel.arch != linked.arch) continue;
      kernel.registers = linked.registers;
      kernel.barriers = std::max(kernel.barriers, linked.barriers);
      kernel.cumulative_stack_bytes = linked.cumulative_stack_bytes;
      kernel.shared_bytes = std::max(
          kernel.shared_bytes, linked.shared_bytes - (kernel.arch == 90 ? kReservedOnHopper : 0));
      kernel.is_linked = found = true;
    }
    return found;
  }

  void take_errors(KernelReport& kernel) {
    const std::string quoted = "'" + kernel.symbol + "'";
    for (const std::string& error : waiting_errors_) {
      if (has(error, quoted)) kernel.errors.push_back(error);
    }
    std::erase_if(waiting_errors_, [&](const std::string& error) { return has(error, quoted); });
  }

  void drop_incomplete_kernel() {
    end_function(false);
    if (!entry_line_.empty()) log_.not_understood.push_back(entry_line_);
    entry_line_.clear();
    next_ = kernel_named(kNoName);
  }

  BuildLog log_;
  KernelReport next_ = kernel_named(kNoName);  // complete once its "Used" line has come
  std::string entry_line_;                     // the line that announced it, if one did
  std::string subject_;                        // of the last "Function properties" line
  std::optional<FunctionReport> function_;     // read, but not yet tied to a kernel
  bool follows_kernel_ = false;                // this run of ptxas has reported a kernel
  bool is_separate_ = false;                   // this run compiles each function by itself
  std::set<std::string> known_errors_;
  std::vector<std::string> waiting_errors_;  // ptxas prints an error before the kernel's report
};

}  // namespace

// The compiler may make a private copy of a function, whose symbol ends in "$" and a number.
std::string FunctionReport::name() const {
  return demangled(symbol.substr(0, symbol.find('$', 1)));
}

std::string KernelReport::compiled_for() const {
  return arch == 0 ? "" : "sm_" + std::to_string(arch) + arch_suffix;
}

BuildLog read_build_log(std::string_view log) {
  LogReader reader;
  std::string line;
  for (const std::string_view raw : lines_of(log)) {
    const std::string part = tidied(raw);
    // An editor or a web page may have wrapped a long line after one of its commas.
    const bool continues = line.ends_with(',') && part.find_first_of("0123456789") == 0 &&
                           part.find(" bytes ") == part.find_first_not_of("0123456789+");
    if (continues) {
      line += " " + part;
    } else {
      reader.read(std::exchange(line, part));
    }
  }
  reader.read(line);
  return reader.finish();
}

std::vector<KernelReport> parse_ptxas_log(std::string_view log) {
  return read_build_log(log).kernels;
}

std::vector<std::string> warnings_in(std::string_view log) {
  std::vector<std::string> warnings;
  std::set<std::string_view> known;
  for (const std::string_view line : lines_of(log)) {
    if (is_warning(line) && known.insert(line).second) warnings.emplace_back(line);
  }
  return warnings;
}

// As in: kernels/pair.cuh(45): error: expected a ";"
std::vector<CompileError> errors_in(std::string_view log) {
  std::vector<CompileError> errors;
  for (const std::string_view line : lines_of(log)) {
    const std::size_t end = std::min(line.find("): error"), line.find("): catastrophic error"));
    const std::size_t open = line.rfind('(', end);
    if (end == std::string_view::npos || open == std::string_view::npos) continue;
    errors.push_back({std::string(line.substr(0, open)), leading_int(line.substr(open + 1)),
                      std::string(text_after(line.substr(end + 3), ": "))});
  }
  return errors;
}

}  // namespace spillway::gpu
