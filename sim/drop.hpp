// Adding a free body to a simulation that is running.
#pragma once

#include <array>
#include <string_view>

#include "sim/scene/model.hpp"
#include "sim/state.hpp"

namespace spillway {

enum class DropShape : std::uint8_t { kBall, kCrate, kBoat };
constexpr std::array<std::string_view, 3> kDropShapeNames = {"ball", "crate", "boat"};

// The model's scene with one more body, in the air above the water of that state. Throws Error if
// there is no room for it.
Scene with_dropped_body(const Model& model, const State& state, DropShape shape);

// Adds the bodies that the model has and the state lacks, as they start.
void add_new_bodies(const Model& model, State& state);

}  // namespace spillway
