#include "device/inspect/listing_diff.hpp"

#include "base/text.hpp"
#include "device/compile/user_file.hpp"
#include "sim/gpu/compiler.hpp"
#include "tests/support/command.hpp"

namespace spillway::test {
namespace {

gpu::Listing forces_list(std::optional<int> cap, int arch = 90) {
  const auto program =
      gpu::request_program({.arch = arch, .rung = gpu::Rung::kList, .max_registers = cap}).get();
  return gpu::make_listing(*program, program->kernel("forces_list"));
}

std::string source_of(const gpu::Listing& listing, gpu::SourcePlace place) {
  return listing.files.at(place.file).lines.at(place.line - 1);
}

TEST(Listing, TiesPtxAndSassToTheirLineAndToEveryCallAboveIt) {
  for (const int arch : {75, 90, 120}) {
    const gpu::Listing listing = forces_list({}, arch);
    for (const auto& [lines, operation] :
         {std::pair(&listing.ptx, "sqrt."), std::pair(&listing.sass, "MUFU.SQRT")}) {
      const auto root =
          std::ranges::find_if(*lines, [&](const auto& line) { return has(line.text, operation); });
      ASSERT_NE(root, lines->end()) << operation;
      EXPECT_TRUE(contains(source_of(listing, root->origin.at(1)), "clamped_one_minus_q(physics"));
      EXPECT_TRUE(contains(source_of(listing, root->origin.back()), "sum_over_list<ForceSum,"));
    }
    EXPECT_LE(listing.total.live_registers, listing.kernel.registers);
    EXPECT_GT(listing.total.live_registers, listing.kernel.registers * 3 / 4);
  }
}

TEST(Listing, MarksAsManyBytesOfSpillsAsTheCompilerReports) {
  EXPECT_EQ(forces_list({}).total.local_stores, 0);
  const gpu::Listing listing = forces_list(40);
  std::map<gpu::LocalAccess, int> bytes;
  for (const gpu::CodeLine& line : listing.sass) {
    bytes[line.local] +=
        has(line.text, ".128") ? 16 : 4 * (1 + static_cast<int>(has(line.text, ".64")));
  }
  EXPECT_GT(listing.kernel.spill_store_bytes, 0);
  EXPECT_EQ(bytes[gpu::LocalAccess::kStore], listing.kernel.spill_store_bytes);
  EXPECT_EQ(bytes[gpu::LocalAccess::kLoad], listing.kernel.spill_load_bytes);
}

TEST(Listing, EveryInstanceOfATemplateHasItsLines) {
  const Scratch folder;
  const gpu::Program program = gpu::compile_user_file(folder.write("a.cu", R"(
template <int N> __global__ void set(int* x) { x[0] = N; }
int main() { set<1><<<1, 1>>>(nullptr); set<2><<<1, 1>>>(nullptr); })"),
                                                      {});
  ASSERT_EQ(program.kernels.size(), 2U);
  for (const gpu::KernelReport& kernel : program.kernels) {
    const gpu::Listing listing = gpu::make_listing(program, kernel);
    EXPECT_EQ(listing.name_of(listing.sass.at(0).origin.at(0)), "a.cu:2");
  }
}

TEST(ListingDiff, HasEveryInstructionOnceAndShowsTheSpillsAsAdded) {
  const gpu::Listing a = forces_list({});
  const gpu::Listing b = forces_list(40);
  const gpu::ListingDiff diff = gpu::compare_listings(a, b);
  EXPECT_EQ(std::ranges::count_if(diff.rows, [](const auto& row) { return row.a.has_value(); }),
            a.total.instructions);
  EXPECT_EQ(std::ranges::count_if(diff.rows, [](const auto& row) { return row.b.has_value(); }),
            b.total.instructions);
  EXPECT_EQ(
      std::ranges::count_if(
          diff.rows, [&](const auto& row) { return !row.a && b.sass[*row.b].opcode == "STL"; }),
      b.total.local_stores);
  EXPECT_TRUE(std::ranges::all_of(gpu::compare_listings(a, a).rows,
                                  [](const auto& row) { return row.a == row.b; }));
}

}  // namespace
}  // namespace spillway::test
