#include "evidence/launch_profile.hpp"

#include "evidence/stored_fields.hpp"

namespace warpgrade {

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
  field.if_set("waits", value.waits);
  field.if_set("reuse", value.reuse);
}

WARPGRADE_STORED_FIELDS(ArrayUse) {
  field("bytes", value.bytes);
  field("block_bytes", value.block_bytes);
  field.if_set("on_host", value.on_host);
  field.if_set("is_local", value.is_local);
  field("overlap", value.overlap);
  field.if_set("busiest_line_updates", value.busiest_line_updates);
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
  field.if_set("shared_passes", value.shared_passes);
  field.if_set("shared_conflicts", value.shared_conflicts);
  field.if_set("shared_atomic_passes", value.shared_atomic_passes);
  field.if_set("shared_atomic_conflicts", value.shared_atomic_conflicts);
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
