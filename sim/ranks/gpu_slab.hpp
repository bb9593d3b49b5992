// A slab on a GPU. It launches the kernels of a GpuSolver one at a time, and those of
// kernels/halo.cu between them. gpu_slab.cpp has the step, and gpu_slab_halo.cpp has the rest.
#pragma once

#include "sim/gpu/gpu_solver.hpp"
#include "sim/ranks/slab.hpp"

namespace spillway::ranks {

class GpuSlab final : public Slab {
 public:
  GpuSlab(Backend backend, const Settings& settings, bool sends_from_device);

  [[nodiscard]] Solver& solver() const override { return *solver_; }
  [[nodiscard]] std::size_t device_bytes() const override;
  void load(const Model& part, State state, std::span<const NumberedParticle> own) override;
  void move_to(const Model& part) override;

  [[nodiscard]] std::int64_t own_count() const override { return own_count_; }
  [[nodiscard]] std::vector<NumberedParticle> own_particles() override;
  [[nodiscard]] std::vector<Particle> particles_in(std::span<const Box> boxes) override;
  [[nodiscard]] std::vector<int> histogram(const Bins& bins) override;
  [[nodiscard]] std::vector<int> used_ids(std::int64_t first, int count,
                                          std::int64_t id_count) override;

  [[nodiscard]] bool keeps_halo() const override { return solver_->plan_.rung().has_lists(); }
  [[nodiscard]] bool is_halo_stale() const override {
    return !keeps_halo() || solver_->clock_.lists_stale != 0;
  }
  [[nodiscard]] double skin() const override { return solver_->clock_.skin; }
  void drop_ghosts() override;
  [[nodiscard]] std::int64_t room() const override { return capacity() - first_ghost(); }
  void add(std::span<const NumberedParticle> particles) override;
  [[nodiscard]] std::vector<std::int64_t> select(std::span<const Zone> zones) override;
  void expect_ghosts(std::int64_t count) override;
  void find_neighbors() override;

  [[nodiscard]] bool queues_work() const override { return true; }
  void pack(Message message) override;
  [[nodiscard]] const void* outgoing() override;
  [[nodiscard]] void* incoming(std::size_t bytes) override;
  void unpack(Message message, std::int64_t count) override;

  void start_step() override;
  [[nodiscard]] std::vector<float> inlet_densities() override;
  void first_pass(Part part) override;
  void go_to_midstep() override;
  [[nodiscard]] std::vector<glm::vec3> reactions(int axis, const Interval& slab) override;
  void move_bodies(std::span<const glm::vec3> reactions) override;
  void second_pass(Part part) override;
  [[nodiscard]] StepSummary summary() override;
  void end_step(const StepSummary& summary) override;

 private:
  // A message on the GPU, and its copy in pinned memory if it is sent from there.
  struct Mailbox {
    gpu::Buffer device;
    gpu::Buffer host;
    std::size_t bytes = 0;
  };

  // The arrays of kernels::Exchange. Most have one element for each place.
  struct Arrays {
    gpu::Buffer ids;
    gpu::Buffer next_ids;
    gpu::Buffer flags;
    gpu::Buffer place_of;
    gpu::Buffer is_edge;
    gpu::Buffer clusters;  // the edge, and then the inside
    gpu::Buffer scan_workspace;
    gpu::Buffer selected;
    gpu::Buffer asked;   // like `selected`, for a question of the host
    gpu::Buffer answer;  // to such a question
    Mailbox outgoing;
    Mailbox incoming;
  };

  [[nodiscard]] cudaStream_t stream() const { return solver_->launcher_.stream(); }
  [[nodiscard]] int capacity() const { return solver_->world_.fluid_count; }
  [[nodiscard]] int& first_ghost() const { return solver_->world_.slab.first_ghost; }

  void allocate_arrays();
  void send_clock();
  void build_lists();
  // Launches the kernel of the plan's step whose name starts so, if there is one.
  void launch_planned(std::string_view start, std::optional<Part> part = {});
  // Launches a kernel of halo.cu, with a thread for each of `count`.
  void launch(const char* kernel, std::int64_t count, kernels::Exchange exchange);
  // Launches a kernel that sets flags, and appends the flagged indices to the `used` in `list`.
  [[nodiscard]] int flag_and_compact(const char* kernel, int count,
                                     const kernels::Exchange& exchange, gpu::Buffer& list,
                                     int used);
  void make_room(gpu::Buffer& buffer, std::size_t bytes, std::size_t kept_bytes = 0) const;
  void make_room(Mailbox& mailbox, std::size_t bytes) const;
  // The `count` values that a kernel writes to the message, which starts as zeros.
  template <class T>
  [[nodiscard]] std::vector<T> answer_of(const char* kernel, int threads, std::size_t count,
                                         kernels::Exchange exchange);

  std::shared_ptr<vgpu::VirtualRuntime> virtual_gpu_;  // first, so that it outlives the handles
  gpu::Runtime& runtime_;
  Settings settings_;
  bool sends_from_device_;
  std::unique_ptr<gpu::GpuSolver> solver_;
  Arrays arrays_;
  gpu::Stream copy_stream_;  // messages are copied on it, beside the kernels
  gpu::Event packed_;

  std::int64_t own_count_ = 0;
  int ghost_count_ = 0;
  int sorted_count_ = 0;  // the last sort put so many particles at the front of the arrays
  int selected_count_ = 0;
  int edge_clusters_ = 0;
  int inside_clusters_ = 0;
};

}  // namespace spillway::ranks
