// All that can be said of a program on one card without running it.
#pragma once

#include "device/inspect/advice.hpp"
#include "device/inspect/register_limit.hpp"

namespace spillway::gpu {

struct InspectedKernel {
  // Its stack and spills include those of the functions that it calls, except in a file that is
  // compiled with -G.
  KernelResources resources;
  std::optional<RegisterLimit> limit;  // empty if there is only a log
  std::vector<Advice> advice;
};

struct Inspection {
  Card card;
  std::shared_ptr<const Program> program;  // from a log, it has only the log and the reports
  std::vector<InspectedKernel> kernels;
  std::vector<std::string> warnings = {};  // what the figures leave out; not the compiler's own

  void add(const Launch& launch, const KernelReport& report);

  // "nvcc 13.0 for sm_90 (H100 SXM)"
  [[nodiscard]] std::string heading() const;
};

// All of these throw Error.

// The card that `arch` names, with its suffix if it has one, as in sm_90a.
Card card_to_compile_for(std::string_view arch);

// `options` are nvcc's flags; the card and a cap in the settings take the place of theirs. Every
// kernel is given the settings' block size, or else that of its launch bounds, and the settings'
// extra shared memory as its dynamic share.
Inspection inspect_file(const std::filesystem::path& path, const std::vector<std::string>& options,
                        const Settings& settings, const Card& card);

// One inspection for each architecture that the log names. If `card` is given, each kernel is
// calculated for it, from the figures of the architecture that is nearest to it.
std::vector<Inspection> inspect_log(const std::string& log, const Settings& settings,
                                    const Card* card);

}  // namespace spillway::gpu
