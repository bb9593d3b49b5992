#include "app/session/access_layout.hpp"

#include <gtest/gtest.h>

namespace spillway::test {
namespace {

vgpu::TracedAccess strided_access(unsigned bytes, std::uint64_t stride, std::uint32_t lanes = ~0U) {
  vgpu::TracedAccess access{.array_begin = 1024, .bytes = bytes, .lanes = lanes};
  for (std::size_t lane = 0; lane < access.offsets.size(); ++lane)
    access.offsets.at(lane) = lane * stride;
  return access;
}

TEST(AccessLayout, GivesTheBytesAndTheLanesOfEachSector) {
  const std::vector<app::UsedSector> of_float4s = app::sectors_of(strided_access(16, 16));
  ASSERT_EQ(of_float4s.size(), 16U);
  EXPECT_EQ(of_float4s[1].number, 33U);
  EXPECT_EQ(of_float4s[1].bytes, ~0U);
  EXPECT_EQ(of_float4s[1].lanes, 0b1100U);

  const std::vector<app::UsedSector> of_their_x = app::sectors_of(strided_access(4, 16, 0b111));
  ASSERT_EQ(of_their_x.size(), 2U);
  EXPECT_EQ(of_their_x[0].bytes, 0x000f000fU);
  EXPECT_EQ(of_their_x[1].bytes, 0xfU);
}

TEST(AccessLayout, GivesTheDifferentWordsOfEachBank) {
  const app::UsedBanks broadcast = app::banks_of(strided_access(4, 0));
  ASSERT_EQ(broadcast[0].size(), 1U);
  EXPECT_EQ(broadcast[0][0].lanes, ~0U);
  EXPECT_TRUE(broadcast[1].empty());

  EXPECT_EQ(app::banks_of(strided_access(4, 128))[0].size(), 32U);
  for (const auto& bank : app::banks_of(strided_access(4, 132))) EXPECT_EQ(bank.size(), 1U);
  for (const auto& bank : app::banks_of(strided_access(16, 16))) EXPECT_EQ(bank.size(), 4U);
}

}  // namespace
}  // namespace spillway::test
