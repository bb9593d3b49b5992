#include "check_copies.cuh"

namespace grading {

constexpr double kTolerance = 1e-4;

inline int summed_so_far() {
  int count = 0;
  check(cudaMemcpyFromSymbol(&count, densities_summed, sizeof count));
  return count;
}

struct Outcome {
  bool has_run = false;
  int sent = 0;
  int summed = 0;
  double bytes_copied = 0;  // in start_exchange()
  int late_sends = 0;
  bool has_lost_particles = false;
  int inside_left = 0;  // particles of the inside that had no density when the messages arrived
  double error = 0;
};

inline bool is_inside(const Slab& slab, float2 p) {
  return p.x > slab.low + 1.01F * kSupport && p.x < slab.high - 1.01F * kSupport;
}

inline Outcome run_ranks(const std::vector<float2>& water, const std::vector<float>& faces) {
  const Tank tank(water, faces);
  for (const Slab& slab : tank.slabs) {
    name_array(slab.particles, "particles");
    name_array(slab.message, "message");
    name_array(slab.counter, "counter");
  }
  Outcome outcome;
  const int summed_before = summed_so_far();
  // A message arrives only when all ranks have started, so it is held back until then.
  std::vector<float2> on_the_way[16][2];
  const auto swap_mailboxes = [&](int rank) { std::swap(on_the_way[rank], mailboxes[rank]); };
  bytes_copied = 0;
  for (const Slab& slab : tank.slabs) {
    swap_mailboxes(slab.rank);
    start_exchange(slab);
    swap_mailboxes(slab.rank);
    if (slab.own_count == 0 && cudaPeekAtLastError() != cudaSuccess) {
      at_most("refused launches", 1, 0,
              "This rank has no particles, and a launch needs at least one block. Launch nothing "
              "if slab.own_count is 0.");
      return outcome;
    }
    if (!ran()) return outcome;
  }
  outcome.bytes_copied = bytes_copied;
  tank.for_each_error([&](const Slab& slab, float2 p, double error) {
    if (is_inside(slab, p) && !(error <= kTolerance)) ++outcome.inside_left;
  });
  for (const Slab& slab : tank.slabs) {
    finish_exchange(slab);
    if (!ran()) return outcome;
  }
  tank.for_each_error([&](const Slab&, float2, double error) { keep_worst(outcome.error, error); });
  outcome.has_run = true;
  outcome.sent = particles_sent;
  outcome.late_sends = late_sends;
  outcome.has_lost_particles = tank.has_lost_particles();
  outcome.summed = summed_so_far() - summed_before;
  return outcome;
}

inline int needed_ghosts(const std::vector<float2>& water, const std::vector<float>& faces) {
  int count = 0;
  for (size_t k = 1; k + 1 < faces.size(); ++k)
    for (const float2 p : water) count += std::abs(p.x - faces[k]) < kSupport ? 1 : 0;
  return count;
}

// `otherwise` is for when the number of particles that were sent is right.
inline const char* hint_for(const Outcome& outcome, int needed, const char* otherwise) {
  if (outcome.sent == 0)
    return "No particle was sent. In start_exchange(), launch pack, copy *slab.counter to the "
           "host, and call send(), once for each side. Both ranges lie inside the slab.";
  if (outcome.has_lost_particles)
    return "Own particles were overwritten. The ghosts start at slab.particles + slab.own_count.";
  if (std::isnan(outcome.error))
    return "Some particles have no density. The calls of find_densities() must together cover the "
           "slab from slab.low to slab.high.";
  if (outcome.sent < needed)
    return "Too few particles were sent. The other rank needs all that are within kSupport of the "
           "cut. pack needs a thread for each own particle, so round the number of blocks up.";
  if (outcome.sent > needed)
    return "More particles were sent than are within kSupport of a cut, and some are wrong. Set "
           "the counter to 0 before each launch of pack, and send as many as it then says. pack "
           "needs a bounds check with slab.own_count.";
  return otherwise;
}

inline void advise_on_findings() {
  advise("race", "the array 'counter'",
         "Each chosen particle needs a place of its own in the message, and "
         "atomicAdd(slab.counter, 1) returns one. No thread may store to the counter: set it to 0 "
         "from the host, with cudaMemset().");
  advise("race", "the array 'message'",
         "Each chosen particle needs a place of its own in the message. Use the value that "
         "atomicAdd(slab.counter, 1) returns.");
  advise("out_of_bounds", "the array 'message'",
         "The message is too long. Set the counter to 0 before each launch of pack, and give pack "
         "a bounds check with slab.own_count.");
  advise("out_of_bounds", "the array 'particles'",
         "pack needs a bounds check with slab.own_count. The ghosts start at slab.particles + "
         "slab.own_count.");
  advise("out_of_bounds", "Host code",
         "The slab's arrays and its counter are in the GPU's memory. On the host, use cudaMemset() "
         "and cudaMemcpy().");
}

inline void grade() {
  if (!gpu_for("the exchange")) return;
  advise_on_findings();

  const std::vector<float2> water = random_water(900);
  const auto is_right = [](const char* name, const std::vector<float2>& particles,
                           const std::vector<float>& cuts, const char* hint, Outcome& outcome) {
    outcome = run_ranks(particles, cuts);
    return outcome.has_run && at_most(name, outcome.error, kTolerance,
                                      hint_for(outcome, needed_ghosts(particles, cuts), hint));
  };
  Outcome other;
  if (!is_right("error with 2 ranks", water, {0, 0.5F, 1},
                "The right number of particles was sent, but densities at the cut are wrong. Store "
                "each particle at the place that atomicAdd() returns, and send those near slab.low "
                "to kLeft. Give find_densities() the sum of both counts from receive().",
                other))
    return;

  const std::vector<float> faces = {0, 0.2F, 0.24F, 0.55F, 0.7F, 1};
  Outcome five;
  if (!is_right("error with 5 ranks", water, faces,
                "Here a rank has ghosts from both sides. Put the second message after the first, "
                "and add their counts. One slab is thinner than 2 * kSupport, so it has no inside.",
                five))
    return;

  // The last two ranks have no particles.
  other = run_ranks(random_water(300, 0.4F), {0, 0.2F, 0.5F, 0.8F, 1});
  if (!other.has_run || !at_most("error when some ranks have no particles", other.error, kTolerance,
                                 "A rank with no particles sends none."))
    return;

  level("thin");
  at_most("particles sent / particles needed", 1.0 * five.sent / needed_ghosts(water, faces), 1.05,
          "Send only the particles that are within kSupport of that side's cut.");
  at_most("bytes copied between GPU and host / bytes sent",
          five.bytes_copied / (five.sent * sizeof(float2)), 1.25,
          "Choose the particles in the kernel pack, and copy only the counter to the host. send() "
          "copies the message. Copying all particles to the host takes far too long.");

  level("overlapped");
  at_most("inside particles that waited for the messages", five.inside_left, 0,
          "In start_exchange(), after the sends, find the densities of the particles that are "
          "further than kSupport from both ends of the slab. They need no ghosts.");
  at_most("messages that waited for the inside", five.late_sends, 0,
          "Send both messages first, and then compute the inside. Otherwise nothing overlaps.");
  at_most("densities that were found twice", five.summed - static_cast<int>(water.size()), 0,
          "start_exchange() must find only the densities of the inside, and finish_exchange() only "
          "the densities of the two edges. In a slab that is thinner than 2 * kSupport, the edges "
          "overlap.");
}

}  // namespace grading
