find_package(CLI11 REQUIRED)
find_package(imgui REQUIRED)
find_package(implot REQUIRED)
find_package(nlohmann_json REQUIRED)

add_executable(spillway)
spillway_sources(spillway cli cli/commands panels panels/lab panels/window session)
target_link_libraries(spillway PRIVATE
  spillway_grader spillway_render spillway_sim CLI11::CLI11 imgui::imgui implot::implot nlohmann_json::nlohmann_json)
target_compile_definitions(spillway PRIVATE SPILLWAY_VERSION="${PROJECT_VERSION}")
# Nothing here is hot, and it compiles in two thirds of the time.
target_compile_options(spillway PRIVATE $<$<CONFIG:Release>:-O1>)

# A font for text and one for code. Without both, the window uses Dear ImGui's own.
set(font_folders fonts share/fonts/truetype/ubuntu share/fonts/truetype/dejavu)
find_file(SPILLWAY_FONT NAMES Ubuntu-R.ttf DejaVuSans.ttf PATH_SUFFIXES ${font_folders})
find_file(SPILLWAY_CODE_FONT NAMES UbuntuMono-R.ttf DejaVuSansMono.ttf PATH_SUFFIXES ${font_folders})
if(SPILLWAY_FONT AND SPILLWAY_CODE_FONT)
  spillway_embed(spillway embedded_fonts "${SPILLWAY_FONT}" "${SPILLWAY_CODE_FONT}")
else()
  spillway_embed(spillway embedded_fonts)
endif()
