# The program has its kernels, scenes and lessons inside it. The copies in share/ are for reading.
# A wheel holds only the component for_pip.
include(CMakePackageConfigHelpers)

set_target_properties(spillway PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
foreach(layer base kernels compat device virtual sim grader)
  set_target_properties(spillway_${layer} PROPERTIES EXPORT_NAME ${layer})
  install(TARGETS spillway_${layer} EXPORT SpillwayTargets)
endforeach()
install(TARGETS spillway COMPONENT for_pip)
# Users link only Spillway::sim, and the released headers in sim/course/ declare the grader.
target_link_libraries(spillway_sim INTERFACE "$<INSTALL_INTERFACE:Spillway::grader>")
# compat/Generate.cmake writes this folder.
install(DIRECTORY "${PROJECT_BINARY_DIR}/include/" DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/spillway")

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/Spillway")
install(EXPORT SpillwayTargets NAMESPACE Spillway:: DESTINATION "${package_folder}")
write_basic_package_version_file(SpillwayConfigVersion.cmake COMPATIBILITY SameMajorVersion)
string(REGEX MATCH "^[0-9]+" cuda_major "${CMAKE_CUDA_COMPILER_VERSION}")
configure_file(cmake/SpillwayConfig.cmake SpillwayConfig.cmake @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/SpillwayConfig.cmake" "${PROJECT_BINARY_DIR}/SpillwayConfigVersion.cmake"
  DESTINATION "${package_folder}")

install(DIRECTORY assets docs examples kernels tutorials DESTINATION "${CMAKE_INSTALL_DATADIR}/spillway"
  COMPONENT for_pip PATTERN ".*" EXCLUDE PATTERN __pycache__ EXCLUDE)
install(FILES LICENSE README.md DESTINATION "${CMAKE_INSTALL_DATADIR}/spillway" COMPONENT for_pip)

cmake_path(IS_PREFIX PROJECT_SOURCE_DIR "${CMAKE_CUDA_COMPILER}" tools_are_in_checkout)
if(tools_are_in_checkout)
  install(CODE [[message(STATUS "This copy uses the libraries in the checkout. "
    "For one that outlives it: ./run install PREFIX")]])
endif()
