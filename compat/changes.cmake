# What has changed since release 0.1.0. Generate.cmake makes the released headers from this table, so
# that programs written for the release still compile. Every row starts with the released header.
#
#   moved(HEADER TODAY...)                    today's headers that hold its declarations
#   renamed_constant(HEADER OLD NEW)
#   renamed_function(HEADER OLD NEW)
#   renamed_type(HEADER OLD NEW)              a struct, class, enum or alias
#   renamed_member(HEADER TYPE OLD NEW)       a data member; TYPE is today's name, as below
#   renamed_method(HEADER TYPE OLD NEW)
#   renamed_enumerator(HEADER TYPE OLD NEW)
#   restored(HEADER "CODE")                   a declaration that is gone, written by hand
#   restored_in(HEADER TYPE "CODE")           the same inside a type; it must not add data
#   replaced_in(HEADER TYPE "TEXT" "BY")      any other edit that keeps the layout and the signatures
#
# A header's `moved` row comes before its other rows. A header needs none if today's header of the same
# path still gives its declarations.

moved(sim/course/grader.hpp tutorials/grader/grader.hpp)
moved(sim/course/lesson.hpp tutorials/grader/lesson.hpp)
moved(sim/course/marking.hpp tutorials/grader/marking.hpp)
moved(sim/course/rule.hpp tutorials/grader/rule.hpp)
moved(sim/course/steps.hpp tutorials/grader/steps.hpp)
moved(sim/embedded.hpp base/embedded.hpp)
moved(sim/failure.hpp base/failure.hpp)
moved(sim/gpu/card.hpp device/card.hpp)
moved(sim/gpu/device.hpp device/runtime/device.hpp)
moved(sim/gpu/faults.hpp device/faults.hpp)
moved(sim/gpu/guard.hpp device/runtime/guard.hpp)
moved(sim/gpu/guarded_ptx.hpp device/runtime/guarded_ptx.hpp)
moved(sim/gpu/handles.hpp device/runtime/handles.hpp device/runtime/runtime.hpp)
moved(sim/gpu/inspect/advice.hpp device/inspect/advice.hpp)
moved(sim/gpu/inspect/inspection.hpp device/inspect/inspection.hpp sim/gpu/plan_resources.hpp)
moved(sim/gpu/inspect/listing.hpp device/inspect/listing.hpp)
moved(sim/gpu/inspect/listing_diff.hpp device/inspect/listing_diff.hpp)
moved(sim/gpu/inspect/register_limit.hpp device/inspect/register_limit.hpp)
moved(sim/gpu/inspect/toolkit.hpp device/compile/toolkit.hpp)
moved(sim/gpu/inspect/user_file.hpp device/compile/user_file.hpp)
moved(sim/gpu/launcher.hpp device/runtime/launcher.hpp)
moved(sim/gpu/nvrtc.hpp device/compile/nvrtc.hpp)
moved(sim/gpu/occupancy.hpp device/inspect/occupancy.hpp)
moved(sim/gpu/precompiled.hpp device/runtime/precompiled.hpp sim/gpu/list_condition.hpp)
moved(sim/gpu/program.hpp device/compile/program.hpp)
moved(sim/gpu/ptx.hpp device/compile/ptx.hpp)
moved(sim/gpu/ptxas_log.hpp device/compile/ptxas_log.hpp base/text.hpp)
moved(sim/gpu/resources.hpp device/inspect/resources.hpp sim/gpu/plan_resources.hpp)
moved(sim/io/bytes.hpp base/bytes.hpp)
moved(sim/io/files.hpp base/files.hpp)
moved(sim/io/process.hpp base/process.hpp)
moved(sim/io/svg_plot.hpp base/svg_plot.hpp)
moved(sim/kernel_files.hpp device/compile/kernel_files.hpp)
moved(sim/measure/check.hpp base/check.hpp)
moved(sim/scene/formula.hpp base/formula.hpp)
moved(sim/scene/toml_section.hpp base/toml_section.hpp)
moved(sim/settings.hpp base/settings.hpp device/settings_text.hpp)
moved(sim/spelling.hpp base/spelling.hpp)
moved(sim/text.hpp base/text.hpp)
moved(sim/timings.hpp base/timings.hpp)

renamed_constant(kernels/world.h kTeamSize kClusterSize)
renamed_constant(kernels/world.h kTeamLanes kClusterLanes)
renamed_constant(kernels/world.h kTeamsPerShelf kListsPerSegment)
renamed_constant(kernels/world.h kShelvesPerBlock kSegmentsPerBlock)
renamed_constant(kernels/world.h kScriptLength kMotionSamples)
renamed_function(kernels/world.h shelves_for segments_for)
renamed_type(kernels/world.h Moment MotionSample)
renamed_type(kernels/world.h Script SampledMotion)
renamed_member(kernels/world.h Physics lead extrapolation_factor)
renamed_member(kernels/world.h Physics borne non_periodic)
renamed_member(kernels/world.h MotionSample spin angular_velocity)
renamed_member(kernels/world.h MotionSample spin_rate angular_acceleration)
renamed_member(kernels/world.h Table moments samples)
renamed_member(kernels/world.h SampledMotion moments_per_second samples_per_second)
renamed_member(kernels/world.h Lists anchor position_at_build)
renamed_member(kernels/world.h Lists fluid_room fluid_capacity)
renamed_member(kernels/world.h Lists wall_room wall_capacity)
renamed_member(kernels/world.h Extremes drift displacement)
renamed_member(kernels/world.h Clock wall_drift wall_displacement)
renamed_member(kernels/world.h Clock fluid_room_needed fluid_capacity_needed)
renamed_member(kernels/world.h Clock wall_room_needed wall_capacity_needed)
renamed_member(kernels/world.h World script motion)

renamed_member(sim/cpu/moves.hpp Step lead extrapolation_factor)

renamed_type(sim/cpu/pair_loops.hpp Wetting WallState)
renamed_member(sim/cpu/pair_loops.hpp WallState is_wet has_fluid_neighbors)
renamed_member(sim/cpu/pair_loops.hpp Neighborhood density_per_head density_per_body_force)
renamed_member(sim/cpu/pair_loops.hpp PairLoops wetting wall_state)

renamed_method(sim/gpu/scenery.hpp Scenery forget_script forget_motion_samples)
renamed_method(sim/gpu/scenery.hpp Scenery script_from sample_motion_from)

renamed_member(sim/gpu/sizes.hpp ListSizes fluid_shelves fluid_segments)
renamed_member(sim/gpu/sizes.hpp ListSizes wall_shelves wall_segments)
renamed_member(sim/gpu/sizes.hpp ListSizes fluid_room fluid_capacity)
renamed_member(sim/gpu/sizes.hpp ListSizes wall_room wall_capacity)
renamed_method(sim/gpu/sizes.hpp ListSizes shelves segments)

renamed_type(sim/reference/equations.hpp Drop FluidParticle)
renamed_function(sim/reference/equations.hpp to_drop to_fluid_particle)
renamed_member(sim/reference/equations.hpp Move drop particle)

renamed_method(sim/scene/model.hpp Model borne non_periodic_part)
renamed_method(sim/scene/model.hpp Model lead extrapolation_factor)

renamed_type(sim/scene/walls.hpp Moment MotionSample)
renamed_function(sim/scene/walls.hpp moment_at motion_at)
renamed_member(sim/scene/walls.hpp MotionSample spin angular_velocity)
renamed_member(sim/scene/walls.hpp MotionSample spin_rate angular_acceleration)

# Stream was Owned<cudaStream_t, cudaStreamDestroy>, and now has another deleter. This converts between them.
restored_in(sim/gpu/handles.hpp Destroyer "template <auto Other> operator Destroyer<Other>() const { return {}; }")

# Keys is now a vector, to which the released type converts.
replaced_in(sim/scene/toml_section.hpp TomlSection "Keys" "KeyVector")
restored_in(sim/scene/toml_section.hpp TomlSection "using Keys = std::initializer_list<std::string_view>;")

# Today's list of back ends has one more name, and so another type.
restored(sim/settings.hpp "constexpr std::array<std::string_view, 3> kBackendNames = {\"gpu\", \"cpu\", \"reference\"};")

# Today's list of probe types is longer, and so has another type.
restored(sim/scene/scene.hpp "constexpr std::array<std::string_view, 3> kQuantityNames = {\"height\", \"pressure\", \"force\"};")

# These are now in base/, in the namespace spillway.
restored(sim/gpu/occupancy.hpp "using spillway::divide_up; using spillway::round_up;")
restored(sim/gpu/ptxas_log.hpp "using spillway::demangled;")
