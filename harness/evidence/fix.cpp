#include "evidence/fix.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "evidence/json.hpp"

namespace warpgrade {

// These names are stored in gradebooks, so they never change.
NLOHMANN_JSON_SERIALIZE_ENUM(FixKind, {{FixKind::guard_accesses, "guard-accesses"},
                                       {FixKind::drop_stores_of_zero, "drop-stores-of-zero"},
                                       {FixKind::drop_stores_of_higher_x, "drop-stores-of-higher-x"},
                                       {FixKind::drop_stores_of_higher_y, "drop-stores-of-higher-y"},
                                       {FixKind::silence_idle_threads, "silence-idle-threads"},
                                       {FixKind::shift_reads, "shift-reads"},
                                       {FixKind::shift_writes, "shift-writes"},
                                       {FixKind::shift_accesses, "shift-accesses"},
                                       {FixKind::lower_clamps, "lower-clamps"},
                                       {FixKind::split_vectors, "split-vectors"},
                                       {FixKind::keep_threads_for_barriers, "keep-threads-for-barriers"},
                                       {FixKind::round_grids_up, "round-grids-up"},
                                       {FixKind::enlarge_arrays, "enlarge-arrays"},
                                       {FixKind::zero_memory, "zero-memory"},
                                       {FixKind::zero_variables, "zero-variables"},
                                       {FixKind::give_sizes_in_bytes, "give-sizes-in-bytes"},
                                       {FixKind::add_barriers, "add-barriers"},
                                       {FixKind::split_updates, "split-updates"},
                                       {FixKind::add_warp_barriers, "add-warp-barriers"},
                                       {FixKind::make_updates_atomic, "make-updates-atomic"},
                                       {FixKind::let_host_use_device_memory, "let-host-use-device-memory"},
                                       {FixKind::let_kernels_use_host_memory, "let-kernels-use-host-memory"},
                                       {FixKind::free_later, "free-later"},
                                       {FixKind::skip_empty_launches, "skip-empty-launches"},
                                       {FixKind::infer_copy_directions, "infer-copy-directions"},
                                       {FixKind::find_symbols_by_name, "find-symbols-by-name"}})

bool Fix::is_about(std::string_view buffer) const {
  return std::ranges::find(buffers, buffer) != buffers.end();
}

void to_json(Json& json, const Fix& fix) {
  json = {{"kind", fix.kind},
          {"fault", name_of(fix.fault)},
          {"places", Json::array()},
          {"buffers", fix.buffers},
          {"shift", fix.shift}};
  for (const Place& place : fix.places)
    json["places"].push_back({{"file", place.file}, {"cell", place.cell}, {"line", place.line}});
}

void from_json(const Json& json, Fix& fix) {
  json.at("kind").get_to(fix.kind);
  fix.fault = kind_named(json.at("fault").get<std::string>()).value_or(FindingKind::grader_fault);
  json.at("shift").get_to(fix.shift);
  json.at("buffers").get_to(fix.buffers);
  for (const Json& place : json.at("places"))
    fix.places.push_back({.file = place.at("file"), .line = place.at("line"), .cell = place.at("cell")});
}

}  // namespace warpgrade
