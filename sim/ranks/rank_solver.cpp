#include "sim/ranks/rank_solver.hpp"

#include <sys/resource.h>

#include <algorithm>

#include "device/runtime/device.hpp"
#include "sim/host_memory.hpp"
#include "sim/measure/probes.hpp"
#include "sim/measure/state_hash.hpp"
#include "sim/measure/totals.hpp"
#include "sim/ranks/rank_check.hpp"
#include "sim/ranks/rank_files.hpp"
#include "sim/scene/particles.hpp"
#include "sim/threads.hpp"

namespace spillway::ranks {
namespace {

// Every rank moves the bodies and chooses the time step by itself, so all must round alike.
void require_same_backend(Communicator& ranks, Backend backend) {
  if (backend == Backend::kReference)
    throw bad_input("The reference runs in one process only. Use --backend cpu or gpu.");
  struct Kind {
    Backend backend;
    int arch;
  };
  const std::vector<Kind> all =
      ranks.gather(Kind{backend, backend == Backend::kGpu ? gpu::require_device().card.arch : 0});
  const auto text = [](const Kind& kind) {
    return kind.arch > 0 ? fmt::format("a GPU of type sm_{}", kind.arch) : std::string("no GPU");
  };
  for (int rank = 1; rank < ranks.size(); ++rank) {
    if (all[rank].backend == all[0].backend && all[rank].arch == all[0].arch) continue;
    throw bad_input(
        "Rank 0 uses {}, and rank {} uses {}. All ranks need the same back end, on cards of one "
        "type.",
        text(all[0]), rank, text(all[rank]));
  }
}

Totals totals_of_blocks(const Domain& domain, const State& block) {
  const Model& model = domain.model();
  Communicator& ranks = domain.ranks();
  Totals own = totals_of_part(model, block, domain.block_of(ranks.rank()).begin);
  if (ranks.rank() > 0) own.energy -= energies_of(model, {}, block.bodies).total();
  Totals all;
  for (const Totals& part : ranks.gather(own)) {
    all.particles += part.particles;
    all.trespassers += part.trespassers;
    all.energy += part.energy;
    all.centre_of_mass +=
        static_cast<double>(part.particles) * (part.centre_of_mass - model.centre);
    all.top_speed = std::max(all.top_speed, part.top_speed);
  }
  const auto count = static_cast<double>(all.particles);
  all.mass = model.mass * count;
  all.centre_of_mass = model.centre + all.centre_of_mass / std::max(count, 1.0);
  return all;
}

Error is_spread(const Model& model) {
  return bad_input("The particles of '{}' are spread over several ranks, and none has them all.",
                   model.name);
}

class RankSolver final : public RankControl {
 public:
  RankSolver(Communicator& ranks, const Model& given, Backend backend, const Settings& settings,
             int axis)
      : RankControl(given),
        backend_(backend),
        sends_from_device_(backend == Backend::kGpu && Communicator::is_cuda_aware()),
        domain_(ranks, model(), axis,
                backend == Backend::kCpu ? make_cpu_slab()
                                         : make_gpu_slab(backend, settings, sends_from_device_)) {
    State block;
    ranks.agree([&] {
      // While the particles go to their slabs, each is in memory twice.
      require_host_memory(model(), 2.0 * sizeof(NumberedParticle) * ranks.local_size() *
                                       static_cast<double>(own_ids().size()));
      block = initial_part(model(), own_ids());
    });
    domain_.load(std::move(block));
  }

  [[nodiscard]] Backend backend() const override { return backend_; }
  [[nodiscard]] Progress progress() const override { return domain_.progress(); }
  [[nodiscard]] State state() const override { throw is_spread(model()); }
  [[nodiscard]] std::span<const glm::vec4> picture(Paint /*paint*/) override {
    throw is_spread(model());
  }
  [[nodiscard]] Settings settings_in_use() const override { return own_solver().settings_in_use(); }
  [[nodiscard]] std::size_t device_bytes() const override { return domain_.slab().device_bytes(); }
  [[nodiscard]] std::vector<BodyState> bodies() const override { return own_solver().bodies(); }
  // Only those that this rank has, with its ghosts.
  [[nodiscard]] std::vector<Particle> particles_in(std::span<const Box> boxes) override {
    return domain_.slab().particles_in(boxes);
  }

  [[nodiscard]] bool is_first() const override { return domain_.ranks().rank() == 0; }
  [[nodiscard]] Solver& own_solver() const override { return domain_.slab().solver(); }
  [[nodiscard]] bool any(bool own) override { return domain_.ranks().any(own); }
  void on_first(const std::function<void()>& work) override {
    domain_.ranks().agree([&] {
      if (is_first()) work();
    });
  }
  [[nodiscard]] Loads loads() const override;

  [[nodiscard]] Totals totals() override { return totals_of_blocks(domain_, domain_.block()); }
  [[nodiscard]] Totals initial_totals() override {
    return totals_of_blocks(domain_, initial_part(model(), own_ids()));
  }

  // Each rank goes on from the hash of the blocks before its own.
  [[nodiscard]] TotalsAndHash totals_and_hash() override {
    Communicator& ranks = domain_.ranks();
    const State block = domain_.block();
    std::uint64_t hash = kEmptyHash;
    for (int rank = 0; rank < ranks.size(); ++rank)
      hash = ranks.gather(rank == ranks.rank() ? hash_of(block.particles, hash) : hash)[rank];
    return {totals_of_blocks(domain_, block), hash_of(block.bodies, hash)};
  }

  [[nodiscard]] std::vector<double> read_probes() override {
    // The probes hold the walls that they measure, which change with the slab.
    if (!probes_ || resizes_of_probes_ != domain_.traffic().resizes)
      probes_.emplace(own_solver().model());
    resizes_of_probes_ = domain_.traffic().resizes;
    const Cuts cuts = domain_.cuts();
    const Interval slab = cuts.slab(domain_.ranks().rank());
    std::vector<double> values = probes_->read_part(*this, [&](glm::dvec3 point) {
      return slab.holds(static_cast<float>(model().wrapped(point)[cuts.axis()]));
    });
    domain_.ranks().sum(values);
    return values;
  }

  [[nodiscard]] std::vector<Check> check_next_step() override {
    return check_step_on_ranks(domain_, [&] { require(advance({.step = progress().step + 1})); });
  }

  [[nodiscard]] std::function<void()> draft_frame(const std::filesystem::path& path) override {
    return draft_shared_frame(domain_, path);
  }
  [[nodiscard]] std::function<void()> draft_checkpoint(const std::filesystem::path& path,
                                                       const Schedule& schedule) override {
    return draft_shared_checkpoint(domain_, path, schedule);
  }
  [[nodiscard]] Checkpoint resume_from(const std::filesystem::path& path) override {
    Checkpoint checkpoint = load_checkpoint_block(domain_, path);
    domain_.load(std::exchange(checkpoint.state, {}));
    probes_.reset();
    return checkpoint;
  }

 private:
  [[nodiscard]] IndexRange own_ids() const { return domain_.block_of(domain_.ranks().rank()); }

  void replace_state(const State& /*state*/) override { throw is_spread(model()); }

  [[nodiscard]] Status take_steps(Goal /*goal*/, Timings* timings) override {
    const double waited = domain_.ranks().seconds_waited();
    domain_.take_step(timings);
    waiting_seconds_ += domain_.ranks().seconds_waited() - waited;
    return {};
  }

  Backend backend_;
  bool sends_from_device_;
  Domain domain_;
  std::optional<Probes> probes_;
  std::int64_t resizes_of_probes_ = 0;
  double waiting_seconds_ = 0;
};

Loads RankSolver::loads() const {
  const Traffic& traffic = domain_.traffic();
  const int axis = domain_.cuts().axis();
  const Interval slab = domain_.cuts().in_tank(domain_.ranks().rank());
  const Box& tank = model().scene.tank;  // its ends are not exact in float32
  const bool is_last = domain_.ranks().rank() + 1 == domain_.ranks().size();
  rusage usage{};
  (void)getrusage(RUSAGE_SELF, &usage);
  RankLoad own{.card = backend_ == Backend::kGpu ? gpu::require_device().number : -1,
               .threads = cpu::thread_count(),
               .slab_start = is_first() ? tank.min[axis] : model().centre[axis] + slab.low,
               .slab_end = is_last ? tank.max[axis] : model().centre[axis] + slab.high,
               .particles = domain_.slab().own_count(),
               .ghosts = domain_.ghost_count(),
               .walls = own_solver().model().wall_count,
               .halo_bytes_per_step = static_cast<double>(traffic.halo_bytes) /
                                      static_cast<double>(std::max<std::int64_t>(traffic.steps, 1)),
               .migrants = traffic.migrants,
               .resizes = traffic.resizes,
               .waiting_seconds = waiting_seconds_,
               .device_bytes = device_bytes(),
               .peak_host_bytes = static_cast<std::size_t>(usage.ru_maxrss) * 1024};
  Communicator::host_name().copy(own.host.data(), own.host.size() - 1);
  const char* const staged = backend_ == Backend::kCpu ? "host" : "pinned";
  return {axis,
          sends_from_device_ ? "cuda-aware" : staged,
          traffic.imbalance,
          traffic.worst_imbalance,
          traffic.rebalances,
          traffic.halos,
          domain_.ranks().gather(own)};
}

}  // namespace

std::unique_ptr<Solver> make_rank_solver(Communicator& ranks, const Model& model, Backend backend,
                                         const Settings& settings, std::optional<int> axis) {
  cpu::require_threads();
  require_same_backend(ranks, backend);
  return std::make_unique<RankSolver>(ranks, model, backend, settings, cut_axis_of(model, axis));
}

}  // namespace spillway::ranks
