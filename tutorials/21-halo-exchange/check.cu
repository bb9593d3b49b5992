#include "grading.cuh"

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
  for (const Slab& slab : tank.slabs) {
    swap_mailboxes(slab.rank);
    start_exchange(slab);
    swap_mailboxes(slab.rank);
    if (!ran()) return outcome;
  }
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
  outcome.summed = summed_so_far() - summed_before;
  return outcome;
}

inline int needed_ghosts(const std::vector<float2>& water, const std::vector<float>& faces) {
  int count = 0;
  for (size_t k = 1; k + 1 < faces.size(); ++k)
    for (const float2 p : water) count += std::abs(p.x - faces[k]) < kSupport ? 1 : 0;
  return count;
}

inline const char* hint_for_two(const Outcome& outcome, int needed) {
  if (outcome.sent == 0)
    return "No particle was sent. In start_exchange(), launch pack, copy *slab.counter to the "
           "host, and call send(), once for each side.";
  if (std::isnan(outcome.error))
    return "Some particles have no density. The calls of find_densities() must together cover the "
           "slab from slab.low to slab.high.";
  if (outcome.sent < needed)
    return "Too few particles were sent. The next rank needs all that are within kSupport of the "
           "cut, and the message to kLeft has those near slab.low.";
  return "Enough particles were sent, but densities at the cut are wrong. Set the counter to 0 "
         "before each launch of pack, and send the particles near slab.low to kLeft. Receive "
         "behind the own particles, and give find_densities() the number of ghosts.";
}

inline void advise_on_findings() {
  const char* const places =
      "Each chosen particle needs a place of its own in the message. atomicAdd(slab.counter, 1) "
      "returns one.";
  advise("race", "the array 'counter'", places);
  advise("race", "the array 'message'", places);
  advise("out_of_bounds", "the array 'message'",
         "The message is too long. Set the counter to 0 before each launch of pack.");
  advise("out_of_bounds", "the array 'particles'",
         "pack needs a bounds check with slab.own_count. The ghosts start at slab.particles + "
         "slab.own_count.");
  advise(
      "crashed", "",
      "slab.counter points to the GPU's memory. On the host, use cudaMemset() and cudaMemcpy().");
}

inline void grade() {
  if (!gpu_for("the exchange")) return;
  advise_on_findings();

  const std::vector<float2> water = random_water(900);
  const std::vector<float> halves = {0, 0.5F, 1};
  const Outcome two = run_ranks(water, halves);
  if (!two.has_run || !at_most("error with 2 ranks", two.error, kTolerance,
                               hint_for_two(two, needed_ghosts(water, halves))))
    return;

  const std::vector<float> faces = {0, 0.2F, 0.24F, 0.55F, 0.7F, 1};
  const Outcome five = run_ranks(water, faces);
  if (!five.has_run ||
      !at_most("error with 5 ranks", five.error, kTolerance,
               "Here a rank has ghosts from both sides. Put the second message behind the first, "
               "and add their counts. Set the counter to 0 before each launch of pack. One slab is "
               "thinner than 2 * kSupport, so some of its "
               "particles are in both messages, and it has no inside."))
    return;

  const Outcome dry = run_ranks(random_water(300, 0.4F), {0, 0.2F, 0.5F, 0.8F, 1});
  if (!dry.has_run || !at_most("error with 2 dry ranks", dry.error, kTolerance,
                               "Two of these ranks have no particles, and send none."))
    return;

  level("thin");
  at_most("particles sent for each that is needed", 1.0 * five.sent / needed_ghosts(water, faces),
          1.05, "Send only the particles that are within kSupport of that side's cut.");

  level("overlapped");
  at_most("inside particles that waited for the messages", five.inside_left, 0,
          "In start_exchange(), after the sends, find the densities of the particles that are "
          "further than kSupport from both ends of the slab. They need no ghosts.");
  at_most("densities that were found twice", five.summed - static_cast<int>(water.size()), 0,
          "finish_exchange() must find only the densities of the two edges. In a slab that is "
          "thinner than 2 * kSupport, those overlap.");
}

}  // namespace grading
