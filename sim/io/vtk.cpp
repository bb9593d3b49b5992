#include "sim/io/vtk.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/bytes.hpp"
#include "base/failure.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "sim/io/vtk_format.hpp"
#include "sim/scene/walls.hpp"

namespace spillway {
namespace {

constexpr std::size_t kPiece = 1 << 20;  // bytes held before they are written

struct Array {
  const char* name;
  const char* type;
  int components;
  std::size_t bytes_each;
};

template <class Index>
constexpr const char* kIndexType = sizeof(Index) == 4 ? "Int32" : "Int64";

// Positions are doubles, since a scene may lie a kilometre from the origin.
template <class Index>
constexpr std::array<Array, 7> kArrays = {{{"position", "Float64", 3, 24},
                                           {"id", kIndexType<Index>, 1, sizeof(Index)},
                                           {"velocity", "Float32", 3, 12},
                                           {"pressure", "Float32", 1, 4},
                                           {"density", "Float32", 1, 4},
                                           {"connectivity", kIndexType<Index>, 1, sizeof(Index)},
                                           {"offsets", kIndexType<Index>, 1, sizeof(Index)}}};

constexpr std::string_view kPvdStart =
    "<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"1.0\">\n<Collection>\n";
constexpr std::string_view kPvdEnd = "</Collection>\n</VTKFile>\n";

// Linux copies a write into a file page by page, and can be killed only between two pages.
constexpr std::size_t kPageBytes = 4096;

std::string pvd_line(const Frame& frame) {
  return fmt::format("<DataSet timestep=\"{}\" file=\"{}\"/>\n", frame.time, frame.file);
}

std::optional<double> leading_time(std::string_view text) {
  double time = 0;
  const bool is_number = std::from_chars(text.begin(), text.end(), time).ec == std::errc{};
  return is_number && std::isfinite(time) ? std::optional(time) : std::nullopt;
}

// Each particle is a cell of its own, a vertex, because VTK's filters keep or drop whole cells.
template <class Index>
std::string header(std::uint64_t count, double time) {
  std::array<std::string, kArrays<Index>.size()> tags;
  std::uint64_t offset = 0;
  for (std::size_t k = 0; k < tags.size(); ++k) {
    const Array& array = kArrays<Index>.at(k);
    tags.at(k) = array_tag(array.name, array.type, array.components, offset);
    offset += sizeof(std::uint64_t) + count * array.bytes_each;
  }
  return fmt::format(R"({}{}</DataArray></FieldData>
<Piece NumberOfPoints="{}" NumberOfVerts="{}">
<Points>{}</Points>
<PointData Scalars="pressure" Vectors="velocity">
{}
{}
{}
{}
</PointData>
<Verts>
{}
{}
</Verts>
{})",
                     kVtpStart, time, count, count, tags[0], tags[1], tags[2], tags[3], tags[4],
                     tags[5], tags[6], kVtpMiddle);
}

// for_each(visit) calls visit(particle, id) for each point of the part.
template <class Index, class ForEach>
void write_points(const Model& model, double time, const VtpPart& part, ForEach for_each,
                  const WriteAt& write) {
  const Placement placement(model, time);
  const std::string text = header<Index>(part.all_points, time);
  if (part.has_text) write(0, text);
  std::uint64_t start = text.size();  // of the next array
  const auto add_array = [&](auto value_of) {
    constexpr std::size_t kBytesEach = sizeof(value_of(Particle{}, 0, 0));
    const std::uint64_t size = part.all_points * kBytesEach;
    std::string bytes;
    put(bytes, size);
    if (part.has_text) write(start, bytes);
    std::uint64_t offset = start + sizeof size + part.first_point * kBytesEach;
    start += sizeof size + size;
    bytes.clear();
    auto point = static_cast<Index>(part.first_point);
    for_each([&](const Particle& particle, Index id) {
      put(bytes, value_of(particle, id, point++));
      if (bytes.size() < kPiece) return;
      write(offset, bytes);
      offset += bytes.size();
      bytes.clear();
    });
    write(offset, bytes);
  };
  add_array([&](const Particle& p, Index, Index) {
    return as_in_vtk(model, placement.position(p.position));
  });
  add_array([](const Particle&, Index id, Index) { return id; });
  add_array([&](const Particle& p, Index, Index) {
    return glm::vec3(as_in_vtk(model, placement.velocity(p.position, p.velocity)));
  });
  add_array([&](const Particle& p, Index, Index) {
    return static_cast<float>(model.pressure_at(p.density_offset));
  });
  add_array([&](const Particle& p, Index, Index) {
    return static_cast<float>(model.density + p.density_offset);
  });
  add_array([](const Particle&, Index, Index point) { return point; });
  add_array([](const Particle&, Index, Index point) { return point + 1; });
  if (part.has_text) write(start, kVtpEnd);
}

}  // namespace

// The only part writes its bytes in their order.
void write_vtp(const std::filesystem::path& path, const Model& model, const State& state) {
  const auto for_each = [&](auto visit) {
    for (std::size_t id = 0; id < state.particles.size(); ++id) {
      if (!state.particles[id].removed) visit(state.particles[id], static_cast<std::int32_t>(id));
    }
  };
  FileDraft file(path);
  write_points<std::int32_t>(
      model, state.progress.time,
      {{}, 0, std::ranges::count(state.particles, false, &Particle::removed), true}, for_each,
      [&](std::uint64_t /*offset*/, std::string_view bytes) { file.write(bytes); });
  file.finish(true);
}

void write_vtp_part(const Model& model, double time, const VtpPart& part, const WriteAt& write) {
  const auto for_each = [&](auto visit) {
    for (const auto& [id, particle] : part.particles) visit(particle, id);
  };
  write_points<std::int64_t>(model, time, part, for_each, write);
}

std::string array_tag(std::string_view name, std::string_view type, int components,
                      std::uint64_t offset) {
  return fmt::format(
      R"(<DataArray Name="{}" type="{}" NumberOfComponents="{}" format="appended" offset="{}"/>)",
      name, type, components, offset);
}

std::optional<double> time_of_vtp(const std::filesystem::path& path) {
  return time_of_vtp_with(path, "id");
}

std::optional<double> time_of_vtp_with(const std::filesystem::path& path, std::string_view array) {
  if (!std::filesystem::is_regular_file(path)) return std::nullopt;
  const std::string start = read_start(path, 1024);
  if (!start.starts_with(kVtpStart) ||
      !has(start, fmt::format(R"(<DataArray Name="{}" type="Int)", array)))
    return std::nullopt;
  return leading_time(std::string_view(start).substr(kVtpStart.size()));
}

std::string pvd_text(const std::vector<Frame>& frames) {
  std::string text(kPvdStart);
  for (const Frame& frame : frames) text += pvd_line(frame);
  return text.append(kPvdEnd);
}

std::vector<Frame> frames_in_pvd(std::string_view text) {
  std::vector<Frame> frames;
  for (const std::string_view line : lines_of(text)) {
    const std::vector<std::string_view> parts = split(line, '"');
    if (!line.starts_with("<DataSet ") || parts.size() != 5) continue;
    if (const auto time = leading_time(parts[1])) frames.emplace_back(*time, std::string(parts[3]));
  }
  return frames;
}

bool is_own_pvd(const std::filesystem::path& path) {
  return kPvdStart.starts_with(read_start(path, kPvdStart.size()));
}

void SeriesFile::add(Frame frame) {
  const std::string line = pvd_line(frames_.emplace_back(std::move(frame)));
  const std::size_t left_in_page = kPageBytes - blanks_begin_ % kPageBytes;
  if (line.size() > left_in_page) blanks_begin_ += left_in_page;
  std::error_code ignored;
  const bool is_as_written =
      std::filesystem::file_size(path_, ignored) == blanks_end_ + kPvdEnd.size();
  if (is_as_written && blanks_begin_ + line.size() <= blanks_end_) {
    overwrite_in_file(path_, blanks_begin_, line);
    blanks_begin_ += line.size();
  } else {
    write(true);
  }
}

void SeriesFile::write_without_blank_lines() { write(false); }

void SeriesFile::write(bool with_blank_lines) {
  std::string text = pvd_text(frames_);
  blanks_begin_ = text.size() - kPvdEnd.size();
  blanks_end_ = with_blank_lines ? 2 * blanks_begin_ : blanks_begin_;
  write_file(path_, text.insert(blanks_begin_, blanks_end_ - blanks_begin_, '\n'));
}

}  // namespace spillway
