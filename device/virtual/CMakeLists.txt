find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)

# The interpreter goes into the program, and into the runtime library for users' programs.
add_library(spillway_interpreter OBJECT)
spillway_sources(spillway_interpreter .)
target_include_directories(spillway_interpreter PUBLIC "${PROJECT_SOURCE_DIR}")
target_link_libraries(spillway_interpreter PUBLIC fmt::fmt nlohmann_json::nlohmann_json Threads::Threads)
# A product and a sum must not be fused unless the instruction says so.
target_compile_options(spillway_interpreter PRIVATE -ffp-contract=off -fno-math-errno -fno-trapping-math)

# It takes the place of NVIDIA's runtime, so it must not link that or spillway_device.
add_library(spillway_cudart SHARED "${PROJECT_SOURCE_DIR}/base/assert.cpp" "${PROJECT_SOURCE_DIR}/base/text.cpp")
spillway_sources(spillway_cudart cudart)
target_link_libraries(spillway_cudart PRIVATE spillway_interpreter)
target_link_options(spillway_cudart PRIVATE -s LINKER:--no-undefined)
set_target_properties(spillway_interpreter spillway_cudart PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden SKIP_BUILD_RPATH ON)

add_library(spillway_virtual STATIC)
spillway_sources(spillway_virtual backend tools)
target_link_libraries(spillway_virtual PUBLIC spillway_device PRIVATE "$<BUILD_INTERFACE:nlohmann_json::nlohmann_json>")
target_sources(spillway_virtual PRIVATE $<TARGET_OBJECTS:spillway_interpreter>)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS include/*.h)
spillway_embed(spillway_virtual embedded_virtual_headers ${headers})
spillway_embed(spillway_virtual embedded_virtual_runtime "${CMAKE_CURRENT_BINARY_DIR}/libspillway_cudart.so")
add_dependencies(spillway_virtual spillway_cudart)
