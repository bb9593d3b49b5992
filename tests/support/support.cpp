#include "tests/support/support.hpp"

#include <cstdlib>
#include <random>

#include "sim/scene/particles.hpp"

namespace spillway::test {

bool is_set(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr && std::string_view(value) == "1";
}

Scene scene_of(const std::string& name, std::int64_t particles) {
  Scene scene = load_scene(name);
  if (particles > 0) scene.spacing = spacing_for(scene, particles);
  return scene;
}

Model model_of(const std::string& name, std::int64_t particles) {
  return make_model(scene_of(name, particles));
}

Model with_classic(const std::string& name, std::int64_t particles) {
  return make_model(with_classic_scheme(as_first_released(scene_of(name, particles))));
}

Model with_adams_bashforth(const std::string& name) {
  return make_model(with_default_integrator(scene_of(name), Integrator::kAdamsBashforth));
}

State stirred_state(const Model& model) {
  State state = initial_state(model);
  std::mt19937 random(state.particles.size());
  std::uniform_real_distribution<float> unit(-1, 1);
  const auto direction = [&] {
    return glm::vec3{unit(random), model.dimension == 3 ? unit(random) : 0, unit(random)};
  };
  for (Particle& particle : state.particles) {
    particle.position += 0.2F * glm::vec3(model.pitch) * direction();
    particle.velocity = glm::vec3(1.5F, 0, 0.5F) + direction();
    particle.density_offset += unit(random);
  }
  return state;
}

Failure failure_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.failure();
  }
  ADD_FAILURE() << "nothing was thrown";
  return {};
}

testing::AssertionResult succeeded(const Status& status) {
  return status ? testing::AssertionFailure() << status->message : testing::AssertionSuccess();
}

testing::AssertionResult passed(std::span<const Check> checks) {
  testing::AssertionResult result(all_passed(checks));
  for (const Check& check : checks) {
    if (!check.passed())
      result << check.name << ": " << check.error << " > " << check.tolerance << "; ";
  }
  return result;
}

testing::AssertionResult contains(const std::string& text, const std::string& part) {
  return testing::AssertionResult(text.find(part) != std::string::npos)
         << "looked for '" << part << "' in '" << text << "'";
}

}  // namespace spillway::test
