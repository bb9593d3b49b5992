find_package(fmt REQUIRED)
find_package(glad REQUIRED)
find_package(glfw3 3.4 REQUIRED)
find_package(glm REQUIRED)
find_package(OpenGL REQUIRED COMPONENTS EGL)
find_package(PNG REQUIRED)

add_library(spillway_render STATIC)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
target_sources(spillway_render PRIVATE ${sources})
target_include_directories(spillway_render PUBLIC "${PROJECT_SOURCE_DIR}")
target_link_libraries(spillway_render
  PUBLIC glad::glad glm::glm-header-only
  PRIVATE fmt::fmt glfw OpenGL::EGL PNG::PNG ${CMAKE_DL_LIBS})

file(GLOB shader_files CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/assets/shaders/*")
spillway_embed(spillway_render embedded_shaders ${shader_files})

# Where the Mesa among our dependencies announces itself; EGL does not look there unless told.
find_path(SPILLWAY_MESA_VENDOR_DIR 50_mesa.json PATH_SUFFIXES share/glvnd/egl_vendor.d)
if(SPILLWAY_WHEEL OR NOT SPILLWAY_MESA_VENDOR_DIR)
  set(SPILLWAY_MESA_VENDOR_DIR .)
endif()
set_source_files_properties(mesa.cpp PROPERTIES
  COMPILE_DEFINITIONS "SPILLWAY_MESA_VENDOR_DIR=\"${SPILLWAY_MESA_VENDOR_DIR}\"")
