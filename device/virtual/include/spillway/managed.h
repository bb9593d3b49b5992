// __managed__ variables, which clang does not have. For clang each is a __device__ variable, and so
// has a placeholder in the host's memory. The runtime makes the kernels use that placeholder.
#pragma once

#ifdef __CUDA_ARCH__
#define __managed__ __device__
#else
// Each variable has its own pages, since the runtime protects them while a kernel may write there.
#define __managed__ __device__ __attribute__((section(".bss.spillway_managed"), aligned(4096)))

// The runtime knows a managed variable by an address between these two labels. The assembler puts
// subsection 1 after all variables.
asm(R"(.pushsection .bss.spillway_managed, "aw", @nobits
       .balign 4096
       .globl spillway_managed_begin, spillway_managed_end
       spillway_managed_begin:
       .subsection 1
       .balign 4096
       spillway_managed_end:
       .popsection)");
#endif
