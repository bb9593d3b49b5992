#include "device/inspect/listing_diff.hpp"

#include <algorithm>

#include "base/failure.hpp"
#include "base/files.hpp"
#include "base/process.hpp"
#include "device/compile/toolkit.hpp"

namespace spillway::gpu {
namespace {

// Writes a line for each instruction, and returns their places in the listing.
std::vector<std::size_t> write_keys(const Listing& listing, const std::filesystem::path& path) {
  std::vector<std::size_t> places;
  std::string keys;
  for (std::size_t k = 0; k < listing.sass.size(); ++k) {
    const CodeLine& line = listing.sass[k];
    if (line.opcode.empty()) continue;
    places.push_back(k);
    keys += fmt::format("{} {}\n", line.opcode,
                        line.origin.empty() ? "" : listing.name_of(line.origin[0]));
  }
  write_file(path, keys);
  return places;
}

std::vector<ListingDiff::OpcodeCount> changed_opcodes(const Listing& a, const Listing& b) {
  std::map<std::string, std::pair<int, int>> counts;
  for (const CodeLine& line : a.sass) ++counts[line.opcode].first;
  for (const CodeLine& line : b.sass) ++counts[line.opcode].second;
  std::vector<ListingDiff::OpcodeCount> changed;
  for (const auto& [opcode, count] : counts) {
    if (!opcode.empty() && count.first != count.second)
      changed.push_back({opcode, count.first, count.second});
  }
  std::ranges::stable_sort(changed, std::greater(),
                           [](const auto& c) { return std::abs(c.b - c.a); });
  return changed;
}

}  // namespace

ListingDiff compare_listings(const Listing& a, const Listing& b) {
  const TemporaryFolder folder;
  const std::vector<std::size_t> in_a = write_keys(a, folder / "a");
  const std::vector<std::size_t> in_b = write_keys(b, folder / "b");
  const Finished run =
      run_program({require_tool("diff"), "--old-line-format=-", "--new-line-format=+",
                   "--unchanged-line-format==", folder / "a", folder / "b"},
                  300);
  if (run.exit_code > 1) throw Error({Cause::kGpuRefused, "diff failed:\n" + run.errors});

  ListingDiff diff{{}, changed_opcodes(a, b)};
  std::size_t next_a = 0;
  std::size_t next_b = 0;
  for (const char edit : run.output) {
    ListingDiff::Row& row = diff.rows.emplace_back();
    if (edit != '+') row.a = in_a.at(next_a++);
    if (edit != '-') row.b = in_b.at(next_b++);
  }
  return diff;
}

}  // namespace spillway::gpu
