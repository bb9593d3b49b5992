#include "sim/gpu/rung_choice.hpp"

#include <algorithm>
#include <ranges>

#include "base/assert.hpp"
#include "base/failure.hpp"
#include "device/compile/kernel_files.hpp"
#include "device/inspect/occupancy.hpp"
#include "device/settings_text.hpp"
#include "sim/gpu/sizes.hpp"

namespace spillway::gpu {
namespace {

static_assert(kernels::kPackedClusterLanes == kernels::kClusterLanes);  // both need as many threads

constexpr int kDefaultBlockSize = 128;
constexpr int kLargestDefaultSingleBlock = 512;
constexpr std::int64_t kMostForAllPairs = 8192;  // walls included

bool fits_one_block(const Model& model, int block_size) {
  const std::int64_t bytes = model.total_count() * kBytesPerTileEntry;
  return model.is_plain() && model.fluid_count <= block_size &&
         bytes + 2 * std::int64_t{sizeof(kernels::Clock)} <= kSharedBytesWithoutOptIn;
}

bool has_leapfrog(const KernelFiles* kernels) {
  return kernels == nullptr || kernels->text.contains("leapfrog.cuh");
}

// A folder of an earlier release lacks the newer rungs.
bool has_file(const Settings& settings, const RungRow& row) {
  return !settings.kernels || settings.kernels->text.contains(fmt::format("{}.cu", row.name));
}

Rung rung_with_lists(const Settings& settings) {
  if (!settings.rung.empty()) return rung_named(settings.rung).rung;
  return has_file(settings, row_of(Rung::kPacked)) ? Rung::kPacked : Rung::kList;
}

bool can_address_lists(const Model& model, Rung rung) {
  return rung == Rung::kPacked ? model.total_count() <= kMostForPackedLists
                               : lists_are_addressable(model);
}

Neighbors choose_neighbors(const Model& model, const Settings& settings, double available_bytes) {
  if (settings.neighbors != Neighbors::kAuto) return settings.neighbors;
  if (!settings.rung.empty()) return rung_named(settings.rung).neighbors;
  // One block can compute so few particles. They stay with all pairs under any other block size or
  // memory too, so that changing one switch changes one thing.
  if (model.fluid_count <= kLargestDefaultSingleBlock && model.total_count() <= kMostForAllPairs)
    return Neighbors::kAllPairs;
  // Lists get longer when the water is compressed or mixed, so they need spare memory.
  const Rung rung = rung_with_lists(settings);
  const bool lists_fit = can_address_lists(model, rung) &&
                         1.2 * device_bytes_for(model, rung, settings.memory) <= available_bytes;
  const bool lists_can_run =
      settings.memory != Memory::kShared &&
      settings.block_size.value_or(kDefaultBlockSize) >= kernels::kClusterLanes;
  return lists_fit && lists_can_run ? Neighbors::kList : Neighbors::kGrid;
}

Memory choose_memory(const Settings& settings, Neighbors neighbors) {
  if (settings.memory != Memory::kAuto) return settings.memory;
  const bool is_shared = settings.rung.empty() ? neighbors == Neighbors::kAllPairs
                                               : rung_named(settings.rung).uses_shared_memory();
  return is_shared ? Memory::kShared : Memory::kGlobal;
}

// Why the rung cannot run the model with these settings. Empty if it can.
std::string objection(const RungRow& row, const Model& model, const Settings& chosen) {
  if (!has_file(chosen, row)) return "the folder of kernels is from a release that did not have it";
  if (chosen.neighbors != row.neighbors)
    return fmt::format("it uses --neighbors {}", name(row.neighbors));
  if (row.uses_shared_memory() != (chosen.memory == Memory::kShared))
    return row.uses_shared_memory() ? "it needs --memory shared" : "it uses no shared memory";
  for (const PhysicsKey& key : kPhysicsKeys) {
    if (row.is_standalone && key.is_optional_term && model.scene.*key.member != 0)
      return fmt::format("it has no term for the scene's '{}'", key.name);
  }
  if (row.is_standalone && (model.scene.has_wall_law || model.scene.scheme != Scheme::kClassic))
    return "it has only the classic scheme, with no wall law";
  if ((row.is_one_block() || row.is_standalone) && !model.is_plain()) {
    return "it runs only plain scenes, which have fixed boxes, and no slip condition, laminar "
           "viscosity, shifting, roughness, periodic axis, body, opening or absorbing zone";
  }
  if (row.is_standalone && !runs_leapfrog(model, chosen))
    return "it has only the leapfrog, and this run uses Adams-Bashforth";
  if (row.is_one_block() && !fits_one_block(model, chosen.block_size.value_or(0))) {
    return "one block must have a thread for each fluid particle, and hold all particles in 48 KiB "
           "of shared memory";
  }
  if (row.is_standalone && (chosen.memory == Memory::kTexture || chosen.neighbor_batch != 1 ||
                            chosen.cap_method != CapMethod::kMaxrregcount)) {
    return "it has no compile-time options, which --memory texture, --neighbor-batch and "
           "--cap-with need";
  }
  return {};
}

Rung rung_by_name(const Model& model, const Settings& asked, const Settings& chosen) {
  const RungRow& row = rung_named(asked.rung);
  const std::string reason = objection(row, model, chosen);
  if (reason.empty()) return row.rung;
  Settings any_rung = asked;
  any_rung.rung.clear();
  throw Error({.cause = Cause::kBadInput,
               .message = fmt::format("The rung '{}' cannot run this: {}.", row.name, reason),
               .fixes = {{"choose the rung automatically", "--rung auto", any_rung}}});
}

Rung last_suitable_rung(const Model& model, const Settings& chosen) {
  const auto rows = kRungs | std::views::reverse;
  const auto found = std::ranges::find_if(rows, [&](const RungRow& row) {
    return !row.only_by_name && objection(row, model, chosen).empty();
  });
  SPILLWAY_ASSERT(found != rows.end());
  return found->rung;
}

[[noreturn]] void refuse_lists(const Settings& asked, const std::string& reason) {
  throw Error({.cause = Cause::kBadInput,
               .message = reason,
               .fixes = {search_fix("use the grid", asked, Neighbors::kGrid)}});
}

void require_lists_can_run(const Model& model, const Settings& asked, const Settings& chosen) {
  if (chosen.memory == Memory::kShared) {
    refuse_lists(asked,
                 "Lists cannot use shared memory: their entries point anywhere in the particle "
                 "arrays, so there is no tile for a block to stage.");
  }
  if (const int threads = chosen.block_size.value_or(0);
      threads > 0 && threads < kernels::kClusterLanes) {
    refuse_lists(asked, fmt::format("{} threads share each list, so a block of {} has too few.",
                                    kernels::kClusterLanes, threads));
  }
  if (const Rung rung = rung_with_lists(asked); !can_address_lists(model, rung)) {
    refuse_lists(
        asked,
        rung == Rung::kPacked
            ? fmt::format(
                  "Packed lists can index {} particles, and this scene has {} with its walls.",
                  kMostForPackedLists, model.total_count())
            : fmt::format("The lists of {} particles would not fit in the 64 GiB of "
                          "memory that they can address.",
                          model.fluid_count));
  }
}

Scene without_leapfrog(const Scene& scene, const KernelFiles& kernels) {
  Scene older = with_default_integrator(scene, Integrator::kAdamsBashforth);
  if (older.integrator == Integrator::kAdamsBashforth) return older;
  throw bad_input(
      "The scene '{}' asks for the leapfrog, or for a part that needs it. The kernels in '{}' are "
      "from a release that had none. Let --kernels fill a new folder, or change the scene.",
      scene.name, kernels.folder.string());
}

}  // namespace

RungChoice choose_rung(const Model& model, const Settings& asked, double available_bytes) {
  Settings chosen = asked;
  chosen.neighbors = choose_neighbors(model, asked, available_bytes);
  chosen.memory = choose_memory(asked, chosen.neighbors);
  const bool one_block =
      chosen.neighbors == Neighbors::kAllPairs && model.fluid_count <= kLargestDefaultSingleBlock;
  chosen.block_size = asked.block_size.value_or(one_block ? model.fluid_count : kDefaultBlockSize);
  if (chosen.neighbors == Neighbors::kList) require_lists_can_run(model, asked, chosen);
  return {
      asked.rung.empty() ? last_suitable_rung(model, chosen) : rung_by_name(model, asked, chosen),
      chosen};
}

Scene scene_for_kernels(const Scene& scene, const KernelFiles* kernels) {
  return has_leapfrog(kernels) ? scene : without_leapfrog(as_first_released(scene), *kernels);
}

bool runs_leapfrog(const Model& model, const Settings& settings) {
  if (has_leapfrog(settings.kernels.get())) return model.is_leapfrog();
  (void)without_leapfrog(model.scene, *settings.kernels);  // it throws if they cannot run it
  return false;
}

Fix search_fix(std::string label, const Settings& settings, Neighbors neighbors) {
  Fix fix{std::move(label), fmt::format("--neighbors {}", name(neighbors)), settings};
  fix.settings.neighbors = neighbors;
  if (!settings.rung.empty()) fix.flag += " --rung auto";
  fix.settings.rung.clear();
  return fix;
}

}  // namespace spillway::gpu
