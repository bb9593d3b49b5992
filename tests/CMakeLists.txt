find_package(CUDAToolkit REQUIRED)
find_package(GTest REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(ZLIB REQUIRED)
include(GoogleTest)

add_executable(spillway_tests
  app/commands_test.cpp app/inspect_test.cpp app/lab_commands_test.cpp app/lab_window_test.cpp
  app/lesson_test.cpp app/output_test.cpp app/play_window_test.cpp app/render_test.cpp app/window_test.cpp
  app/flags_test.cpp app/inspect_file_test.cpp app/inspect_log_test.cpp app/marking_test.cpp sim/failure_test.cpp sim/gpu/readers_test.cpp
  app/warnings_test.cpp
  app/folder_test.cpp app/resume_test.cpp
  kernels/rungs_test.cpp
  render/particle_view_test.cpp render/water_view_test.cpp
  sim/paint_test.cpp sim/physics_test.cpp sim/solver_test.cpp sim/touch_test.cpp
  sim/cpu/cpu_solver_test.cpp sim/cpu/threads_test.cpp
  sim/gpu/compiler_test.cpp sim/gpu/gpu_solver_test.cpp sim/gpu/listing_test.cpp
  sim/gpu/occupancy_test.cpp sim/gpu/plan_test.cpp sim/gpu/timeline_test.cpp
  sim/io/checkpoint_test.cpp sim/io/series_test.cpp
  sim/measure/step_check_test.cpp sim/measure/sweep_test.cpp
  sim/reference/equations_test.cpp
  sim/scene/motion_table_test.cpp sim/scene/toml_guard_test.cpp
  sim/scene/model_test.cpp sim/scene/scene_test.cpp sim/scene/shapes_test.cpp
  sim/scene/mesh_test.cpp sim/scene/thin_parts_test.cpp support/meshes.cpp
  tutorials/answers_test.cpp
  app/machines_test.cpp sim/host_memory_test.cpp sim/gpu/versions_test.cpp
  support/command.cpp support/process.cpp support/support.cpp support/window_driver.cpp)
file(GLOB sample_files CONFIGURE_DEPENDS samples/*)
spillway_embed(spillway_tests embedded_samples ${sample_files})
target_link_libraries(spillway_tests PRIVATE
  spillway_render spillway_sim CUDA::nvrtc GTest::gtest_main nlohmann_json::nlohmann_json ZLIB::ZLIB)
# The work is done in the libraries, and this halves the time to compile.
target_compile_options(spillway_tests PRIVATE -O0)
spillway_unite(spillway_tests)
add_dependencies(spillway_tests spillway)

gtest_discover_tests(spillway_tests DISCOVERY_MODE PRE_TEST TEST_FILTER GpuAlone.*
  PROPERTIES TIMEOUT 600 RUN_SERIAL TRUE)
# These make the GPU fault, after which an H100 cannot draw, so they come last.
gtest_discover_tests(spillway_tests DISCOVERY_MODE PRE_TEST TEST_FILTER GpuFault.*
  PROPERTIES TIMEOUT 600 RUN_SERIAL TRUE COST -1)
# Tests run side by side, so idle OpenMP threads must sleep instead of spinning.
gtest_discover_tests(spillway_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES TEST_FILTER -GpuAlone.*:GpuFault.*
  PROPERTIES TIMEOUT 600 ENVIRONMENT OMP_WAIT_POLICY=passive)

# Each page of the course: its commands, their recorded output, its excerpts and its links.
find_package(Python3 3.10 COMPONENTS Interpreter REQUIRED)
file(GLOB pages CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/tutorials"
  "${PROJECT_SOURCE_DIR}/tutorials/*.md" "${PROJECT_SOURCE_DIR}/tutorials/*/README.md")
if(CUDAToolkit_VERSION VERSION_LESS 13)
  set(pages "")  # the recorded output is CUDA 13's
endif()
foreach(page IN LISTS pages)
  add_test(NAME "Page.${page}" COMMAND Python3::Interpreter "${PROJECT_SOURCE_DIR}/tutorials/refresh.py"
    --check --program $<TARGET_FILE:spillway> "${page}")
  set_tests_properties("Page.${page}" PROPERTIES TIMEOUT 600 ENVIRONMENT OMP_WAIT_POLICY=passive)
endforeach()

add_test(NAME Install.RunsFromAnyFolderAndLinksThroughFindPackage
  COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/install_test.sh" "${PROJECT_BINARY_DIR}")
add_test(NAME Run.PicksTheCudaAndThePixiThatFit COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/run_test.sh")
