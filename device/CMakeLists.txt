find_package(CUDAToolkit 12.9 REQUIRED)
find_package(OpenGL REQUIRED COMPONENTS OpenGL)

add_library(spillway_device STATIC)
spillway_sources(spillway_device . compile inspect runtime)
# cuda_gl_interop.h includes GL/gl.h. This layer calls no OpenGL function.
target_include_directories(spillway_device SYSTEM PRIVATE ${OPENGL_INCLUDE_DIR})
# With the static runtime, the program starts on a machine that has no NVIDIA driver. Of the kernels,
# this layer has only the text, which it hands to the compiler.
target_link_libraries(spillway_device
  PUBLIC spillway_base CUDA::cudart_static
  PRIVATE spillway_compat spillway_kernels CUDA::nvrtc ${CMAKE_DL_LIBS})
if(SPILLWAY_WHEEL)
  target_compile_definitions(spillway_device PRIVATE SPILLWAY_WHEEL)
  # An old machine's libgcc_s lacks the functions for half floats, so they come from the static libgcc.
  target_link_libraries(spillway_device PRIVATE gcc)
endif()
