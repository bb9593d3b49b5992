# The kernels are not compiled here. Their text is embedded, and NVRTC compiles it at run time.
file(GLOB kernel_files CONFIGURE_DEPENDS *.cu *.cuh *.h)

add_library(spillway_kernels STATIC)
target_include_directories(spillway_kernels PUBLIC
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>" "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/spillway>")
spillway_embed(spillway_kernels embedded_kernels ${kernel_files})
