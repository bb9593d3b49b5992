// The program as a script sees it.
#pragma once

#include <nlohmann/json.hpp>

#include "tests/support/process.hpp"
#include "tests/support/support.hpp"

namespace spillway::test {

using Json = nlohmann::json;

constexpr const char* kHideGpu = "CUDA_VISIBLE_DEVICES=";

// Runs it with --json, and checks the exit code and what every answer must have.
Json run(const std::string& arguments, int exit_code,
         const std::vector<std::string>& environment = {});

// The Python that should have VTK.
inline std::string vtk_python() {
  const char* chosen = std::getenv("SPILLWAY_TEST_PYTHON");
  return chosen != nullptr ? chosen : "python3";
}

#define NEED_VTK()                                                                       \
  SPILLWAY_NEED(Process({vtk_python(), "-c", "import vtkmodules.vtkIOXML"}).wait() == 0, \
                "SPILLWAY_REQUIRE_VTK", "Python's vtk is not installed")

// Writes the files of tests/samples/ into the folder.
void copy_samples(const Scratch& folder);

// Replaces text in a file; fails the test if it is not there.
void edit(const std::filesystem::path& file, const std::string& from, const std::string& to);

}  // namespace spillway::test
