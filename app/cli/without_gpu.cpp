#include "app/cli/without_gpu.hpp"

#include "base/text.hpp"

namespace spillway::app {
namespace {

std::string alternative_to(Command command, const Options& options) {
  const auto line = [](const std::vector<std::string>& words) {
    return "\n  spillway " + shell_line(words);
  };
  const std::string& scene = options.scene;
  if (command == sweep_command || command == tune_command) {
    return "Without one, these calculate occupancy and refusals, and time the CPU:" +
           line({"map", scene}) + line({"bench", scene});
  }
  if (command == timeline_command) {
    return "Without one, the window shows the calculated waves of blocks:" +
           line({scene, "--tab", "timeline"});
  }
  if (command == try_command) {
    std::vector<std::string> words = {"inspect", "--scene", scene};
    if (options.kernels) words.insert(words.end(), {"--kernels", *options.kernels});
    return "The kernels compile, but only a GPU can try them. This gives their report:" +
           line(words);
  }
  if (command == fault_command) return "Without one, a fault is explained but not provoked.";
  return "";
}

}  // namespace

Failure with_advice_for(const Invocation& invocation, Failure failure) {
  const std::string advice = alternative_to(invocation.command, invocation.options);
  if (failure.cause != Cause::kNoGpu || advice.empty()) return failure;
  constexpr std::string_view kUsualAdvice = " --backend cpu runs without one.";
  if (const auto at = failure.message.find(kUsualAdvice); at != std::string::npos)
    failure.message.erase(at, kUsualAdvice.size());
  failure.message += " " + advice;
  return failure;
}

}  // namespace spillway::app
