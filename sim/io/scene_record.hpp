// What a checkpoint keeps of its scene's geometry, to tell whether the saved water fits a scene
// that may have been edited since.
#pragma once

#include <string>

#include "sim/scene/model.hpp"
#include "sim/state.hpp"

namespace spillway {

// The bytes that a checkpoint of this time holds.
std::string scene_record(const Model& model, double time);

// Whether the bytes have the length of a record.
bool is_scene_record(std::string_view bytes);

// Why the water does not fit the model, as part of a sentence; empty if it fits. A checkpoint from
// before version 3 has an empty record, and then only water inside an obstacle can be noticed.
std::string misfit_of(const State& state, std::string_view record, const Model& model);

// Whether a probe measures another thing, or at another place. False for an empty record.
bool have_probes_changed(std::string_view record, const Model& model);

}  // namespace spillway
