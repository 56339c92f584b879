#include "evidence/launch_profile.hpp"

#include "evidence/stored_fields.hpp"

namespace warpgrade {

namespace {

constexpr std::array traffic_counts = {
    &GlobalTraffic::requests,    &GlobalTraffic::bytes,         &GlobalTraffic::sectors,
    &GlobalTraffic::cache_lines, &GlobalTraffic::passes,        &GlobalTraffic::new_sectors,
    &GlobalTraffic::new_lines,   &GlobalTraffic::new_bursts,    &GlobalTraffic::irregular,
    &GlobalTraffic::updates,     &GlobalTraffic::cold_requests, &GlobalTraffic::waits};

constexpr std::array line_work_counts = {&LineWork::active_lanes,
                                         &LineWork::flops,
                                         &LineWork::double_flops,
                                         &LineWork::tensor_flops,
                                         &LineWork::tensor_work,
                                         &LineWork::shared_passes,
                                         &LineWork::shared_conflicts,
                                         &LineWork::shared_atomic_passes,
                                         &LineWork::shared_atomic_conflicts,
                                         &LineWork::shared_swaps,
                                         &LineWork::shared_swap_retries,
                                         &LineWork::constant_passes,
                                         &LineWork::dependent_cycles,
                                         &LineWork::barriers};

}  // namespace

GlobalTraffic& operator+=(GlobalTraffic& sum, const GlobalTraffic& more) {
  for (const auto count : traffic_counts) sum.*count += more.*count;
  if (sum.reuse.size() < more.reuse.size()) sum.reuse.resize(more.reuse.size());
  for (std::size_t bucket = 0; bucket < more.reuse.size(); ++bucket) sum.reuse[bucket] += more.reuse[bucket];
  return sum;
}

LineWork& operator*=(LineWork& line, double factor) {
  for (const auto count : line_work_counts) line.*count *= factor;
  for (double& count : line.issued) count *= factor;
  for (GlobalTraffic& traffic : line.traffic) {
    for (const auto count : traffic_counts) traffic.*count *= factor;
    for (double& sectors : traffic.reuse) sectors *= factor;
  }
  return line;
}

NLOHMANN_JSON_SERIALIZE_ENUM(AccessKind, {{AccessKind::load, "load"},
                                          {AccessKind::store, "store"},
                                          {AccessKind::atomic, "atomic"}})

WARPGRADE_STORED_FIELDS(GlobalTraffic) {
  field("array", value.array);
  field("kind", value.kind);
  field.if_set("requests", value.requests);
  field.if_set("bytes", value.bytes);
  field.if_set("sectors", value.sectors);
  field.if_set("cache_lines", value.cache_lines);
  field.if_set("passes", value.passes);
  field.if_set("new_sectors", value.new_sectors);
  field.if_set("new_lines", value.new_lines);
  field.if_set("new_bursts", value.new_bursts);
  field.if_set("irregular", value.irregular);
  field.if_set("updates", value.updates);
  field.if_set("cold_requests", value.cold_requests);
  field.if_set("batch", value.batch);
  field.if_set("waits", value.waits);
  field.if_set("reuse", value.reuse);
}

WARPGRADE_STORED_FIELDS(ArrayUse) {
  field("bytes", value.bytes);
  field("block_bytes", value.block_bytes);
  field.if_set("on_host", value.on_host);
  field.if_set("is_local", value.is_local);
  field("overlap", value.overlap);
  field.if_set("busiest_segment_updates", value.busiest_segment_updates);
  field.if_set("busiest_address_updates", value.busiest_address_updates);
  field.if_set("has_float_atomics", value.has_float_atomics);
}

WARPGRADE_STORED_FIELDS(LineWork) {
  field("file", value.file);
  field("line", value.line);
  field("issued", value.issued);
  field.if_set("active_lanes", value.active_lanes);
  field.if_set("flops", value.flops);
  field.if_set("double_flops", value.double_flops);
  field.if_set("tensor_flops", value.tensor_flops);
  field.if_set("tensor_work", value.tensor_work);
  field.if_set("shared_passes", value.shared_passes);
  field.if_set("shared_conflicts", value.shared_conflicts);
  field.if_set("shared_atomic_passes", value.shared_atomic_passes);
  field.if_set("shared_atomic_conflicts", value.shared_atomic_conflicts);
  field.if_set("shared_swaps", value.shared_swaps);
  field.if_set("shared_swap_retries", value.shared_swap_retries);
  field.if_set("constant_passes", value.constant_passes);
  field.if_set("dependent_cycles", value.dependent_cycles);
  field.if_set("barriers", value.barriers);
  field.if_set("traffic", value.traffic);
}

WARPGRADE_STORED_FIELDS(LaunchProfile) {
  field("name", value.name);
  field("symbol", value.symbol);
  field("grid", value.grid);
  field("threads", value.threads);
  field("registers", value.registers);
  field("shared_bytes", value.shared_bytes);
  field("architecture", value.architecture);
  field("slowest_warp", value.slowest_warp);
  field("slowest_block", value.slowest_block);
  field("arrays", value.arrays);
  field("lines", value.lines);
}

}  // namespace warpgrade
