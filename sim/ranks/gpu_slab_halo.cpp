// The parts of GpuSlab that launch the kernels of kernels/halo.cu.
#include <algorithm>
#include <limits>

#include "base/assert.hpp"
#include "base/rounding.hpp"
#include "sim/ranks/gpu_slab.hpp"

namespace spillway::ranks {
namespace {

constexpr int kHaloThreads = 256;

// Particles go to and from the host in pieces, so that they need little memory on the GPU.
constexpr int kPiece = 1 << 20;

const char* kernel_for(Message message, bool packs) {
  if (message == Message::kMigrants) return packs ? "pack_migrants" : "unpack_migrants";
  if (message == Message::kStates) return packs ? "pack_states" : "unpack_states";
  return packs ? "pack_density_rates" : "unpack_density_rates";
}

}  // namespace

void GpuSlab::allocate_arrays() {
  const std::size_t places = capacity();
  const std::size_t clusters = divide_up(capacity(), solver_->plan_.rung().cluster_size);
  const auto allocate = [&](gpu::Buffer& buffer, std::size_t bytes, const char* name) {
    buffer = gpu::Buffer(bytes, gpu::Place::kDevice);
    runtime_.name_memory(buffer.as<void>(), name);
  };
  allocate(arrays_.ids, places * sizeof(std::int64_t), "exchange.ids");
  allocate(arrays_.next_ids, places * sizeof(std::int64_t), "exchange.ids");
  allocate(arrays_.flags, places * sizeof(int), "exchange.flags");
  allocate(arrays_.place_of, places * sizeof(int), "exchange.place_of");
  allocate(arrays_.is_edge, clusters * sizeof(int), "exchange.is_edge");
  allocate(arrays_.clusters, clusters * sizeof(int), "slab.clusters");
  std::size_t bytes = 0;
  gpu::check(runtime_.inclusive_scan(nullptr, bytes, arrays_.flags.as<int>(), capacity(), nullptr),
             "size the scan");
  arrays_.scan_workspace = gpu::Buffer(bytes, gpu::Place::kDevice);
}

std::size_t GpuSlab::device_bytes() const {
  const Arrays& a = arrays_;
  std::size_t bytes = solver_->device_bytes();
  for (const gpu::Buffer* buffer :
       {&a.ids, &a.next_ids, &a.flags, &a.place_of, &a.is_edge, &a.clusters, &a.scan_workspace,
        &a.selected, &a.asked, &a.answer, &a.outgoing.device, &a.incoming.device})
    bytes += buffer->bytes();
  return bytes;
}

// Allocating is slow, so a buffer grows by a quarter more than it must.
void GpuSlab::make_room(gpu::Buffer& buffer, std::size_t bytes, std::size_t kept_bytes) const {
  if (bytes <= buffer.bytes()) return;
  gpu::Buffer larger(bytes + bytes / 4, gpu::Place::kDevice);
  if (kept_bytes > 0) gpu::copy(larger.as<void>(), buffer.as<void>(), kept_bytes, stream());
  buffer = std::move(larger);
}

void GpuSlab::make_room(Mailbox& mailbox, std::size_t bytes) const {
  mailbox.bytes = bytes;
  make_room(mailbox.device, bytes);
  if (!sends_from_device_ && mailbox.host.bytes() < bytes)
    mailbox.host = gpu::Buffer(mailbox.device.bytes(), gpu::Place::kHost);
}

void GpuSlab::launch(const char* kernel, std::int64_t count, kernels::Exchange exchange) {
  if (count == 0) return;
  exchange.count = static_cast<int>(count);
  exchange.flags = arrays_.flags.as<int>();
  exchange.place_of = arrays_.place_of.as<int>();
  exchange.is_edge = arrays_.is_edge.as<int>();
  exchange.ids = arrays_.ids.as<long long>();
  exchange.cluster_size = solver_->plan_.rung().cluster_size;
  std::array<void*, 2> arguments = {&solver_->world_, &exchange};
  require(solver_->launcher_.launch_with(*solver_->module_,
                                         {kernel, divide_up(count, kHaloThreads), kHaloThreads},
                                         arguments, timings()));
}

int GpuSlab::flag_and_compact(const char* kernel, int count, const kernels::Exchange& exchange,
                              gpu::Buffer& list, int used) {
  if (count == 0) return 0;
  launch(kernel, count, exchange);
  int* const flags = arrays_.flags.as<int>();
  const auto scan = [&] {
    std::size_t bytes = arrays_.scan_workspace.bytes();
    return runtime_.inclusive_scan(arrays_.scan_workspace.as<void>(), bytes, flags, count,
                                   stream());
  };
  require(solver_->launcher_.run("scan_flags", scan, timings()));
  int found = 0;
  gpu::copy(&found, flags + count - 1, sizeof found, stream());
  if (found == 0) return 0;
  make_room(list, sizeof(int) * (used + found), sizeof(int) * used);
  launch("compact", count, {.list = list.as<int>() + used});
  return found;
}

template <class T>
std::vector<T> GpuSlab::answer_of(const char* kernel, int threads, std::size_t count,
                                  kernels::Exchange exchange) {
  const gpu::RuntimeScope scope(runtime_);
  std::vector<T> values(count);
  if (threads == 0) return values;
  const std::size_t bytes = count * sizeof(T);
  make_room(arrays_.answer, bytes);
  exchange.message = arrays_.answer.as<void>();
  gpu::check(runtime_.set_to_zero(exchange.message, bytes, stream()), "clear memory");
  launch(kernel, threads, exchange);
  gpu::copy(values.data(), exchange.message, bytes, stream());
  return values;
}

std::vector<NumberedParticle> GpuSlab::own_particles() {
  const gpu::RuntimeScope scope(runtime_);
  constexpr float kEnd = std::numeric_limits<float>::infinity();
  const int count = flag_and_compact("flag_zone", first_ghost(),
                                     {.zone = {0, {-kEnd, kEnd, 0}, {}, 0}}, arrays_.asked, 0);
  std::vector<NumberedParticle> own;
  own.reserve(count);
  for (int done = 0; done < count; done += kPiece) {
    const int size = std::min(kPiece, count - done);
    const auto piece = answer_of<NumberedParticle>("pack_migrants", size, size,
                                                   {.list = arrays_.asked.as<int>() + done});
    own.insert(own.end(), piece.begin(), piece.end());
  }
  return own;
}

std::vector<Particle> GpuSlab::particles_in(std::span<const Box> boxes) {
  const gpu::RuntimeScope scope(runtime_);
  std::vector<kernels::Box> wanted(boxes.size());
  std::ranges::transform(boxes, wanted.begin(), gpu::to_box);
  const std::size_t bytes = wanted.size() * sizeof(kernels::Box);
  make_room(arrays_.answer, bytes);
  gpu::copy(arrays_.answer.as<void>(), wanted.data(), bytes, stream());
  const int count = flag_and_compact(
      "flag_boxes", first_ghost() + ghost_count_,
      {.boxes = arrays_.answer.as<kernels::Box>(), .box_count = static_cast<int>(boxes.size())},
      arrays_.asked, 0);
  std::vector<Particle> particles;
  for (const auto& [p, density_offset, v] : answer_of<kernels::GhostState>(
           "pack_states", count, count, {.list = arrays_.asked.as<int>()}))
    particles.push_back({{p.x, p.y, p.z}, density_offset, {v.x, v.y, v.z}});
  return particles;
}

std::vector<int> GpuSlab::histogram(const Bins& bins) {
  return answer_of<int>("count_along_axis", first_ghost(), bins.count,
                        {.zone = {bins.axis, {bins.start, 0, 0}, {}, 0},
                         .bins_per_metre = bins.per_metre,
                         .bin_count = bins.count});
}

std::vector<int> GpuSlab::used_ids(std::int64_t first, int count, std::int64_t id_count) {
  return answer_of<int>("count_ids", first_ghost(), count,
                        {.first_id = first, .id_count = id_count, .bin_count = count});
}

std::vector<float> GpuSlab::inlet_densities() {
  int count = 0;
  for (const PlacedInlet& inlet : solver_->model().inlets) count += inlet.layer_size;
  return answer_of<float>("read_inlet_densities", count, count, {});
}

// The ghosts leave gaps among the own particles. New particles go behind them all, and the next
// sort closes the gaps.
void GpuSlab::drop_ghosts() {
  const gpu::RuntimeScope scope(runtime_);
  launch("drop_ghosts", capacity(), {.message = arrays_.next_ids.as<void>()});
  std::swap(arrays_.ids, arrays_.next_ids);
  first_ghost() = sorted_count_;
  ghost_count_ = 0;
}

void GpuSlab::add(std::span<const NumberedParticle> particles) {
  const gpu::RuntimeScope scope(runtime_);
  SPILLWAY_ASSERT(std::ssize(particles) <= room());
  while (!particles.empty()) {
    const auto piece = particles.first(std::min<std::size_t>(kPiece, particles.size()));
    make_room(arrays_.answer, piece.size_bytes());
    gpu::copy(arrays_.answer.as<void>(), piece.data(), piece.size_bytes(), stream());
    launch("unpack_migrants", std::ssize(piece), {.message = arrays_.answer.as<void>()});
    first_ghost() += static_cast<int>(piece.size());
    own_count_ += std::ssize(piece);
    particles = particles.subspan(piece.size());
  }
}

std::vector<std::int64_t> GpuSlab::select(std::span<const Zone> zones) {
  const gpu::RuntimeScope scope(runtime_);
  std::vector<std::int64_t> counts;
  selected_count_ = 0;
  for (const Zone& zone : zones) {
    const int found = flag_and_compact("flag_zone", first_ghost(), {.zone = zone}, arrays_.selected,
                                       selected_count_);
    selected_count_ += found;
    counts.push_back(found);
  }
  return counts;
}

void GpuSlab::expect_ghosts(std::int64_t count) {
  SPILLWAY_ASSERT(count <= room());
  ghost_count_ = static_cast<int>(count);
}

void GpuSlab::find_neighbors() {
  const gpu::RuntimeScope scope(runtime_);
  build_lists();
  sorted_count_ = static_cast<int>(own_count_) + ghost_count_;
  launch("find_places", capacity(), {});
  gpu::check(runtime_.set_to_zero(arrays_.is_edge.as<void>(), arrays_.is_edge.bytes(), stream()),
             "clear memory");
  launch("mark_edge", selected_count_, {.list = arrays_.selected.as<int>()});
  const auto clusters =
      static_cast<int>(divide_up(sorted_count_, solver_->plan_.rung().cluster_size));
  edge_clusters_ =
      flag_and_compact("flag_clusters", clusters, {.wanted_edge = 1}, arrays_.clusters, 0);
  inside_clusters_ = flag_and_compact("flag_clusters", clusters, {.wanted_edge = 0},
                                      arrays_.clusters, edge_clusters_);
}

void GpuSlab::pack(Message message) {
  const gpu::RuntimeScope scope(runtime_);
  make_room(arrays_.outgoing, selected_count_ * bytes_of(message));
  const kernels::Exchange exchange{.list = arrays_.selected.as<int>(),
                                   .message = arrays_.outgoing.device.as<void>()};
  launch(kernel_for(message, true), selected_count_, exchange);
  if (message == Message::kMigrants) {
    launch("remove_migrants", selected_count_, exchange);
    own_count_ -= selected_count_;
  }
  gpu::check(runtime_.record_event(packed_.get(), stream()), "record an event");
}

// This waits only for the packing. The kernels that were queued after it go on.
const void* GpuSlab::outgoing() {
  const gpu::RuntimeScope scope(runtime_);
  const auto& [device, host, bytes] = arrays_.outgoing;
  gpu::check(runtime_.wait_for_event(packed_.get()), "finish packing a message");
  if (sends_from_device_) return device.as<void>();
  if (bytes > 0) gpu::copy(host.as<void>(), device.as<void>(), bytes, copy_stream_.get());
  return host.as<void>();
}

void* GpuSlab::incoming(std::size_t bytes) {
  const gpu::RuntimeScope scope(runtime_);
  make_room(arrays_.incoming, bytes);
  return (sends_from_device_ ? arrays_.incoming.device : arrays_.incoming.host).as<void>();
}

void GpuSlab::unpack(Message message, std::int64_t count) {
  const gpu::RuntimeScope scope(runtime_);
  const auto& [device, host, bytes] = arrays_.incoming;
  if (!sends_from_device_ && bytes > 0)
    gpu::copy(device.as<void>(), host.as<void>(), bytes, copy_stream_.get());
  launch(kernel_for(message, false), count, {.message = device.as<void>()});
  if (message != Message::kMigrants) return;
  first_ghost() += static_cast<int>(count);
  own_count_ += count;
}

}  // namespace spillway::ranks
