find_package(CUDAToolkit REQUIRED)
find_package(GTest REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(ZLIB REQUIRED)
include(GoogleTest)

add_executable(spillway_tests)
spillway_sources(spillway_tests
  app app/session base compat device device/virtual kernels render
  sim sim/cpu sim/gpu sim/io sim/measure sim/ranks sim/reference sim/scene support tutorials)
# The rest of sim/ranks/ needs MPI, and is tested through spillway-mpi.
target_sources(spillway_tests PRIVATE ../sim/ranks/cuts.cpp)
file(GLOB sample_files CONFIGURE_DEPENDS samples/*)
spillway_embed(spillway_tests embedded_samples ${sample_files})
target_link_libraries(spillway_tests PRIVATE
  spillway_grader spillway_render spillway_session spillway_sim spillway_virtual CUDA::nvrtc GTest::gtest_main nlohmann_json::nlohmann_json ZLIB::ZLIB)
# The work is done in the libraries, and this halves the time to compile.
target_compile_options(spillway_tests PRIVATE -O0)
add_dependencies(spillway_tests spillway)

gtest_discover_tests(spillway_tests DISCOVERY_MODE PRE_TEST TEST_FILTER GpuAlone.*
  PROPERTIES TIMEOUT 600 RUN_SERIAL TRUE)
# These make the GPU fault, after which an H100 cannot draw, so they come last.
gtest_discover_tests(spillway_tests DISCOVERY_MODE PRE_TEST TEST_FILTER GpuFault.*
  PROPERTIES TIMEOUT 600 RUN_SERIAL TRUE COST -1)
# `./run test` leaves out the tests with the label "slow", and `./run test -L slow` runs them.
string(JOIN ":" slow Window.ANewcomer* Window.EverySwitch* Window.Pauses* LabWindow.*
  Answers.TheSolution* UnusualAnswers.* OwnCourse.* Window.ALesson* Lesson.Marks* Compiler.EveryVariant* Compiler.EveryBuiltInScene*)
gtest_discover_tests(spillway_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES TEST_FILTER ${slow}
  PROPERTIES TIMEOUT 600 LABELS slow ENVIRONMENT OMP_WAIT_POLICY=passive)
# `./run test -L mistakes` grades every lesson's wrong answers, which takes too long for CI. CI has those
# of lessons 9 and 19, which have races, bad indices and unwritten memory.
set(mistakes Answers.AreGraded*)
set(some_mistakes Answers.AreGraded*/9:Answers.AreGraded*/19)
gtest_discover_tests(spillway_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES TEST_FILTER ${mistakes}-${some_mistakes}
  PROPERTIES TIMEOUT 600 LABELS mistakes)
gtest_discover_tests(spillway_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES TEST_FILTER ${some_mistakes}
  PROPERTIES TIMEOUT 600 LABELS slow-mistakes)
# `./run test -L long` runs the tests that CI has no time for, and that mostly repeat others.
set(long Compiler.TheOtherSearches*:Window.SceneChanges*)
gtest_discover_tests(spillway_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES TEST_FILTER ${long}
  PROPERTIES TIMEOUT 600 LABELS long ENVIRONMENT OMP_WAIT_POLICY=passive)
# `./run mpi test` runs these. Each starts several processes.
set(ranks *OnRanks.*)
gtest_discover_tests(spillway_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES TEST_FILTER ${ranks}
  PROPERTIES TIMEOUT 600 LABELS ranks ENVIRONMENT OMP_WAIT_POLICY=passive)
# Tests run side by side, so idle OpenMP threads must sleep instead of spinning.
gtest_discover_tests(spillway_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES TEST_FILTER -GpuAlone.*:GpuFault.*:*EveryBackend.*/Virtual*:*EveryDevice.*/Virtual:${slow}:${mistakes}:${long}:${ranks}
  PROPERTIES TIMEOUT 600 ENVIRONMENT OMP_WAIT_POLICY=passive)
# On the virtual GPU, the tests of one search share a process, so that their kernels are compiled once.
foreach(group EveryBackend.*/VirtualAllPairs EveryBackend.*/VirtualGrid EveryBackend.*/VirtualGridTiles
    EveryBackend.*/VirtualList EveryDevice.*/Virtual)
  string(REPLACE "*/" "" name "${group}")
  add_test(NAME ${name} COMMAND spillway_tests "--gtest_filter=*${group}")
  set_tests_properties(${name} PROPERTIES TIMEOUT 600 LABELS slow COST 100 ENVIRONMENT OMP_WAIT_POLICY=passive)
endforeach()
set_tests_properties(EveryBackend.VirtualAllPairs EveryBackend.VirtualGrid EveryBackend.VirtualGridTiles
  PROPERTIES LABELS long)

# Each page of the course: its commands, their recorded output, its excerpts and its links.
find_package(Python3 3.10 COMPONENTS Interpreter REQUIRED)
file(GLOB pages CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/tutorials"
  "${PROJECT_SOURCE_DIR}/tutorials/*.md" "${PROJECT_SOURCE_DIR}/tutorials/[0-9]*/README.md")
if(CUDAToolkit_VERSION VERSION_LESS 13)
  set(pages "")  # the recorded output is CUDA 13's
endif()
foreach(page IN LISTS pages)
  add_test(NAME "Page.${page}" COMMAND Python3::Interpreter "${PROJECT_SOURCE_DIR}/tutorials/refresh.py"
    --check --program $<TARGET_FILE:spillway> "${page}")
  set_tests_properties("Page.${page}" PROPERTIES TIMEOUT 600 LABELS slow ENVIRONMENT OMP_WAIT_POLICY=passive)
endforeach()

add_test(NAME Install.RunsFromAnyFolderAndLinksThroughFindPackage
  COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/install_test.sh" "${PROJECT_BINARY_DIR}")
add_test(NAME Install.KeepsWhatWasReleased
  COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/compat/released_test.sh" "${PROJECT_BINARY_DIR}")
add_test(NAME Install.EachKindOfRowKeepsAnOldName
  COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/compat/rows_test.sh" "${CMAKE_CXX_COMPILER}")
add_test(NAME Run.PicksTheCudaAndThePixiThatFit COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/run_test.sh")
add_test(NAME Lint.FindsWrongIncludesAndRuntimeCalls
  COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/layers_test.sh" "${Python3_EXECUTABLE}")
