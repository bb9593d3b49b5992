find_package(assimp REQUIRED)
find_package(CUDAToolkit 12.9 REQUIRED)
find_package(fmt REQUIRED)
find_package(glm REQUIRED)
find_package(muparser REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(Threads REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(xsimd REQUIRED)
find_package(ZLIB REQUIRED)

add_library(spillway_sim STATIC
  failure.cpp
  cells.cpp divergence.cpp host_memory.cpp kernel_files.cpp paint.cpp settings.cpp solver.cpp spelling.cpp text.cpp
  touch.cpp
  course/grader.cpp course/lesson.cpp course/marking.cpp course/rule.cpp course/steps.cpp
  cpu/cpu_solver.cpp cpu/moves.cpp cpu/pair_loops.cpp cpu/threads.cpp
  gpu/admission.cpp gpu/card.cpp gpu/compiler.cpp gpu/device.cpp gpu/faults.cpp gpu/guard.cpp
  gpu/guarded_ptx.cpp
  gpu/gpu_solver.cpp gpu/gpu_solver_timeline.cpp gpu/handles.cpp gpu/launcher.cpp gpu/nvrtc.cpp
  gpu/occupancy.cpp gpu/particle_store.cpp gpu/plan.cpp gpu/precompiled.cu gpu/program.cpp
  gpu/ptx.cpp gpu/ptxas_log.cpp gpu/resources.cpp gpu/search_store.cpp gpu/sizes.cpp
  gpu/gpu_solver_output.cpp gpu/gpu_solver_picture.cpp gpu/shares.cpp
  gpu/scenery.cpp gpu/step_graph.cpp gpu/timeline.cpp gpu/list_condition.cu gpu/versions.cpp
  gpu/inspect/advice.cpp gpu/inspect/inspection.cpp gpu/inspect/listing.cpp
  gpu/inspect/listing_diff.cpp gpu/inspect/register_limit.cpp gpu/inspect/toolkit.cpp
  gpu/inspect/missing_header.cpp gpu/inspect/nvcc_flags.cpp gpu/inspect/stack_advice.cpp
  gpu/inspect/user_file.cpp
  io/checkpoint.cpp io/files.cpp io/process.cpp io/recorder.cpp io/svg_plot.cpp io/sweep_csv.cpp
  io/results.cpp io/scene_record.cpp io/vtk.cpp
  measure/fit.cpp measure/probes.cpp measure/verify/cavity.cpp measure/verify/dam_breaks.cpp
  measure/verify/exact_cases.cpp measure/verify/verify.cpp
  measure/bench.cpp measure/drive.cpp measure/step_check.cpp measure/sweep.cpp measure/totals.cpp
  measure/compartments.cpp measure/trial.cpp measure/validate.cpp
  reference/equations.cpp reference/reference_solver.cpp
  scene/mesh_patches.cpp scene/mesh_solid.cpp scene/thin_parts.cpp scene/triangle_tree.cpp
  scene/warnings.cpp
  scene/formula.cpp scene/lattice.cpp scene/mesh.cpp scene/model.cpp scene/motion.cpp
  scene/table_text.cpp scene/toml_guard.cpp
  scene/motion_table.cpp scene/particles.cpp scene/placement.cpp scene/region_reader.cpp
  scene/scene.cpp scene/shapes.cpp scene/toml_section.cpp scene/voxels.cpp scene/walls.cpp)
spillway_unite(spillway_sim)

# With the static runtime, the program starts on a machine that has no NVIDIA driver.
target_link_libraries(spillway_sim
  PUBLIC spillway_kernels CUDA::cudart_static fmt::fmt glm::glm-header-only Threads::Threads
  PRIVATE assimp::assimp muparser::muparser CUDA::nvrtc OpenMP::OpenMP_CXX tomlplusplus::tomlplusplus ZLIB::ZLIB ${CMAKE_DL_LIBS})
target_compile_features(spillway_sim PUBLIC cxx_std_20)
target_compile_options(spillway_sim PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-fno-math-errno>")

file(GLOB scene_files CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/assets/scenes/*.toml")
spillway_embed(spillway_sim embedded_scenes ${scene_files})
set(lesson_patterns */*.cu */*.cuh */lesson.toml */README.md */*.png */*.svg)
list(TRANSFORM lesson_patterns PREPEND "${PROJECT_SOURCE_DIR}/tutorials/")
file(GLOB lesson_files CONFIGURE_DEPENDS ${lesson_patterns})
spillway_embed(spillway_sim embedded_tutorials ${lesson_files})

# The CPU's pair loops, once for each instruction set. The program picks one when it starts.
function(spillway_add_pair_loops name)
  add_library(spillway_${name} OBJECT cpu/pair_loops_simd.cpp)
  target_include_directories(spillway_${name} PRIVATE "${PROJECT_SOURCE_DIR}")
  target_link_libraries(spillway_${name} PRIVATE xsimd)
  target_compile_definitions(spillway_${name} PRIVATE SPILLWAY_LOOPS=k${name}Loops)
  target_compile_options(spillway_${name} PRIVATE -ffp-contract=fast ${ARGN})
  target_sources(spillway_sim PRIVATE $<TARGET_OBJECTS:spillway_${name}>)
endfunction()
spillway_add_pair_loops(Sse2 -march=x86-64)
spillway_add_pair_loops(Avx2 -march=x86-64 -mavx2 -mfma)
spillway_add_pair_loops(Avx512 -march=x86-64 -mavx512f -mfma)
