# The tests of a build with sanitizers. Such a build compiles and runs several times more slowly, so
# it has no program and no window, and it leaves out the long simulations.
find_package(GTest REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(ZLIB REQUIRED)
include(GoogleTest)

add_executable(spillway_tests)
if(SPILLWAY_SANITIZE STREQUAL "thread")
  set(folders app/session sim/io)
  set(filter "*")
else()
  set(folders app/session base device sim sim/cpu sim/io sim/measure sim/reference sim/scene)
  target_link_libraries(spillway_tests PRIVATE spillway_grader)
  set(filter "*")
endif()

list(TRANSFORM folders PREPEND ../)
spillway_sources(spillway_tests ${folders} ../support)
file(GLOB sample_files CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/tests/samples/*")
spillway_embed(spillway_tests embedded_samples ${sample_files})
target_link_libraries(spillway_tests PRIVATE
  spillway_session GTest::gtest_main nlohmann_json::nlohmann_json ZLIB::ZLIB)
gtest_discover_tests(spillway_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES TEST_FILTER "${filter}"
  PROPERTIES TIMEOUT 600)
