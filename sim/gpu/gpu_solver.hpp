// The GPU back end. It owns the memory and queues the steps; the physics is in kernels/.
#pragma once

#include <memory>

#include "device/runtime/device.hpp"
#include "device/runtime/launcher.hpp"
#include "sim/gpu/gpu_control.hpp"
#include "sim/gpu/scenery.hpp"
#include "sim/gpu/search_store.hpp"
#include "sim/gpu/timeline.hpp"
#include "sim/solver.hpp"

namespace spillway::vgpu {
class VirtualRuntime;
}

namespace spillway::ranks {
class GpuSlab;
}

namespace spillway::gpu {

class GpuSolver final : public GpuControl {
 public:
  // Throws Error. A launch that will be refused is not yet an error: advance() attempts it.
  GpuSolver(const Model& model, const Settings& settings);
  // The same on this virtual GPU, or if it is null, on the device that this thread uses.
  GpuSolver(const Model& model, const Settings& settings,
            const std::shared_ptr<vgpu::VirtualRuntime>& virtual_gpu);

  [[nodiscard]] Backend backend() const override {
    return virtual_gpu_ ? Backend::kVirtual : Backend::kGpu;
  }
  [[nodiscard]] Progress progress() const override;
  [[nodiscard]] State state() const override;
  [[nodiscard]] std::vector<BodyState> bodies() const override;
  [[nodiscard]] Settings settings_in_use() const override { return plan_.chosen; }
  [[nodiscard]] std::size_t device_bytes() const override;

  [[nodiscard]] std::vector<Particle> particles_in(std::span<const Box> boxes) override;
  [[nodiscard]] std::function<State()> state_later() override;
  [[nodiscard]] std::string memory_of_the_run() const override;

  // On the host: copied there, or with the zero-copy strategies written there by the kernel.
  [[nodiscard]] std::span<const glm::vec4> picture(Paint paint) override;
  void paint_into(void* picture, Paint paint) override;
  void stir(const Hand& hand, float grip) override;
  void calm(float most_density_offset, float most_speed) override;

  [[nodiscard]] Plan plan_for(const Settings& settings) const override;
  void configure(const Settings& settings) override;
  [[nodiscard]] std::vector<Timeline> record_timelines() override;

  [[nodiscard]] const Card& card() const override { return device_->card; }
  [[nodiscard]] const Plan& plan() const override { return plan_; }
  [[nodiscard]] const Module& module() const override { return *module_; }
  [[nodiscard]] std::int64_t list_builds() const override { return clock_.list_builds; }
  [[nodiscard]] ParticleArrays particle_arrays() const override;
  [[nodiscard]] std::vector<vgpu::KernelCounts> take_counts() override;

  // Sorts the particles by cell, as the next step would. The rung must be one that sorts.
  void sort_now();

 private:
  friend class ranks::GpuSlab;  // it launches the kernels, and exchanges particles between them

  // The scope lasts until the members have been made.
  GpuSolver(const RuntimeScope& scope, const Model& model, const Settings& settings,
            std::shared_ptr<vgpu::VirtualRuntime> virtual_gpu);

  void replace_state(const State& state) override;
  void replace_bodies(std::span<const BodyState> bodies) override;
  [[nodiscard]] Status take_steps(Goal goal, Timings* timings) override;

  void recall(const State& state, std::string_view memory) override;

  void follow_motion() override;
  void follow_physics() override;
  [[nodiscard]] kernels::WarpRecord* record_sms();

  [[nodiscard]] int unrefusable_block_size() const;
  void upload_clock();
  void fetch_clock();
  void send_clock();
  void describe_stores();
  void describe_physics();
  void name_arrays() const;
  void forget_lists();
  void pin_picture();
  void launch_per_particle(const char* kernel);

  [[nodiscard]] Status launch(const Launch& launch, Timings* timings);
  [[nodiscard]] Status recorded_launch(const Launch& launch, Timings* timings);
  [[nodiscard]] Status search(Timings* timings);
  [[nodiscard]] Status step(Timings* timings);
  [[nodiscard]] Status queue_steps(std::int64_t count, Timings* timings);
  [[nodiscard]] Status step_from_host(Timings* timings);
  void enlarge_lists();
  [[nodiscard]] Error lists_outgrew_memory(const Fix& fix) const;

  std::shared_ptr<vgpu::VirtualRuntime> virtual_gpu_;  // first, so that it outlives the handles
  // Any thread may call the solver, so each public or virtual function that uses the device opens a
  // RuntimeScope for this.
  Runtime& runtime_ = runtime();
  const Device* device_ = &require_device();
  Launcher launcher_;
  Plan plan_;
  std::shared_ptr<Module> module_;
  std::shared_ptr<ParticleStore> particles_;
  std::unique_ptr<SearchStore> search_;
  std::unique_ptr<Scenery> scenery_;
  std::unique_ptr<ParticleStore> snapshot_;  // for state_later()
  Buffer probe_request_;
  Buffer device_clock_;
  Buffer host_picture_;
  std::shared_ptr<Module> timed_module_;  // these two for record_sms()
  Buffer warp_records_;

  kernels::World world_{};
  kernels::Clock clock_{};                      // the host's copy, which is current between calls
  GraphExec graph_;                             // of world_ and plan_, recorded when first needed
  bool has_launched_ = false;                   // a watched step has succeeded with this plan
  std::vector<Timeline>* timelines_ = nullptr;  // set while a step is recorded
};

}  // namespace spillway::gpu
