#include "device/runtime/guarded_ptx.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <map>

#include "base/text.hpp"

namespace spillway::gpu {
namespace {

// {0} is the table's address, and {1} a test for each of the program's own __device__ variables.
// Shared addresses count from the system's reserved kilobyte, on cards that have one.
constexpr const char* kChecks = R"(
.func spillway_note(.reg .u64 address, .reg .u64 site) {{
  .reg .u64 table, earlier;
  .reg .pred first;
  mov.u64 table, {0};
  atom.global.cas.b64 earlier, [table], 0, site;
  setp.eq.u64 first, earlier, 0;
  @first st.global.u64 [table+8], address;
  exit;
}}
.func spillway_check_shared(.reg .u64 address, .reg .u64 bytes, .reg .u64 site) {{
  .reg .u32 size;
  .reg .u64 end, odd;
  .reg .pred fine;
  mov.u32 size, %total_smem_size;
  cvt.u64.u32 end, size;
  add.u64 end, end, 1024;
  rem.u64 odd, address, bytes;
  setp.eq.u64 fine, odd, 0;
  setp.lt.and.u64 fine, address, end, fine;
  @!fine call spillway_note, (address, site);
  ret;
}}
.func spillway_check(.reg .u64 address, .reg .u64 bytes, .reg .u64 site) {{
  .reg .u64 entry, begin, end, last, odd;
  .reg .pred inside, more;
  isspacep.global inside, address;
  @!inside ret;
  isspacep.param inside, address;
  @inside ret;
  isspacep.const inside, address;
  @inside ret;
  sub.u64 last, bytes, 1;
  and.b64 odd, address, last;
  add.u64 last, last, address;
  setp.ne.u64 more, odd, 0;
  @more call spillway_note, (address, site);
  {1}
  mov.u64 entry, {0};
NEXT:
  add.u64 entry, entry, 16;
  ld.global.v2.u64 {{begin, end}}, [entry];
  setp.ge.u64 inside, address, begin;
  setp.lt.and.u64 inside, last, end, inside;
  @inside ret;
  setp.ne.u64 more, end, 0;
  @more bra NEXT;
  call spillway_note, (address, site);
  ret;
}}
)";

constexpr const char* kVariableCheck = R"(
  mov.u64 begin, {0};
  cvta.global.u64 begin, begin;
  sub.u64 end, last, begin;
  setp.lt.u64 inside, end, {1};
  @inside ret;)";

// "ld.global.v4.f32" moves 16, and ".global .align 4 .b8" has elements of 1.
int bytes_of(std::string_view operation) {
  int lanes = 1;
  int bits = 8;
  for (const std::string_view part : split(operation, '.')) {
    const int number = part.empty() ? 0 : leading_int(part.substr(1));
    if (number < 1 || number > 256) continue;  // no type or vector is wider
    if (part[0] == 'v') lanes = number;
    if (has("bfsu", part.substr(0, 1))) bits = number;
  }
  return lanes * bits / 8;
}

// From a line such as: .global .align 4 .b8 table[400] = {...};
std::string check_for_variable(std::string_view line) {
  line = trimmed(line.substr(0, line.find_first_of("=;")));
  const std::string_view name = line.substr(line.rfind(' ') + 1);
  const std::string_view size = text_after(name, "[");
  std::uint64_t count = 1;  // an array can have more elements than an int counts
  (void)std::from_chars(size.begin(), size.end(), count);
  return fmt::format(kVariableCheck, name.substr(0, name.find('[')),
                     count * bytes_of(line.substr(0, line.size() - name.size())));
}

class Rewriter {
 public:
  explicit Rewriter(std::string_view ptx) {
    for (const std::string_view line : lines_of(ptx)) {
      if (!trimmed(line).starts_with(".file")) continue;
      const std::string_view quoted = text_after(line, "\"");
      const std::filesystem::path path = quoted.substr(0, quoted.find('"'));
      if (path.parent_path().filename() == "kernels")
        files_[leading_int(text_after(line, ".file"))] = path.filename();
    }
  }

  // The last of the user's lines that a .loc names: its own, or else the one that it is inlined in.
  void follow(std::string_view loc) {
    for (const std::string_view place : {text_after(loc, "inlined_at "), trimmed(loc.substr(4))}) {
      if (const auto file = files_.find(leading_int(place)); file != files_.end()) {
        place_ = fmt::format("{}, line {}", file->second, leading_int(text_after(place, " ")));
      }
    }
  }

  // Nothing, unless the instruction has an address in a register.
  std::string check_before(std::string_view instruction, std::vector<Access>& sites) const {
    std::string_view predicate;
    if (instruction.starts_with('@')) {
      predicate = instruction.substr(0, instruction.find_first_of(" \t"));
      instruction = trimmed(instruction.substr(predicate.size()));
    }
    const std::string_view operation = instruction.substr(0, instruction.find_first_of(" \t"));
    const std::string_view verb = operation.substr(0, operation.find('.'));
    const bool writes = verb == "st" || verb == "atom" || verb == "red";
    const bool elsewhere =
        has(operation, ".param") || has(operation, ".local") || has(operation, ".const");
    if ((!writes && verb != "ld") || elsewhere || !has(instruction, "[%r")) return "";

    const std::string_view operand = text_after(instruction, "[");
    const std::string_view base = operand.substr(0, operand.find_first_of("+]"));
    const std::string_view rest = operand.substr(base.size());
    const int offset = rest.starts_with('+') ? leading_int(rest.substr(1)) : 0;
    sites.push_back({place_, bytes_of(operation), writes, has(operation, ".shared")});
    return fmt::format(
        "{{ .reg .u64 %at; {} %at, {}; add.s64 %at, %at, {}; {} call spillway_check{}, (%at, {}, "
        "{}); }}\n",
        base.starts_with("%rd") ? "mov.u64" : "cvt.s64.s32", base, offset, predicate,
        sites.back().shared ? "_shared" : "", sites.back().bytes, sites.size());
  }

 private:
  std::map<int, std::string> files_;
  std::string place_ = "a kernel";
};

}  // namespace

GuardedPtx guarded_ptx(std::string_view ptx, std::uint64_t table_address) {
  GuardedPtx guarded;
  Rewriter rewriter(ptx);
  std::string variable_checks;
  for (const std::string_view whole : lines_of(ptx)) {
    const std::string_view line = trimmed(whole);
    // The checks need registers of their own, so the loader chooses the cap.
    if (line.starts_with(".maxnreg") || line.starts_with(".minnctapersm")) continue;
    if (line.starts_with(".loc\t") || line.starts_with(".loc ")) rewriter.follow(line);
    if (whole.starts_with('.') && has(whole, ".global ") && !has(whole, ".extern")) {
      variable_checks += check_for_variable(line);
    }
    guarded.text += rewriter.check_before(line, guarded.sites);
    guarded.text.append(whole) += '\n';
    if (line.starts_with(".address_size")) {
      for (const char* name : {"spillway_check", "spillway_check_shared"}) {
        guarded.text +=
            fmt::format(".func {}(.reg .u64 address, .reg .u64 bytes, .reg .u64 site);\n", name);
      }
    }
  }
  guarded.text += fmt::format(kChecks, table_address, variable_checks);
  return guarded;
}

}  // namespace spillway::gpu
