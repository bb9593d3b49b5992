find_package(fmt REQUIRED)
find_package(glm REQUIRED)
find_package(muparser REQUIRED)
find_package(reproc++ 14.2.7 REQUIRED)
find_package(Threads REQUIRED)
find_package(tomlplusplus REQUIRED)

add_library(spillway_base STATIC)
spillway_sources(spillway_base .)
target_include_directories(spillway_base PUBLIC
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>" "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/spillway>")
target_link_libraries(spillway_base
  PUBLIC fmt::fmt glm::glm-header-only Threads::Threads
  PRIVATE muparser::muparser reproc++ tomlplusplus::tomlplusplus)
target_compile_features(spillway_base PUBLIC cxx_std_20)
