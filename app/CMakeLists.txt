find_package(CLI11 REQUIRED)
find_package(imgui REQUIRED)
find_package(implot REQUIRED)
find_package(nlohmann_json REQUIRED)

# Nothing here is hot, and -O1 compiles in two thirds of the time.
add_compile_options($<$<CONFIG:Release>:-O1>)

# Pictures of a solver's water. The Python package draws with this too.
add_library(spillway_view STATIC)
spillway_sources(spillway_view view)
target_link_libraries(spillway_view PUBLIC spillway_render spillway_sim)

# The window's state. Of render/, it uses only types and geometry, so it needs no window.
add_library(spillway_session STATIC)
spillway_sources(spillway_session session)
target_link_libraries(spillway_session PUBLIC spillway_view nlohmann_json::nlohmann_json)

add_library(spillway_panels STATIC)
spillway_sources(spillway_panels panels panels/lab panels/window)
target_link_libraries(spillway_panels PUBLIC spillway_session spillway_grader imgui::imgui implot::implot)

add_library(spillway_cli STATIC)
spillway_sources(spillway_cli cli cli/commands)
target_link_libraries(spillway_cli PUBLIC spillway_panels PRIVATE CLI11::CLI11)
target_compile_definitions(spillway_cli PRIVATE SPILLWAY_VERSION="${PROJECT_VERSION}")

add_executable(spillway main.cpp)
target_link_libraries(spillway PRIVATE spillway_cli)

# A font for text and one for code. Without both, the window uses Dear ImGui's own.
set(font_folders fonts share/fonts/truetype/ubuntu share/fonts/truetype/dejavu)
find_file(SPILLWAY_FONT NAMES Ubuntu-R.ttf DejaVuSans.ttf PATH_SUFFIXES ${font_folders})
find_file(SPILLWAY_CODE_FONT NAMES UbuntuMono-R.ttf DejaVuSansMono.ttf PATH_SUFFIXES ${font_folders})
if(SPILLWAY_FONT AND SPILLWAY_CODE_FONT)
  spillway_embed(spillway_panels embedded_fonts "${SPILLWAY_FONT}" "${SPILLWAY_CODE_FONT}")
else()
  spillway_embed(spillway_panels embedded_fonts)
endif()

if(SPILLWAY_MPI)
  add_subdirectory(mpi)
endif()
