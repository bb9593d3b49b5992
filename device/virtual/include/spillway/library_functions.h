// The functions that the virtual GPU computes with the host's maths library, in float and in
// double. Device code reaches one through the instruction `library.NAME.TYPE`, which only the
// virtual GPU has.
#pragma once

// clang-format off
#define SPILLWAY_FUNCTIONS_OF_ONE(X)                                                             \
  X(acos) X(acosh) X(asin) X(asinh) X(atan) X(atanh) X(cbrt) X(cos) X(cosh) X(erf) X(erfc) X(exp) \
  X(exp2) X(expm1) X(lgamma) X(log) X(log10) X(log1p) X(log2) X(logb) X(round) X(sin) X(sinh)     \
  X(tan) X(tanh) X(tgamma)
#define SPILLWAY_FUNCTIONS_OF_TWO(X) \
  X(atan2) X(fdim) X(fmod) X(hypot) X(nextafter) X(pow) X(remainder)
// clang-format on
