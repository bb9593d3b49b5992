// The error gallery: mistakes that every CUDA programmer makes, made on purpose.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace spillway::gpu {

// What a fault's calls really returned.
struct FaultRun {
  struct Step {
    std::string call;
    std::string result;
  };
  std::vector<Step> steps;
  std::string cuda_error;  // empty for a mistake that CUDA does not report
  bool provoked = false;   // it went wrong, and any remedy worked, as the explanation says
};

struct Fault {
  std::string_view name;
  const char* title;
  const char* explanation;
  const char* remedy;
  FaultRun (*provoke)();  // on this thread's runtime; throws Error
  bool ruins_the_process = false;
};

// For a fault that destroys the CUDA context, on a card where Card::fault_stops_graphics().
constexpr const char* kGraphicsWarning =
    "On this kind of card, an illegal address in any process has been seen to stop OpenGL for all "
    "processes, new ones too. CUDA goes on.";

std::span<const Fault> known_faults();

// Throws Error, listing the known ones.
const Fault& fault_named(std::string_view name);

}  // namespace spillway::gpu
