// The library's public interface, and the only header that a program needs: #include <spillway.hpp>
// docs/library.md has an example.
#pragma once

#include "base/check.hpp"            // Check: an error and its tolerance
#include "base/failure.hpp"          // Error, Failure and Status
#include "base/settings.hpp"         // Settings: how the GPU runs
#include "device/settings_text.hpp"  // settings to and from flags
#include "sim/io/checkpoint.hpp"     // saving a run, and resuming it
#include "sim/io/recorder.hpp"       // a run that writes its results to a folder
#include "sim/io/vtk.hpp"            // particles for ParaView
#include "sim/measure/body_motion.hpp"
#include "sim/measure/drive.hpp"       // long runs that report their progress
#include "sim/measure/probes.hpp"      // pressures, heights and forces
#include "sim/measure/step_check.hpp"  // one step against the reference solver
#include "sim/measure/totals.hpp"      // mass, energy and the centre of mass
#include "sim/measure/validate.hpp"    // a whole validation
#include "sim/scene/model.hpp"         // Model: a scene with all of its constants worked out
#include "sim/scene/scene.hpp"         // Scene: what a scene file says
#include "sim/solver.hpp"              // Solver: the GPU, the CPU or the reference
#include "sim/state.hpp"               // State: the particles at one time
