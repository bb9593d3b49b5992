// The three ways to cap a kernel's registers.
//
//   --maxrregcount=R          A compiler flag: at most R a thread, for every kernel in the file.
//   __maxnreg__(R)            The same, for one kernel.
//   __launch_bounds__(T, B)   A promise that blocks have at most T threads, and a wish for B of
//                             them on an SM. The compiler works out the cap for each card.
//
// Either attribute overrides the flag without a word, and a kernel cannot have both. Kernels that
// run with the user's block size are marked REGISTER_CAP.
#pragma once

#ifdef SPILLWAY_MAXNREG
#define REGISTER_CAP __maxnreg__(SPILLWAY_MAXNREG)
#elif defined(SPILLWAY_BOUND_BLOCKS)
#define REGISTER_CAP __launch_bounds__(SPILLWAY_BOUND_THREADS, SPILLWAY_BOUND_BLOCKS)
#else
#define REGISTER_CAP
#endif
