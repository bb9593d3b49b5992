# This folder holds all that exists only for users of older releases.

# kernels/ is a copy of the kernels of release 0.1.0, and is never edited.
add_library(spillway_compat STATIC released_kernels.cpp)
target_link_libraries(spillway_compat PRIVATE spillway_base)
file(GLOB released_kernels kernels/*)
spillway_embed(spillway_compat embedded_released_kernels ${released_kernels})

# scenes/ has the built-in scenes of that release which have changed since. Its checkpoints and its
# kernels need them.
file(GLOB released_scenes scenes/*)
spillway_embed(spillway_compat embedded_released_scenes ${released_scenes})

# The headers that get installed. They are written now, so that a wrong row stops the configuration, and
# again in each full build, so that they follow the sources.
set(generate "${CMAKE_COMMAND}" "-DOUTPUT=${PROJECT_BINARY_DIR}/include" -P "${CMAKE_CURRENT_SOURCE_DIR}/Generate.cmake")
execute_process(COMMAND ${generate} COMMAND_ERROR_IS_FATAL ANY)
add_custom_target(spillway_headers ALL COMMAND ${generate} COMMENT "Writing the headers to install" VERBATIM)
