find_package(CLI11 REQUIRED)
find_package(imgui REQUIRED)
find_package(implot REQUIRED)
find_package(nlohmann_json REQUIRED)

add_executable(spillway
  children.cpp command_line.cpp examples.cpp film.cpp json.cpp main.cpp options.cpp report.cpp
  flag_values.cpp passed_flags.cpp view_options.cpp without_gpu.cpp
  commands/bench.cpp commands/disassemble.cpp commands/doctor.cpp commands/fault.cpp
  commands/inspect.cpp commands/lesson.cpp
  commands/occupancy.cpp commands/run.cpp commands/show.cpp commands/sweep.cpp
  commands/render.cpp commands/timeline.cpp commands/try.cpp commands/validate.cpp commands/verify.cpp
  panels/errors.cpp panels/launch.cpp panels/resources.cpp panels/time.cpp panels/validation.cpp
  panels/keys.cpp panels/mouse.cpp panels/overlays.cpp panels/toolbar.cpp panels/tour.cpp
  panels/warnings.cpp
  panels/lesson.cpp panels/prose.cpp panels/probes.cpp panels/view.cpp panels/water.cpp panels/widgets.cpp
  panels/lab/caps.cpp panels/lab/code.cpp panels/lab/code_view.cpp panels/lab/edit.cpp
  panels/lab/faults.cpp panels/lab/lab.cpp panels/lab/occupancy.cpp panels/lab/own_kernel.cpp
  panels/lab/sm_picture.cpp panels/lab/sweep_map.cpp panels/lab/timeline.cpp
  window/demo.cpp window/gui.cpp window/kernel_watch.cpp window/live_sweep.cpp
  window/live_validation.cpp window/pace.cpp window/picture.cpp window/restart.cpp
  window/session.cpp window/session_change.cpp window/status.cpp window/worker.cpp
  window/layout.cpp window/live_pick.cpp window/live_probes.cpp window/look.cpp
  window/preferences.cpp window/session_touch.cpp window/staging.cpp)
target_link_libraries(spillway PRIVATE
  spillway_render spillway_sim CLI11::CLI11 imgui::imgui implot::implot nlohmann_json::nlohmann_json)
target_compile_definitions(spillway PRIVATE SPILLWAY_VERSION="${PROJECT_VERSION}")
# Nothing here is hot, and it compiles in two thirds of the time.
target_compile_options(spillway PRIVATE $<$<CONFIG:Release>:-O1>)
spillway_unite(spillway)

# A font for text and one for code. Without both, the window uses Dear ImGui's own.
set(font_folders fonts share/fonts/truetype/ubuntu share/fonts/truetype/dejavu)
find_file(SPILLWAY_FONT NAMES Ubuntu-R.ttf DejaVuSans.ttf PATH_SUFFIXES ${font_folders})
find_file(SPILLWAY_CODE_FONT NAMES UbuntuMono-R.ttf DejaVuSansMono.ttf PATH_SUFFIXES ${font_folders})
if(SPILLWAY_FONT AND SPILLWAY_CODE_FONT)
  spillway_embed(spillway embedded_fonts "${SPILLWAY_FONT}" "${SPILLWAY_CODE_FONT}")
else()
  spillway_embed(spillway embedded_fonts)
endif()
