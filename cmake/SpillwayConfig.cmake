# For find_package(Spillway). The library is static, so it needs all that it was linked with.
include(CMakeFindDependencyMacro)
find_dependency(assimp)
# CUDA's major versions do not mix.
find_dependency(CUDAToolkit @cuda_major@ EXACT)
find_dependency(fmt)
find_dependency(glm)
find_dependency(muparser)
find_dependency(OpenMP COMPONENTS CXX)
find_dependency(reproc++)
find_dependency(Threads)
find_dependency(tomlplusplus)
find_dependency(ZLIB)
include("${CMAKE_CURRENT_LIST_DIR}/SpillwayTargets.cmake")
