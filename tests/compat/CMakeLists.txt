# A user's project, which released_test.sh builds against an installed copy.
cmake_minimum_required(VERSION 3.25)
project(Released LANGUAGES CXX)
find_package(Spillway 0.1 REQUIRED)

file(GLOB checks "${CHECKS}/*.cpp")
add_executable(released program.cc ${checks})
target_link_libraries(released PRIVATE Spillway::sim Spillway::kernels)
target_compile_options(released PRIVATE -O0 -Wno-deprecated-declarations -Wno-invalid-offsetof)
# Most of the time would go to reading these again for each file.
target_precompile_headers(released PRIVATE
  <algorithm> <chrono> <filesystem> <functional> <future> <map> <memory> <optional> <span> <unordered_map> <vector>
  <fmt/format.h> <glm/glm.hpp>)
