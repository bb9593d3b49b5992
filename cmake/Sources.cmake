# spillway_sources(TARGET FOLDER...) adds the .cpp and .cu files of these folders to TARGET.
#
# Each folder's .cpp files are compiled as one, so that the headers that they share are read once.
# Their private names must therefore differ within a folder.
function(spillway_sources target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${SPILLWAY_UNITY} UNITY_BUILD_MODE GROUP)
  foreach(folder IN LISTS ARGN)
    file(GLOB host CONFIGURE_DEPENDS "${folder}/*.cpp")
    list(FILTER host EXCLUDE REGEX "_simd\\.cpp$")  # compiled once for each instruction set
    file(GLOB device CONFIGURE_DEPENDS "${folder}/*.cu")
    target_sources(${target} PRIVATE ${host} ${device})
    string(MAKE_C_IDENTIFIER "in_${folder}" group)
    set_source_files_properties(${host} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()
