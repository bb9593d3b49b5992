find_package(CLI11 REQUIRED)
find_package(imgui REQUIRED)
find_package(implot REQUIRED)
find_package(nlohmann_json REQUIRED)

add_executable(spillway
  command_line.cpp main.cpp options.cpp report.cpp
  commands/bench.cpp commands/doctor.cpp commands/inspect.cpp commands/occupancy.cpp
  commands/run.cpp commands/show.cpp commands/sweep.cpp commands/validate.cpp
  panels/errors.cpp panels/launch.cpp panels/resources.cpp panels/time.cpp panels/validation.cpp
  panels/view.cpp panels/water.cpp panels/widgets.cpp
  window/demo.cpp window/gui.cpp window/live_validation.cpp window/pace.cpp window/picture.cpp
  window/session.cpp window/status.cpp)
target_link_libraries(spillway PRIVATE
  spillway_render spillway_sim CLI11::CLI11 imgui::imgui implot::implot nlohmann_json::nlohmann_json)
target_compile_definitions(spillway PRIVATE SPILLWAY_VERSION="${PROJECT_VERSION}")
# Nothing here is hot, and it compiles in two thirds of the time.
target_compile_options(spillway PRIVATE $<$<CONFIG:Release>:-O1>)

# With neither font, the window uses Dear ImGui's own.
find_file(SPILLWAY_FONT NAMES Ubuntu-R.ttf DejaVuSans.ttf
  PATH_SUFFIXES fonts share/fonts/truetype/ubuntu share/fonts/truetype/dejavu)
if(SPILLWAY_FONT)
  spillway_embed(spillway embedded_fonts "${SPILLWAY_FONT}")
else()
  spillway_embed(spillway embedded_fonts)
endif()
