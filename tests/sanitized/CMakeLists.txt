# The tests of a build with sanitizers. Such a build compiles and runs several times more slowly, so
# it has no program and no window, and it leaves out the long simulations.
find_package(GTest REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(ZLIB REQUIRED)
include(GoogleTest)

add_executable(spillway_tests)
if(SPILLWAY_SANITIZE STREQUAL "thread")
  set(folders app/session sim/io)
  set(chosen Session*.* SettingsChange*.* RecordedRun.*)
else()
  set(folders app/session base device sim sim/cpu sim/io sim/measure sim/reference sim/scene)
  target_link_libraries(spillway_tests PRIVATE spillway_grader)
  set(chosen
    Assertion.* Child.* Failure.* FedChild.*
    Occupancy.* Readers.* Runtime*.* Versions.*
    MeshInside.* Model.* MotionTable.* Scene.* Shapes.* ThinParts.* TomlGuard.*
    Checkpoint.* RecordedRun.* SeriesFile.* Check.* Sweep.* Validate.SeesWater*
    AccessLayout.* Session*.* SettingsChange*.* SmallCopy.Is*
    *ReferenceBlock.* ReferenceStep.* HostMemory.* Paint.* ThreadTuner.* CpuSolver.TiltedGravity*)
  foreach(test AHand ALoneDrop ADiagonalMover Calming FindsNeighbours NotANumber Paints Refuses)
    list(APPEND chosen *EveryBackend.${test}*/Cpu *EveryBackend.${test}*/Reference)
  endforeach()
  list(APPEND chosen *EveryBackend.EveryFeatureAgreesWithTheReference/Cpu)
  # These are too slow here, or start the program.
  set(left_out
    MeshInside.AgreesWith* Model.AnySceneRescales* ThinParts.ARandom* ThinParts.ATrough* ThinParts.AnOlder*)
endif()
# Without optimisation, these would run the virtual GPU for minutes.
list(APPEND left_out SessionChecks.Sweep* SessionCounts.Follow* SessionOnVirtual.*)
list(JOIN chosen : chosen)
list(JOIN left_out : left_out)

list(TRANSFORM folders PREPEND ../)
spillway_sources(spillway_tests ${folders} ../support)
file(GLOB sample_files CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/tests/samples/*")
spillway_embed(spillway_tests embedded_samples ${sample_files})
target_link_libraries(spillway_tests PRIVATE
  spillway_session GTest::gtest_main nlohmann_json::nlohmann_json ZLIB::ZLIB)
gtest_discover_tests(spillway_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
  TEST_FILTER "${chosen}-${left_out}" PROPERTIES TIMEOUT 600)
