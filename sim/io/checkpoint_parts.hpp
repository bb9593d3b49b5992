// A checkpoint in parts, for ranks that each have some of the particles. The file is the head, one
// record for each id, the tail, and a CRC-32 of all that. checkpoint.cpp has these functions.
#pragma once

#include "sim/io/checkpoint.hpp"

namespace spillway {

constexpr std::size_t kRecordBytes = 48;

// These two do not use the checkpoint's particles.
std::string checkpoint_head(const Model& model, const Checkpoint& checkpoint);
std::string checkpoint_tail(const Model& model, const Checkpoint& checkpoint);

// Gives the records to `append`, a few at a time.
void write_records(std::span<const Particle> particles,
                   const std::function<void(std::string_view)>& append);

std::string_view without_checksum(std::string_view file);

// As load_checkpoint(), with only the particles that have these ids. `sum` is the CRC-32 of
// without_checksum(file). The memory of the run is left out, unless the ids are all there are.
Checkpoint checkpoint_part_in(std::string_view file, std::uint32_t sum, const std::string& name,
                              const Model& model, IndexRange ids);

}  // namespace spillway
