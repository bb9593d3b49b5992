#include "sim/ranks/rank_files.hpp"

#include <zlib.h>

#include "base/bytes.hpp"
#include "base/files.hpp"
#include "base/shared_files.hpp"
#include "sim/io/checkpoint_parts.hpp"
#include "sim/io/vtk.hpp"

namespace spillway::ranks {
namespace {

// The first rank creates the draft, and all ranks write into it.
class SharedDraft {
 public:
  SharedDraft(Communicator& ranks, const std::filesystem::path& path) : ranks_(ranks) {
    ranks.agree([&] {
      if (ranks.rank() == 0) draft_ = std::make_shared<FileDraft>(path);
    });
    name_ = ranks.broadcast(draft_ ? draft_->written_path().string() : "", 0);
  }

  // The bytes of all ranks are on the disk when this returns.
  void write(const std::function<void(FilePatch&)>& work) {
    ranks_.agree([&] {
      if (!std::filesystem::exists(name_)) {
        throw bad_input(
            "There is no file '{}' here, though rank 0 has just created it. Choose an --output "
            "folder that all machines share.",
            name_);
      }
      FilePatch patch(name_);
      work(patch);
      patch.finish();
    });
  }

  [[nodiscard]] std::function<void()> finisher() const {
    return [draft = draft_] { draft->finish(true); };
  }

 private:
  Communicator& ranks_;
  std::shared_ptr<FileDraft> draft_;
  std::string name_;
};

// The checksum of some bytes. Those of two pieces give that of both together.
struct Checksum {
  std::uint32_t sum = 0;
  std::int64_t bytes = 0;

  void add(std::string_view more) {
    sum = crc32_z(sum, reinterpret_cast<const Bytef*>(more.data()), more.size());
    bytes += std::ssize(more);
  }
};

// Of the pieces of all ranks, in their order.
Checksum joined(Communicator& ranks, const Checksum& own) {
  Checksum all;
  for (const Checksum& piece : ranks.gather(own)) {
    all = {static_cast<std::uint32_t>(crc32_combine(all.sum, piece.sum, piece.bytes)),
           all.bytes + piece.bytes};
  }
  return all;
}

}  // namespace

std::function<void()> draft_shared_frame(Domain& domain, const std::filesystem::path& path) {
  Communicator& ranks = domain.ranks();
  const std::vector<NumberedParticle> own = domain.slab().own_particles();
  const std::vector<std::int64_t> counts = ranks.gather(std::ssize(own));
  const VtpPart part{own, std::reduce(counts.begin(), counts.begin() + ranks.rank()),
                     std::reduce(counts.begin(), counts.end()), ranks.rank() == 0};
  SharedDraft draft(ranks, path);
  draft.write([&](FilePatch& patch) {
    write_vtp_part(
        domain.model(), domain.progress().time, part,
        [&](std::uint64_t offset, std::string_view bytes) { patch.write(offset, bytes); });
  });
  return draft.finisher();
}

std::function<void()> draft_shared_checkpoint(Domain& domain, const std::filesystem::path& path,
                                              const Schedule& schedule) {
  Communicator& ranks = domain.ranks();
  const Checkpoint block{domain.block(), {}, schedule};
  const std::string head = checkpoint_head(domain.model(), block);
  const std::int64_t first = domain.block_of(ranks.rank()).begin;
  SharedDraft draft(ranks, link_target(path));
  Checksum own;
  draft.write([&](FilePatch& patch) {
    const std::uint64_t start = ranks.rank() == 0 ? 0 : head.size() + first * kRecordBytes;
    const auto append = [&](std::string_view bytes) {
      patch.write(start + own.bytes, bytes);
      own.add(bytes);
    };
    if (ranks.rank() == 0) append(head);
    write_records(block.state.particles, append);
    if (ranks.rank() + 1 == ranks.size()) append(checkpoint_tail(domain.model(), block));
  });
  const Checksum all = joined(ranks, own);
  draft.write([&](FilePatch& patch) {
    std::string bytes;
    put(bytes, all.sum);
    if (ranks.rank() == 0) patch.write(all.bytes, bytes);
  });
  return draft.finisher();
}

Checkpoint load_checkpoint_block(const Domain& domain, const std::filesystem::path& path) {
  Communicator& ranks = domain.ranks();
  const std::string name = checkpoint_at(path);
  const MappedFile file(name);
  const std::string_view summed = without_checksum(file.bytes());
  const auto start_of = [&](int rank) { return summed.size() * rank / ranks.size(); };
  Checksum own;
  own.add(
      summed.substr(start_of(ranks.rank()), start_of(ranks.rank() + 1) - start_of(ranks.rank())));
  const std::uint32_t sum = joined(ranks, own).sum;
  Checkpoint block;
  ranks.agree([&] {
    block =
        checkpoint_part_in(file.bytes(), sum, name, domain.model(), domain.block_of(ranks.rank()));
  });
  return block;
}

}  // namespace spillway::ranks
