// The first kernels to read. They need no other file, and they follow the equations line by line.
// The program has several versions of them, called rungs. `spillway --rung first` runs this one.
//
// Smoothed particle hydrodynamics (SPH) treats water as particles. Each particle i adds up the
// effects of its neighbours j. The result is how fast its velocity and its density change. In each
// time step, forces_first runs, another kernel updates the densities and the pressures, and then
// pressure_force_first runs. A last kernel moves the particles. The symbols, in SI units, are:
//     x, v, rho, p   a particle's position, velocity, density and pressure
//     r_ij, v_ij     x_i - x_j and v_i - v_j
//     m, g, rho_0    the mass of a particle, gravity, and the density of water at zero pressure
//     c              the sound speed. It sets how hard the water is to compress: dp = c^2 drho.
//     W              the smoothing kernel, which is not a CUDA kernel. It is a bell-shaped function
//                    that spreads a particle's mass over space:  W = sigma (1 - q)^4 (1 + 4q).
//     h, q, sigma    the smoothing length h sets the width of W. q = |r_ij| / (2h), and W is zero
//                    from q = 1 on. The constant sigma makes the integral of W equal to 1.
//     alpha, delta   the strengths of the two terms below that keep the simulation stable

namespace spillway::kernels::first {

// CUDA has the types float3 and float4, but no arithmetic for them.
__device__ float3 operator+(float3 a, float3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
__device__ float3 operator-(float3 a, float3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
__device__ float3 operator*(float s, float3 a) { return {s * a.x, s * a.y, s * a.z}; }
__device__ float dot(float3 a, float3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
__device__ float3 xyz(float4 a) { return {a.x, a.y, a.z}; }

// The equations of flow need derivatives in space. SPH gets them from the gradient of W with
// respect to x_i (Wendland 1995), which points from i toward j:
//     grad W = -(5 sigma / h^2) (1 - q)^3 r_ij
__device__ float3 gradient_of_w(float3 r_ij, float q, float h, float sigma) {
  return (-5.0F * sigma / (h * h) * (1.0F - q) * (1.0F - q) * (1.0F - q)) * r_ij;
}

// This is the shorter kernel, so read it first. One thread computes one fluid particle.
// `extern "C"` lets the host find the kernel by its name.
//
// The input holds the fluid particles first, and then the particles that the walls are made of, up
// to total_count. A wall particle does not move, but it has a density and a pressure, so it is a
// neighbour like any other. A float4 is read in one load, so its fourth number is used too:
//     position[i] = (x_i, p_i / rho_i^2)
//     rates[i]    = (dv_i/dt, drho_i/dt)      the output, to which this kernel adds
extern "C" __global__ void pressure_force_first(const float4* position, float4* rates,
                                                int fluid_count, int total_count, float m, float h,
                                                float sigma) {
  const int i = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  // The bounds check: the last block usually has more threads than there are particles left.
  if (i >= fluid_count) return;

  const float4 position_i = position[i];
  float3 acceleration = xyz(rates[i]);

  // Every thread tests every particle, so the work grows as the square of their number.
  for (int j = 0; j < total_count; ++j) {
    const float4 position_j = position[j];
    const float3 r_ij = xyz(position_i) - xyz(position_j);
    const float q = sqrtf(dot(r_ij, r_ij)) / (2.0F * h);
    if (q >= 1.0F) continue;  // too far away

    // The momentum equation (Monaghan 1992): pressure accelerates i away from j. The form p / rho^2
    // makes the forces on i and on j equal and opposite.
    //     dv_i/dt = -sum_j m (p_i / rho_i^2 + p_j / rho_j^2) grad W
    const float3 grad_w = gradient_of_w(r_ij, q, h, sigma);
    acceleration = acceleration - m * (position_i.w + position_j.w) * grad_w;
  }

  // Each thread reads and writes only its own element of `rates`, so there is no race.
  rates[i] = {acceleration.x, acceleration.y, acceleration.z, rates[i].w};
}

// The same loop finds the other forces, and the change of the density. Here the input is
//     position[i] = (x_i, rho_i - rho_0)      a float holds this small difference more precisely
//     velocity[i] = (v_i, not used)
extern "C" __global__ void forces_first(const float4* position, const float4* velocity,
                                        float4* rates, int fluid_count, int total_count, float3 g,
                                        float m, float rho_0, float c, float h, float sigma,
                                        float alpha, float delta) {
  const int i = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (i >= fluid_count) return;

  const float4 position_i = position[i];
  const float3 v_i = xyz(velocity[i]);
  float3 acceleration = g;
  float density_rate = 0.0F;

  for (int j = 0; j < total_count; ++j) {
    const float4 position_j = position[j];
    const float3 r_ij = xyz(position_i) - xyz(position_j);
    const float r_squared = dot(r_ij, r_ij);
    const float q = sqrtf(r_squared) / (2.0F * h);
    // Skip particles that are too far away, and particle i itself.
    if (q >= 1.0F || r_squared == 0.0F) continue;

    const float3 v_ij = v_i - xyz(velocity[j]);
    const float rho_mean = rho_0 + 0.5F * (position_i.w + position_j.w);
    const float3 grad_w = gradient_of_w(r_ij, q, h, sigma);

    // Artificial viscosity (Monaghan 1992) is a friction that real water does not have. It slows
    // particles that approach each other, which is when v_ij . r_ij < 0. Papers call it capital Pi.
    //     Pi_ij = -alpha c h min(v_ij . r_ij, 0) / (rho_mean (|r_ij|^2 + 0.01 h^2))
    //     dv_i/dt = g - sum_j m Pi_ij grad W
    const float pi_ij =
        -alpha * c * h * fminf(dot(v_ij, r_ij), 0.0F) / (rho_mean * (r_squared + 0.01F * h * h));
    acceleration = acceleration - m * pi_ij * grad_w;

    // The continuity equation conserves mass: the density rises when the neighbours come closer.
    //     drho_i/dt = sum_j m v_ij . grad W
    density_rate += m * dot(v_ij, grad_w);

    // Density diffusion (Molteni and Colagrossi 2009) adds D to drho_i/dt, to even out noise in the
    // density. But water at rest is denser with depth, by rho_0 (g . r_ij) / c^2. This hydrostatic
    // difference must stay, so only the excess over it is evened out (Fourtakas et al. 2019).
    //     D = 2 delta h c sum_j (m / rho_mean) excess (r_ij . grad W) / |r_ij|^2
    const float excess = position_i.w - position_j.w - rho_0 * dot(g, r_ij) / (c * c);
    density_rate += 2.0F * delta * h * c * (m / rho_mean) * excess * dot(r_ij, grad_w) / r_squared;
  }

  rates[i] = {acceleration.x, acceleration.y, acceleration.z, density_rate};
}

}  // namespace spillway::kernels::first
