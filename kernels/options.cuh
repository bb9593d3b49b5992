// The choices that are fixed when the kernels are compiled. The host sets them with -D.
#pragma once

#ifndef SPILLWAY_DIMENSION
#define SPILLWAY_DIMENSION 3
#endif
#ifndef SPILLWAY_LEAPFROG
#define SPILLWAY_LEAPFROG 1
#endif
#ifndef SPILLWAY_NEIGHBOR_BATCH
#define SPILLWAY_NEIGHBOR_BATCH 1
#endif
#ifndef SPILLWAY_TEXTURE
#define SPILLWAY_TEXTURE 0
#endif
#ifndef SPILLWAY_TILTED_GRAVITY
#define SPILLWAY_TILTED_GRAVITY 0
#endif
#ifndef SPILLWAY_TIMELINE
#define SPILLWAY_TIMELINE 0
#endif
#ifndef SPILLWAY_VISCOUS
#define SPILLWAY_VISCOUS 0
#endif
#ifndef SPILLWAY_SHIFTING
#define SPILLWAY_SHIFTING 0
#endif
#ifndef SPILLWAY_PERIODIC
#define SPILLWAY_PERIODIC 0
#endif
#ifndef SPILLWAY_WALL_VELOCITY
#define SPILLWAY_WALL_VELOCITY 0
#endif
#ifndef SPILLWAY_BODIES
#define SPILLWAY_BODIES 0
#endif
#ifndef SPILLWAY_MOVING_TANK
#define SPILLWAY_MOVING_TANK 0
#endif
#ifndef SPILLWAY_RIEMANN
#define SPILLWAY_RIEMANN 0
#endif
#ifndef SPILLWAY_CENTRAL_VISCOSITY
#define SPILLWAY_CENTRAL_VISCOSITY 0
#endif
#ifndef SPILLWAY_FLUID_DIFFUSION
#define SPILLWAY_FLUID_DIFFUSION 0
#endif
#ifndef SPILLWAY_WALL_LAW
#define SPILLWAY_WALL_LAW 0
#endif
#ifndef SPILLWAY_ROUGH
#define SPILLWAY_ROUGH 0
#endif
#ifndef SPILLWAY_ABSORBING
#define SPILLWAY_ABSORBING 0
#endif
#ifndef SPILLWAY_RIGID_BODIES
#define SPILLWAY_RIGID_BODIES 0
#endif
#ifndef SPILLWAY_INLETS
#define SPILLWAY_INLETS 0
#endif
#ifndef SPILLWAY_OUTLETS
#define SPILLWAY_OUTLETS 0
#endif
#ifndef SPILLWAY_SLAB
#define SPILLWAY_SLAB 0
#endif

namespace spillway::kernels {

constexpr bool kIs3d = SPILLWAY_DIMENSION == 3;
constexpr bool kLeapfrog = SPILLWAY_LEAPFROG != 0;  // see leapfrog.cuh; otherwise Adams-Bashforth
constexpr int kNeighborBatch = SPILLWAY_NEIGHBOR_BATCH;  // see neighbors.cuh
constexpr bool kReadThroughTexture = SPILLWAY_TEXTURE != 0;
constexpr bool kTiltedGravity = SPILLWAY_TILTED_GRAVITY != 0;  // it has a part along x or y
constexpr bool kTimeline = SPILLWAY_TIMELINE != 0;             // see timeline.cuh
constexpr bool kSlab = SPILLWAY_SLAB != 0;                     // see ghosts.cuh

// What the scene uses. Code for anything else compiles to nothing.
constexpr bool kViscous = SPILLWAY_VISCOUS != 0;
constexpr bool kShifting = SPILLWAY_SHIFTING != 0;
constexpr bool kPeriodic = SPILLWAY_PERIODIC != 0;
constexpr bool kWallVelocity = SPILLWAY_WALL_VELOCITY != 0;  // slip conditions, a lid, or movers
constexpr bool kBodies = SPILLWAY_BODIES != 0;               // obstacles that are not boxes at rest
constexpr bool kMovingTank = SPILLWAY_MOVING_TANK != 0;
constexpr bool kRiemann = SPILLWAY_RIEMANN != 0;                     // see riemann.cuh
constexpr bool kCentralViscosity = SPILLWAY_CENTRAL_VISCOSITY != 0;  // see pair.cuh
constexpr bool kFluidDiffusion = SPILLWAY_FLUID_DIFFUSION != 0;      // see pair.cuh
constexpr bool kWallLaw = SPILLWAY_WALL_LAW != 0;                    // see wall_friction.cuh
constexpr bool kRough = SPILLWAY_ROUGH != 0;                         // see eddy_viscosity.cu
constexpr bool kAbsorbing = SPILLWAY_ABSORBING != 0;                 // see absorption.cuh
constexpr bool kRigidBodies = SPILLWAY_RIGID_BODIES != 0;            // see rigid_body.cuh
constexpr bool kInlets = SPILLWAY_INLETS != 0;                       // see inlets.cu
constexpr bool kOutlets = SPILLWAY_OUTLETS != 0;                     // see outlets.cu
constexpr bool kManyTables = kPeriodic || kBodies || kRigidBodies;   // see images.cuh

constexpr int kWarpSize = 32;
constexpr unsigned kWholeWarp = 0xffffffffU;

// This thread's place in the whole launch.
__device__ inline int thread_index() {
  return static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
}

}  // namespace spillway::kernels
