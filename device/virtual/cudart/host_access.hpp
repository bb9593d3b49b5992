// Finds host code that uses memory which it must not use: device memory, or shared results for
// which it has not waited.
//
// While queued work may write pinned or managed memory, the host's mapping of those pages is
// protected. If the host touches one, the signal handler runs the queued work, and looks whether
// that wrote the same bytes.
#pragma once

#include "device/virtual/cudart/work_queue.hpp"
#include "device/virtual/memory.hpp"

namespace spillway::vgpu {

void watch_host_accesses();
// Maps zeroed pages twice: for the host at `place`, or anywhere if that is null, and for kernels,
// whose mapping is never protected. Returns null if there is too little memory.
Region* map_watched(AddressSpace& memory, void* place, std::size_t bytes, std::string name);
void set_host_access(const Work& work, bool is_allowed);

}  // namespace spillway::vgpu
