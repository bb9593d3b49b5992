# spillway_embed(TARGET FUNCTION FILE...) compiles files into TARGET, and defines
#   std::span<const EmbeddedFile> spillway::FUNCTION()
# Each is named by its path in the source tree, or by its bare name if it lies outside.
function(spillway_embed target function)
  set(blobs "")
  set(entries "")
  set(index 0)
  foreach(file IN LISTS ARGN)
    file(RELATIVE_PATH name "${PROJECT_SOURCE_DIR}" "${file}")
    if(name MATCHES "^\\.")
      get_filename_component(name "${file}" NAME)
    endif()
    set(label "spillway_${function}_${index}")
    string(APPEND blobs
      "asm(R\"(.pushsection .rodata\n${label}: .incbin \"${file}\"\n${label}_end: .byte 0\n.popsection)\");\n"
      "extern \"C\" [[gnu::visibility(\"hidden\")]] const char ${label}[], ${label}_end[];\n")
    string(APPEND entries "      {\"${name}\", {${label}, ${label}_end}},\n")
    math(EXPR index "${index} + 1")
  endforeach()

  set(source "${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp")
  file(CONFIGURE OUTPUT "${source}" @ONLY CONTENT [[
#include <vector>

#include "base/embedded.hpp"

@blobs@
namespace spillway {
std::span<const EmbeddedFile> @function@() {
  static const std::vector<EmbeddedFile> files = {
@entries@  };
  return files;
}
}  // namespace spillway
]])
  set_source_files_properties("${source}" PROPERTIES OBJECT_DEPENDS "${ARGN}")
  target_sources(${target} PRIVATE "${source}")
endfunction()
