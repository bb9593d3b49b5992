# The kernels are not compiled here. Their text is embedded, and NVRTC compiles it at run time.
file(GLOB kernel_files CONFIGURE_DEPENDS *.cu *.cuh *.h)

add_library(spillway_kernels STATIC)
target_include_directories(spillway_kernels PUBLIC "${PROJECT_SOURCE_DIR}")
spillway_embed(spillway_kernels embedded_kernels ${kernel_files})
