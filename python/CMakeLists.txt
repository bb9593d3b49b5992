# The Python package. A build that is not for pip leaves it out if Python or nanobind is missing.
if(SKBUILD)
  set(is_required REQUIRED)
endif()
find_package(Python 3.12 ${is_required} COMPONENTS Interpreter Development.Module Development.SABIModule)
find_package(nanobind 2.12 ${is_required} CONFIG QUIET HINTS "${Python_SITELIB}/nanobind/cmake")
if(NOT Python_FOUND OR NOT nanobind_FOUND)
  message(STATUS "The Python package is left out: it needs Python 3.12 and nanobind.")
  return()
endif()

nanobind_add_module(spillway_python STABLE_ABI NB_STATIC NB_SUPPRESS_WARNINGS)
spillway_sources(spillway_python .)
target_link_libraries(spillway_python PRIVATE spillway_view)
target_compile_definitions(spillway_python PRIVATE SPILLWAY_VERSION="${PROJECT_VERSION}")
# Other packages have a CUDA runtime of their own, so the module must not export the one inside it.
target_link_options(spillway_python PRIVATE LINKER:--exclude-libs,ALL LINKER:--as-needed)
set_target_properties(nanobind-static-abi3 PROPERTIES COMPILE_WARNING_AS_ERROR OFF)

# The package starts the program as bin/spillway in its own folder. In the build, it consists of links.
set(package "${CMAKE_CURRENT_BINARY_DIR}/spillway")
set_target_properties(spillway_python PROPERTIES
  OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY "${package}" INSTALL_RPATH_USE_LINK_PATH ON)
add_dependencies(spillway_python spillway)
file(MAKE_DIRECTORY "${package}/bin")
file(CREATE_LINK "${PROJECT_BINARY_DIR}/spillway" "${package}/bin/spillway" SYMBOLIC)
file(GLOB package_files CONFIGURE_DEPENDS spillway/*.py spillway/*.pyi spillway/py.typed)
foreach(file IN LISTS package_files)
  cmake_path(GET file FILENAME name)
  file(CREATE_LINK "${file}" "${package}/${name}" SYMBOLIC)
endforeach()

if(SKBUILD)
  set(destination .)  # pip's prefix is the package's folder
else()
  set(destination "lib/python${Python_VERSION_MAJOR}.${Python_VERSION_MINOR}/site-packages/spillway")
  file(RELATIVE_PATH program "/${destination}/bin" "/${CMAKE_INSTALL_BINDIR}/spillway")
  file(CREATE_LINK "${program}" "${CMAKE_CURRENT_BINARY_DIR}/installed_program" SYMBOLIC)
  install(FILES "${CMAKE_CURRENT_BINARY_DIR}/installed_program" DESTINATION "${destination}/bin" RENAME spillway)
endif()
install(TARGETS spillway_python LIBRARY DESTINATION "${destination}" COMPONENT for_pip)
install(FILES ${package_files} DESTINATION "${destination}" COMPONENT for_pip)
