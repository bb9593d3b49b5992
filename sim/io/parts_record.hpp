// What a checkpoint keeps of the free bodies, the inlets and the outlets, since version 5.
#pragma once

#include <string>

#include "sim/scene/model.hpp"
#include "sim/state.hpp"

namespace spillway {

std::string parts_record(const Model& model, const State& state);

// Takes the record from the front of `bytes`, and puts it in the state, which has its time. Throws
// Error if it is damaged or does not fit the model. `name` is the file's.
void take_parts_record(std::string_view& bytes, const Model& model, const std::string& name,
                       State& state);

}  // namespace spillway
