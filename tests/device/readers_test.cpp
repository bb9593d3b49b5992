// The readers of PTX and of lesson pages, on text that is cut short or far out of the ordinary.
#include "device/compile/ptx.hpp"
#include "device/runtime/guarded_ptx.hpp"
#include "tests/support/support.hpp"
#include "tutorials/grader/steps.hpp"

namespace spillway::test {
namespace {

constexpr std::string_view kNestedKernel = R"(.visible .entry k(
	.param .u64 k_param_0
)
{
	{add.f16 %rs1,%rs2,%rs3;
}
	// a brace } in a comment
$L__BB0_1:
	{ call.uni (retval0),
	helper,
	(param0); }
	@!%p1 st.global.u16 	[%rd10+4], %rs1;
	ret;
})";

TEST(Readers, AFunctionEndsAtItsOwnBrace) {
  const std::string ptx = fmt::format("// see k(\n.entry k(.param .u64 p);\n{}\n{}", kNestedKernel,
                                      ".func helper()\n{\n\tcall leaf, ();\n\tcall helper;\n}\n");
  EXPECT_EQ(gpu::ptx_function(ptx, "k"), kNestedKernel);
  EXPECT_EQ(gpu::ptx_instructions(gpu::ptx_body(kNestedKernel)).size(), 4U);
  EXPECT_EQ(gpu::call_tree(ptx, "k"), (std::vector<std::string_view>{"k", "helper", "leaf"}));
}

TEST(Readers, PtxMayBeCutAnywhere) {
  for (std::size_t size = 0; size <= kNestedKernel.size(); ++size) {
    const std::string ptx(kNestedKernel.substr(0, size));
    EXPECT_EQ(gpu::ptx_function(ptx, "k"), size > kNestedKernel.find('{') ? ptx : "");
    EXPECT_EQ(gpu::guarded_ptx(ptx, 4096).sites.size(), ptx.find("[%r") < size ? 1U : 0U);
  }
}

TEST(Readers, TheGuardKnowsTheSizeOfAHugeArray) {
  for (const char* variable :
       {".global .align 4 .b8 t[4000000000];", ".global .align 4 .f32 t[1000000000];"})
    EXPECT_TRUE(contains(gpu::guarded_ptx(variable, 4096).text, "end, 4000000000;")) << variable;
}

TEST(Readers, APageMayHaveVeryLongLines) {
  const std::string words(200'000, 'w');
  const std::vector<course::Step> steps = course::steps_of(
      fmt::format("See [{}](a.md) [b] (c).\n\n{}. Item", words, std::string(200'000, '1')));
  ASSERT_EQ(steps[0].blocks.size(), 2U);
  EXPECT_TRUE(steps[0].blocks[0].text == "See " + words + " [b] (c). ");
  EXPECT_EQ(steps[0].blocks[1].kind, course::Block::Kind::kItem);
}

}  // namespace
}  // namespace spillway::test
