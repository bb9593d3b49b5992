#include "sim/gpu/rungs.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "base/failure.hpp"

namespace spillway::gpu {

static_assert(std::ranges::all_of(kRungs,
                                  [](const RungRow& row) { return &row_of(row.rung) == &row; }),
              "The rows of kRungs must be in the order of the enumerators.");

std::string_view name(Rung rung) { return row_of(rung).name; }

const RungRow& rung_named(std::string_view name) {
  const auto* found = std::ranges::find(kRungs, name, &RungRow::name);
  if (found == kRungs.end()) {
    throw bad_input("'{}' is not a rung. Choose from: auto, {}.", name,
                    fmt::join(kRungs | std::views::transform(&RungRow::name), ", "));
  }
  return *found;
}

}  // namespace spillway::gpu
