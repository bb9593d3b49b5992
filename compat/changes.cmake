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
#
# A header's `moved` row comes before its other rows. A header that has none is where it was.

moved(sim/course/grader.hpp tutorials/grader/grader.hpp)
moved(sim/course/lesson.hpp tutorials/grader/lesson.hpp)
moved(sim/course/marking.hpp tutorials/grader/marking.hpp)
moved(sim/course/rule.hpp tutorials/grader/rule.hpp)
moved(sim/course/steps.hpp tutorials/grader/steps.hpp)
moved(sim/cpu/cpu_solver.hpp sim/cpu/cpu_solver.hpp sim/cpu/threads.hpp)
moved(sim/embedded.hpp base/embedded.hpp)
moved(sim/failure.hpp base/failure.hpp)
moved(sim/gpu/card.hpp device/inspect/card.hpp)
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
moved(sim/gpu/plan.hpp sim/gpu/plan.hpp device/runtime/launch.hpp device/inspect/register_limit.hpp)
moved(sim/gpu/precompiled.hpp device/runtime/precompiled.hpp sim/gpu/list_condition.hpp)
moved(sim/gpu/program.hpp device/compile/program.hpp)
moved(sim/gpu/ptx.hpp device/compile/ptx.hpp)
moved(sim/gpu/ptxas_log.hpp device/compile/ptxas_log.hpp)
moved(sim/gpu/resources.hpp device/inspect/resources.hpp sim/gpu/plan_resources.hpp)
moved(sim/host_memory.hpp sim/host_memory.hpp base/memory.hpp)
moved(sim/io/bytes.hpp base/bytes.hpp)
moved(sim/io/files.hpp base/files.hpp)
moved(sim/io/process.hpp base/process.hpp)
moved(sim/io/recorder.hpp sim/io/recorder.hpp sim/io/results.hpp)
moved(sim/io/svg_plot.hpp base/svg_plot.hpp)
moved(sim/kernel_files.hpp device/compile/kernel_files.hpp)
moved(sim/measure/check.hpp base/check.hpp)
moved(sim/settings.hpp base/settings.hpp device/settings_text.hpp)
moved(sim/spelling.hpp base/spelling.hpp)
moved(sim/text.hpp base/text.hpp)
moved(sim/timings.hpp base/timings.hpp)

# Stream was Owned<cudaStream_t, cudaStreamDestroy>, and now has another deleter. This converts between them.
restored_in(sim/gpu/handles.hpp Destroyer "template <auto Other> operator Destroyer<Other>() const { return {}; }")
