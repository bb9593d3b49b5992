#include "render/particle_view.hpp"

#include <gtest/gtest.h>

#include <array>

#include "render/surface.hpp"

namespace spillway::test {
namespace {

// Draws particles in a flat tank and returns the picture's middle pixel.
glm::ivec3 middle_pixel(const std::vector<glm::vec4>& particles,
                        const render::Colouring& colouring) {
  const render::Stage stage{{{-1, 0, -1}, {1, 0, 1}}, false, {}, 0.5F, particles.size()};
  const render::ParticleView view(stage);
  view.upload(particles);
  glClearColor(0, 0, 0, 1);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  view.draw(render::Camera(stage.tank), {{0, 0}, {100, 100}}, colouring);
  std::array<unsigned char, 4> pixel{};
  glReadPixels(50, 50, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel.data());
  EXPECT_EQ(glGetError(), GL_NO_ERROR);
  // Only which channels are lit, since shading dims them.
  return {pixel[0] > 100, pixel[1] > 100, pixel[2] > 100};
}

TEST(ParticleView, ColoursByValueAndHidesWhatIsBehindOrRemoved) {
  const auto surface = render::open_offscreen({100, 100});
  const render::Colouring scale{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, false, {10, 20}};
  const render::Colouring categories{scale.palette, true};
  EXPECT_TRUE(middle_pixel({{0, 0, 0, 10}}, scale) == glm::ivec3(1, 0, 0));
  EXPECT_TRUE(middle_pixel({{0, 0, 0, 15}}, scale) == glm::ivec3(0, 1, 0));
  EXPECT_TRUE(middle_pixel({{0, 0, 0, 99}}, scale) == glm::ivec3(0, 0, 1));
  EXPECT_TRUE(middle_pixel({{0, 0, 0, 4}}, categories) == glm::ivec3(0, 1, 0));
  EXPECT_TRUE(middle_pixel({{0, -0.5F, 0, 20}, {0, 0, 0, 10}}, scale) == glm::ivec3(0, 0, 1));
  EXPECT_TRUE(middle_pixel({{1e12F, 0, 0, 10}}, scale) == glm::ivec3(0));
}

}  // namespace
}  // namespace spillway::test
