# Compiles all host code with the sanitizers in SPILLWAY_SANITIZE. The presets asan and tsan set it.
set(SPILLWAY_SANITIZE "" CACHE STRING "The value of GCC's -fsanitize: 'address,undefined' or 'thread'")

if(SPILLWAY_SANITIZE)
  # By default, the undefined-behaviour sanitizer prints a finding and lets the test pass.
  add_compile_options(
    "$<$<COMPILE_LANGUAGE:CXX>:-fsanitize=${SPILLWAY_SANITIZE};-fno-sanitize-recover=all>")
  add_link_options("-fsanitize=${SPILLWAY_SANITIZE}")
endif()
