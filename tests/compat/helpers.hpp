// What the code from write_checks.py needs. That code is compiled and linked, but never called.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdlib>
#include <type_traits>

// Like std::declval, but it can be used in a function's body.
template <class T>
T&& any() {
  std::abort();
}
