// What a checkpoint keeps of the obstacles that a user has steered, since version 6.
#pragma once

#include "sim/scene/model.hpp"

namespace spillway {

constexpr std::size_t kMostSteeringBytes = 8 + kMostMovers * (8 + sizeof(Glide));

struct SteeredObstacle {
  std::uint64_t obstacle;
  Glide glide;
};

std::string steering_record(const Model& model);

// Takes the record from the front of `bytes`. Throws Error if it is damaged. `name` is the file's.
std::vector<SteeredObstacle> take_steering_record(std::string_view& bytes, const std::string& name);

}  // namespace spillway
