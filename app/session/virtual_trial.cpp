#include "app/session/virtual_trial.hpp"

#include <chrono>
#include <future>

namespace spillway::app {

Trial try_on_small_copy(const Model& model, const State& state, const Settings& settings,
                        double most_seconds, const std::stop_token& stop) {
  const SmallCopy copy = small_copy(model, state, settings.neighbors, kWorkOfManySteps);
  std::stop_source ending;
  const std::stop_callback pass_on(stop, [&] { ending.request_stop(); });
  std::future<Trial> trial = std::async(std::launch::async, [&] {
    return try_on_virtual_gpu(copy.model, copy.state, settings, ending.get_token());
  });
  if (trial.wait_for(std::chrono::duration<double>(most_seconds)) == std::future_status::ready)
    return trial.get();
  ending.request_stop();
  return too_slow_trial(most_seconds);
}

}  // namespace spillway::app
