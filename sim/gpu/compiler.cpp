#include "sim/gpu/compiler.hpp"

#include <fmt/format.h>
#include <malloc.h>

#include <algorithm>
#include <list>
#include <mutex>

#include "device/compile/user_file.hpp"

namespace spillway::gpu {
namespace {

Program compile_variant(const Variant& variant) {
  std::string source;
  const auto include = [&](std::string_view file) {
    source += fmt::format("#include \"kernels/{}.cu\"\n", file);
  };
  const RungRow& rung = row_of(variant.rung);
  include(rung.name);
  if (rung.wall_pressure_of != rung.name) include(rung.wall_pressure_of);
  for (const char* file : {"transfer", "paint", "hand"}) include(file);
  if (!rung.is_one_block()) include("integrate");
  if (sorts(variant.rung)) include("sort");
  if (rung.has_lists()) include(fmt::format("{}_build", rung.name));
  const Features& features = variant.features;
  if (features.bodies || features.rigid_bodies) include("walls");
  if (features.rough) include("eddy_viscosity");
  if (features.rigid_bodies) include("move_bodies");
  if (features.free_bodies) include("body_forces");
  if (features.free_bodies) include("contacts");
  if (features.inlets) include("inlets");
  if (features.outlets) include("outlets");
  if (features.slab) include("halo");

  // Only what differs from the defaults in options.cuh is named, to keep the nvcc command short.
  Recipe recipe{variant.arch, variant.max_registers, variant.debug, {"--use_fast_math"}};
  const auto define = [&](const char* macro, std::optional<int> value,
                          std::optional<int> usual = {}) {
    if (value && value != usual)
      recipe.more.push_back(fmt::format("-DSPILLWAY_{}={}", macro, *value));
  };
  define("DIMENSION", variant.dimension, 3);
  define("LEAPFROG", variant.leapfrog, 1);
  define("NEIGHBOR_BATCH", variant.neighbor_batch, 1);
  define("TEXTURE", variant.texture, 0);
  define("TILTED_GRAVITY", variant.tilted_gravity, 0);
  define("TIMELINE", variant.timeline, 0);
  define("VISCOUS", features.viscous, 0);
  define("SHIFTING", features.shifting, 0);
  define("PERIODIC", features.periodic, 0);
  define("WALL_VELOCITY", features.wall_velocity, 0);
  define("BODIES", features.bodies, 0);
  define("MOVING_TANK", features.moving_tank, 0);
  define("RIEMANN", features.riemann, 0);
  define("WALL_LAW", features.wall_law, 0);
  define("ROUGH", features.rough, 0);
  define("ABSORBING", features.absorbing, 0);
  define("RIGID_BODIES", features.rigid_bodies, 0);
  define("INLETS", features.inlets, 0);
  define("OUTLETS", features.outlets, 0);
  define("CENTRAL_VISCOSITY", features.central_viscosity, 0);
  define("FLUID_DIFFUSION", features.fluid_diffusion, 0);
  define("SLAB", features.slab, 0);
  define("MAXNREG", variant.attribute.maxnreg);
  define("BOUND_THREADS", variant.attribute.threads);
  define("BOUND_BLOCKS", variant.attribute.blocks);
  // With no cap at all, ptxas saves registers by issuing each load just before its use. A cap at
  // the hardware's limit forbids nothing, but makes it issue a batch of loads together.
  if (variant.rung == Rung::kPacked && !variant.max_registers)
    recipe.more.emplace_back("-maxrregcount=255");
  return compile_with_nvrtc(source, "spillway.cu", recipe, variant.kernels);
}

struct Cache {
  std::mutex mutex;
  std::list<std::pair<Variant, ProgramFuture>> programs;  // the most recently requested first

  // A compile that is still running stays, because dropping its future would wait for it.
  void evict() {
    auto entry = programs.end();
    while (programs.size() > kMostCachedPrograms && entry != std::next(programs.begin())) {
      if (is_ready((--entry)->second)) entry = programs.erase(entry);
    }
  }
};

Cache& cache() {
  (void)built_in_kernel_files();  // made first, so that it outlives the cache's threads
  static Cache the_cache;
  return the_cache;
}

}  // namespace

void wait_for_compiles() {
  const std::scoped_lock lock(cache().mutex);
  for (const auto& [variant, future] : cache().programs) future.wait();
}

ProgramFuture request_program(const Variant& variant) {
  const std::scoped_lock lock(cache().mutex);
  auto& programs = cache().programs;
  const auto found =
      std::ranges::find_if(programs, [&](const auto& entry) { return entry.first == variant; });
  if (found != programs.end()) {
    programs.splice(programs.begin(), programs, found);
  } else {
    programs.emplace_front(
        variant, std::async(std::launch::async, [variant] {
          auto program = std::make_shared<const Program>(compile_variant(variant));
          malloc_trim(0);  // or each compiler thread's heap keeps the memory that NVRTC has freed
          return program;
        }));
  }
  cache().evict();
  return programs.front().second;
}

Program compile_file(const std::filesystem::path& path, int arch,
                     std::optional<int> max_registers) {
  return compile_user_file(path, {arch, max_registers});
}

}  // namespace spillway::gpu
