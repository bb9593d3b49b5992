// Frames and checkpoints of several ranks. They are the same files that one process writes. Each
// rank writes or reads its own bytes of them, so all ranks must see the same folder.
#pragma once

#include "sim/io/checkpoint.hpp"
#include "sim/ranks/domain.hpp"

namespace spillway::ranks {

// RankControl describes these two. All three are collective, and throw Error.
std::function<void()> draft_shared_frame(Domain& domain, const std::filesystem::path& path);
std::function<void()> draft_shared_checkpoint(Domain& domain, const std::filesystem::path& path,
                                              const Schedule& schedule);

// Its state has this rank's block of ids.
Checkpoint load_checkpoint_block(const Domain& domain, const std::filesystem::path& path);

}  // namespace spillway::ranks
