#include "sim/io/checkpoint.hpp"

#include <zlib.h>

#include <array>
#include <cmath>
#include <glm/geometric.hpp>

#include "base/bytes.hpp"
#include "base/files.hpp"
#include "sim/io/checkpoint_parts.hpp"
#include "sim/io/parts_record.hpp"
#include "sim/io/scene_record.hpp"
#include "sim/io/steering_record.hpp"

namespace spillway {
namespace {

constexpr std::array<char, 8> kMagic = {'S', 'P', 'I', 'L', 'L', 'W', 'A', 'Y'};
constexpr std::uint32_t kVersion = 6;

// What a scene must still have for its checkpoint to mean the same.
constexpr std::array kTraitNames = {"spacing",
                                    "number of fluid particles",
                                    "number of wall particles",
                                    "tank's length",
                                    "tank's width",
                                    "tank's height",
                                    "density",
                                    "smoothing length",
                                    "sound speed"};
using Traits = std::array<double, kTraitNames.size()>;

Traits traits_of(const Model& model) {
  const glm::dvec3 size = model.tank.max - model.tank.min;
  return {model.spacing,
          static_cast<double>(model.fluid_count),
          static_cast<double>(model.wall_count),
          size.x,
          size.y,
          size.z,
          model.density,
          model.smoothing_length,
          model.sound_speed};
}

// These two are the format: neither has padding, and neither may change within a version.
struct Header {
  std::array<char, 8> magic = kMagic;
  std::uint32_t version = kVersion;
  std::uint16_t dimension = 0;
  std::uint16_t integrator = 0;  // zero, which is Adams-Bashforth, in all files before version 4
  Traits traits{};
  std::int64_t step = 0;
  double time = 0;
  float dt = 0;
  float previous_dt = 0;
  std::int64_t escaped = 0;
  std::int64_t blocked_moves = 0;
  std::int64_t goal_step = 0;
  double goal_time = 0;
  double every = 0;
  double probe_every = 0;
  std::uint64_t memory_bytes = 0;
};

struct Record {
  glm::vec3 position;
  float density_offset;
  glm::vec3 velocity;
  std::uint32_t removed;
  glm::vec3 acceleration;
  float density_rate;
};

struct HeaderOfVersion1 {
  std::array<char, 8> magic;
  std::uint32_t version;
  std::uint16_t dimension;
  std::uint16_t zero;
  std::int64_t fluid_count;
  std::int64_t wall_count;
  double spacing;
  std::int64_t step;
  double time;
  float dt;
  float previous_dt;
  std::int64_t escaped;
  std::int64_t blocked_moves;
};

static_assert(sizeof(Header) == 168 && sizeof(HeaderOfVersion1) == 80 &&
              sizeof(Record) == kRecordBytes);

std::uint32_t checksum(std::uint32_t so_far, std::string_view bytes) {
  return crc32_z(so_far, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

Header take_header(std::string_view& bytes, const std::string& name) {
  if (!bytes.starts_with({kMagic.data(), kMagic.size()}))
    throw bad_input("'{}' is not a Spillway checkpoint.", name);
  const auto require_bytes = [&](std::size_t count) {
    if (bytes.size() < count) throw bad_input("The checkpoint '{}' is cut short.", name);
  };
  require_bytes(sizeof(HeaderOfVersion1));
  std::string_view rest = bytes;
  const auto old = take<HeaderOfVersion1>(rest);
  if (old.version == 1) {
    bytes = rest;
    return {
        kMagic,
        1,
        old.dimension,
        0,
        {old.spacing, static_cast<double>(old.fluid_count), static_cast<double>(old.wall_count)},
        old.step,
        old.time,
        old.dt,
        old.previous_dt,
        old.escaped,
        old.blocked_moves};
  }
  if (old.version < 2 || old.version > kVersion) {
    throw bad_input("'{}' is a checkpoint of version {}, and this Spillway reads up to version {}.",
                    name, old.version, kVersion);
  }
  require_bytes(sizeof(Header));
  const auto header = take<Header>(bytes);
  if (header.integrator >= kIntegratorNames.size())
    throw bad_input("The checkpoint '{}' is damaged: it names no known integrator.", name);
  return header;
}

Header read_header(const std::filesystem::path& path) {
  const std::string start = read_start(path, sizeof(Header));
  std::string_view bytes = start;
  return take_header(bytes, path.string());
}

// The default sound speed follows a motion's top speed. Runs that wrote version 2 joined a table's
// rows by a spline that could overshoot, so the same scene gave them a slightly different sound
// speed.
bool has_sound_speed_of_a_spline(const Header& header, const Model& model) {
  const auto has_table = [](const Motion& motion) { return !motion.table.empty(); };
  return header.version == 2 && std::abs(header.traits.back() / model.sound_speed - 1) < 0.25 &&
         ((model.tank_motion && has_table(*model.tank_motion)) ||
          std::ranges::any_of(model.motions, has_table));
}

// Pressure is the square of the sound speed times the density offset, to first order.
void keep_pressures(State& state, double old_over_new_sound_speed) {
  for (Particle& particle : state.particles)
    particle.density_offset *= static_cast<float>(std::pow(old_over_new_sound_speed, 2));
}

void require_same_traits(const Header& header, const Model& model, const std::string& name) {
  if (std::cmp_not_equal(header.dimension, model.dimension)) {
    throw bad_input("'{}' is of another scene: it is {}D, but '{}' is {}D.", name, header.dimension,
                    model.name, model.dimension);
  }
  const Traits wanted = traits_of(model);
  for (std::size_t k = 0; k < (header.version == 1 ? 3 : wanted.size()); ++k) {
    const double saved = header.traits.at(k);
    if (std::abs(saved - wanted.at(k)) <= 1e-10 * wanted.at(k)) continue;
    // These two follow the scheme's smoothing ratio, and the saved water depends on neither.
    if (header.version < 5 && model.scene.classic_viscosity && (k == 2 || k == 7)) continue;
    const bool is_sound_speed = k + 1 == wanted.size();
    if (is_sound_speed && has_sound_speed_of_a_spline(header, model)) continue;
    throw bad_input(
        "'{}' is of another scene: its {} is {}, but in '{}' that is {}.{}", name,
        kTraitNames.at(k), saved, model.name, wanted.at(k),
        is_sound_speed
            ? fmt::format(" The default sound speed follows gravity and motions. To keep "
                          "it, set sound_speed = {} in [physics].",
                          saved)
            : "");
  }
}

// A right checksum shows only that the bytes are as they were written, perhaps by another program.
bool has_possible_values(const Checkpoint& checkpoint) {
  const Progress& at = checkpoint.state.progress;
  const Schedule& schedule = checkpoint.schedule;
  const auto is_duration = [](double seconds) { return seconds >= 0 && std::isfinite(seconds); };
  const auto is_count = [](std::int64_t count) {
    return count >= 0 && count < std::int64_t{1} << 62;
  };
  const auto is_finite = [](const Particle& p) {
    return p.removed || std::isfinite(glm::length(p.position) + glm::length(p.velocity) +
                                      glm::length(glm::dvec3(p.acceleration)) + p.density_offset +
                                      p.density_rate);
  };
  return is_count(at.step) && is_count(at.escaped) && is_count(at.blocked_moves) &&
         is_duration(at.time) && is_duration(at.dt) && is_duration(at.previous_dt) &&
         at.time + at.dt > at.time && is_duration(schedule.every) &&
         is_duration(schedule.probe_every) && !std::isnan(schedule.goal.time) &&
         std::ranges::all_of(checkpoint.state.particles, is_finite);
}

}  // namespace

std::filesystem::path checkpoint_at(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::is_directory(path, ignored) ? path / kCheckpointName : path;
}

std::string checkpoint_head(const Model& model, const Checkpoint& checkpoint) {
  const Progress& at = checkpoint.state.progress;
  const Schedule& schedule = checkpoint.schedule;
  std::string bytes;
  put(bytes,
      Header{kMagic, kVersion, static_cast<std::uint16_t>(model.dimension),
             static_cast<std::uint16_t>(model.scene.integrator), traits_of(model), at.step, at.time,
             at.dt, at.previous_dt, at.escaped, at.blocked_moves, schedule.goal.step,
             schedule.goal.time, schedule.every, schedule.probe_every, checkpoint.memory.size()});
  return bytes + steering_record(model) + parts_record(model, checkpoint.state);
}

std::string checkpoint_tail(const Model& model, const Checkpoint& checkpoint) {
  return checkpoint.memory + scene_record(model, checkpoint.state.progress.time);
}

void write_records(std::span<const Particle> particles,
                   const std::function<void(std::string_view)>& append) {
  std::string bytes;
  for (const Particle& p : particles) {
    put(bytes, Record{p.position, p.density_offset, p.velocity, p.removed ? 1U : 0U, p.acceleration,
                      p.density_rate});
    if (bytes.size() < 1 << 20) continue;
    append(bytes);
    bytes.clear();
  }
  append(bytes);
}

void save_checkpoint(const std::filesystem::path& path, const Model& model,
                     const Checkpoint& checkpoint) {
  FileDraft file(link_target(path));
  std::uint32_t sum = 0;
  const auto append = [&](std::string_view bytes) {
    sum = checksum(sum, bytes);
    file.write(bytes);
  };
  append(checkpoint_head(model, checkpoint));
  write_records(checkpoint.state.particles, append);
  append(checkpoint_tail(model, checkpoint));
  std::string last;
  put(last, sum);
  file.write(last);
  file.finish(true);
}

std::string_view without_checksum(std::string_view file) {
  return file.substr(0, file.size() - std::min(file.size(), sizeof(std::uint32_t)));
}

Checkpoint load_checkpoint(const std::filesystem::path& path, const Model& model) {
  const std::string name = checkpoint_at(path);
  (void)read_header(name);  // before a file that is something else is read whole
  const std::string file = read_bytes(name, std::size_t{1} << 40);
  return checkpoint_part_in(file, checksum(0, without_checksum(file)), name, model,
                            {0, model.fluid_count});
}

Checkpoint checkpoint_part_in(std::string_view file, std::uint32_t sum, const std::string& name,
                              const Model& model, IndexRange ids) {
  std::string_view bytes = file;
  const Header header = take_header(bytes, name);
  std::string_view last = file.substr(file.size() - 4);
  if (bytes.size() < 4 || take<std::uint32_t>(last) != sum) {
    throw bad_input("The checkpoint '{}' is damaged or cut short: its checksum is wrong.", name);
  }
  bytes.remove_suffix(4);
  require_same_traits(header, model, name);
  Checkpoint checkpoint{{{header.step, header.time, header.dt, header.previous_dt, header.escaped,
                          header.blocked_moves},
                         std::vector<Particle>(ids.size())},
                        {},
                        {{header.goal_step, header.goal_time}, header.every, header.probe_every}};
  if (header.version >= 6) (void)take_steering_record(bytes, name);
  if (header.version >= 5) take_parts_record(bytes, model, name, checkpoint.state);
  const std::size_t particle_bytes = model.fluid_count * sizeof(Record);
  const bool has_room =
      bytes.size() >= particle_bytes && bytes.size() - particle_bytes >= header.memory_bytes;
  const std::string_view scene = has_room ? bytes.substr(particle_bytes + header.memory_bytes) : "";
  if (!has_room || !(header.version < 3 ? scene.empty() : is_scene_record(scene))) {
    throw bad_input("The checkpoint '{}' is damaged: its length is not what its start says.", name);
  }

  std::string_view records = bytes.substr(ids.begin * sizeof(Record));
  for (Particle& particle : checkpoint.state.particles) {
    const auto r = take<Record>(records);
    particle = {r.position,     r.density_offset, r.velocity,
                r.removed != 0, r.acceleration,   r.density_rate};
  }
  if (ids.size() == model.fluid_count)
    checkpoint.memory = bytes.substr(particle_bytes, header.memory_bytes);
  if (!has_possible_values(checkpoint))
    throw bad_input("The checkpoint '{}' is damaged: it holds a number that no run can have.",
                    name);
  if (const std::string misfit = misfit_of(checkpoint.state, scene, model); !misfit.empty()) {
    throw bad_input(
        "The water in '{}' does not fit the scene '{}': {}. Undo that change, or start a new run.",
        name, model.name, misfit);
  }
  if (has_sound_speed_of_a_spline(header, model))
    keep_pressures(checkpoint.state, header.traits.back() / model.sound_speed);
  checkpoint.probes_changed = have_probes_changed(scene, model);
  return checkpoint;
}

void write_checkpoint(const std::filesystem::path& path, const Model& model, const State& state) {
  save_checkpoint(path, model, {state});
}

State read_checkpoint(const std::filesystem::path& path, const Model& model) {
  return load_checkpoint(path, model).state;
}

Scene with_sites_of_checkpoint(const Scene& scene, const std::filesystem::path& path) {
  const Traits saved = read_header(checkpoint_at(path)).traits;
  const auto has_saved_counts = [&](const Scene& candidate) {
    try {
      const Traits traits = traits_of(make_model(candidate));
      return traits[1] == saved[1] && traits[2] == saved[2];
    } catch (const Error&) {
      return false;  // whoever makes the model reports it
    }
  };
  Scene old = scene;
  for (auto* regions : {&old.fluid, &old.obstacles}) {
    for (Region& region : *regions) region.has_old_sites = true;
  }
  return !has_saved_counts(scene) && has_saved_counts(old) ? old : scene;
}

Scene with_physics_of_checkpoint(Scene scene, const std::filesystem::path& path) {
  const Integrator integrator = integrator_of_checkpoint(path);
  if (read_header(checkpoint_at(path)).version < 5 || integrator == Integrator::kAdamsBashforth)
    scene = with_classic_scheme(as_first_released(std::move(scene)));
  return with_default_integrator(std::move(scene), integrator);
}

Model with_steering_of_checkpoint(Model model, const std::filesystem::path& path) {
  const std::string name = checkpoint_at(path);
  const std::string start = read_start(name, sizeof(Header) + kMostSteeringBytes);
  std::string_view bytes = start;
  if (take_header(bytes, name).version < 6) return model;
  for (const SteeredObstacle& steered : take_steering_record(bytes, name)) {
    const auto body = std::ranges::find(model.bodies, steered.obstacle, &Body::obstacle);
    if (body != model.bodies.end() && body->mover != kFixed)
      model.motions[body->mover].glide = steered.glide;
  }
  return model;
}

Integrator integrator_of_checkpoint(const std::filesystem::path& path) {
  return static_cast<Integrator>(read_header(checkpoint_at(path)).integrator);
}

double spacing_of_checkpoint(const std::filesystem::path& path) {
  return read_header(checkpoint_at(path)).traits[0];
}

}  // namespace spillway
