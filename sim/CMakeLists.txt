find_package(assimp REQUIRED)
find_package(glm REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(tomlplusplus REQUIRED)
find_package(xsimd REQUIRED)
find_package(ZLIB REQUIRED)

add_library(spillway_sim STATIC)
spillway_sources(spillway_sim . cpu gpu io measure measure/verify reference scene)
target_link_libraries(spillway_sim
  PUBLIC spillway_device spillway_virtual glm::glm-header-only
  PRIVATE spillway_compat assimp::assimp OpenMP::OpenMP_CXX tomlplusplus::tomlplusplus ZLIB::ZLIB)
target_compile_options(spillway_sim PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-fno-math-errno>")

file(GLOB scene_files CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/assets/scenes/*.toml")
spillway_embed(spillway_sim embedded_scenes ${scene_files})

# The CPU's pair loops, once for each instruction set. The program picks one when it starts.
function(spillway_add_pair_loops name)
  add_library(spillway_${name} OBJECT cpu/pair_loops_simd.cpp)
  target_include_directories(spillway_${name} PRIVATE "${PROJECT_SOURCE_DIR}")
  target_link_libraries(spillway_${name} PRIVATE xsimd)
  target_compile_definitions(spillway_${name} PRIVATE SPILLWAY_LOOPS=k${name}Loops)
  target_compile_options(spillway_${name} PRIVATE -ffp-contract=fast ${ARGN})
  # Without inlining, each object has its own copy of functions such as std::min. The linker keeps one
  # copy for all of them, and that copy could use instructions that the CPU lacks.
  target_compile_options(spillway_${name} PRIVATE $<$<CONFIG:Debug>:-O2>)
  target_sources(spillway_sim PRIVATE $<TARGET_OBJECTS:spillway_${name}>)
endfunction()
spillway_add_pair_loops(Sse2 -march=x86-64)
spillway_add_pair_loops(Avx2 -march=x86-64 -mavx2 -mfma)
spillway_add_pair_loops(Avx512 -march=x86-64 -mavx512f -mfma)

# One simulation on several processes. Only spillway-mpi and the tests link this.
add_library(spillway_ranks STATIC EXCLUDE_FROM_ALL)
spillway_sources(spillway_ranks ranks)
target_link_libraries(spillway_ranks PUBLIC spillway_sim PRIVATE OpenMP::OpenMP_CXX ZLIB::ZLIB)
