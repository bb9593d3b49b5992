#include "grading.cuh"

namespace grading {

inline void plot_against_exact(const Gas& gas) {
  for (const Particle& p : gas) {
    if (!is_compared(p)) continue;
    plot("Density against x", false, p.x, p.density);
    plot("Velocity against x", false, p.x, p.velocity);
  }
  for (int k = -30; k <= 40; ++k) {
    plot("Density against x", true, k / 100.0, exact_flow(k / 100.0).density);
    plot("Velocity against x", true, k / 100.0, exact_flow(k / 100.0).velocity);
  }
}

inline bool check_kernel(const char* name, int threads, const Gas& cpu, const char* hint) {
  const Fenced<Particle> gas(gas_at_rest());
  simulate<<<1, threads>>>(gas.get());
  return ran() && at_most(name, difference(gas.to_host(), cpu), 1e-5, hint) &&
         (threads <= kCount ||
          at_most("bytes written past the last particle", gas.bytes_written_outside(), 0,
                  "Threads from 400 on have no particle, and must touch none."));
}

inline void grade() {
  if (!gpu_for("the results, against the CPU and the exact solution")) return;
  const Gas cpu = run_on_cpu(gas_at_rest());
  const Gas gpu = run_on_gpu(gas_at_rest(), kCount);
  if (!ran() || !at_most("particles missing from the result", kCount - 1.0 * gpu.size(), 0,
                         "Return all 400 particles."))
    return;
  plot_against_exact(gpu);
  const bool agrees = at_most(
      "run_on_gpu() with 400 threads, against the CPU", difference(gpu, cpu), 1e-5,
      gpu[320].x == gas_at_rest()[320].x
          ? "The gas came back unchanged. The kernel works on the GPU's copy: launch it, and copy "
            "the result back."
          : "Each particle must have one thread, and each of the three loops a barrier after it.");
  if (!agrees) return;
  at_most("density, against the exact solution", error_against_exact(gpu), 0.03,
          "Leave the physics in gas.cuh as it is.");
  if (check_kernel("the kernel with 96 threads, against the CPU", 96, cpu,
                   "With fewer threads than particles, each thread needs several: start at "
                   "threadIdx.x, and go on in strides of blockDim.x."))
    check_kernel("the kernel with 512 threads, against the CPU", 512, cpu,
                 "Threads from 400 on have no particle, but must still come to every barrier.");
}

}  // namespace grading
