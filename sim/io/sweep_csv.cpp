#include "sim/io/sweep_csv.hpp"

#include "base/text.hpp"

namespace spillway {

std::string sweep_csv(std::span<const SweepRow> rows) {
  const bool with_lab_settings = std::ranges::any_of(rows, [](const SweepRow& row) {
    const Settings& s = row.settings;
    return s.cap_method != Settings{}.cap_method || s.extra_shared_bytes != 0 || s.debug;
  });
  std::string csv =
      "neighbors,memory,block_size,max_registers,neighbor_batch,status,ms_per_step,spread_ms,"
      "readback_ms,validation_error,kernel,registers,spill_store_bytes,blocks_per_sm,occupancy,"
      "cuda_error,message";
  if (with_lab_settings) csv += ",cap_with,extra_shared_bytes,debug";
  const bool is_counted =
      std::ranges::any_of(rows, [](const SweepRow& row) { return row.counters.has_value(); });
  const auto counters =
      std::span(vgpu::kCounterNames).first(is_counted ? vgpu::kCounterNames.size() : 0);
  for (const vgpu::CounterName& counter : counters) csv += fmt::format(",{}", counter.name);
  csv += '\n';
  for (const SweepRow& row : rows) {
    const Settings& s = row.settings;
    const auto& kernel = row.force_kernel;
    csv += fmt::format("{},{},{},{},{},{},", name(s.neighbors), name(s.memory),
                       number_or(s.block_size, "auto"), number_or(s.max_registers, "none"),
                       s.neighbor_batch, row.status());
    csv += !row.timed() ? ",,,"
                        : fmt::format("{:.6g},{:.3g},{:.4g},", row.median_ms(), row.spread_ms(),
                                      row.readback_ms);
    csv += row.error ? fmt::format("{:.3g},", *row.error) : ",";
    csv += kernel ? fmt::format("{},{},{},{},{:.4g},", kernel->launch.kernel,
                                kernel->report.registers, kernel->report.spill_store_bytes,
                                kernel->occupancy.blocks_per_sm, kernel->occupancy.fraction)
                  : ",,,,,";
    csv += row.failure
               ? row.failure->cuda_error + "," + csv_text(without_formulas(row.failure->message))
               : ",";
    if (with_lab_settings)
      csv += fmt::format(",{},{},{:d}", name(s.cap_method), s.extra_shared_bytes, s.debug);
    const vgpu::Counters counted = row.counters.value_or(vgpu::Counters{});
    for (const vgpu::CounterName& counter : counters)
      csv += row.counters ? fmt::format(",{}", counted.*counter.member) : ",";
    csv += '\n';
  }
  return csv;
}

}  // namespace spillway
