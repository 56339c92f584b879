// A fix: one fault that the simulator is told to forgive, to see whether the answers are then right.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "evidence/finding.hpp"

namespace warpgrade {

enum class FixKind : std::uint8_t {
  guard_accesses,  // a stray read gives zero, a stray write is dropped, and a copy stops at the end
  // A store past the end of a row lands in the next row, where it races with the rightful one. These three
  // guard accesses too, and differ in which of two such stores they take for the stray one.
  drop_stores_of_zero,
  drop_stores_of_higher_x,
  drop_stores_of_higher_y,
  silence_idle_threads,  // a thread that has read out of bounds, or has no value to store, stores no result
  // An index that is off by one, in the reads of an array, in its writes, or in both.
  shift_reads,
  shift_writes,
  shift_accesses,
  lower_clamps,   // an index that is clamped to a size stops one short of it
  split_vectors,  // a misaligned vector moves element by element
  enlarge_arrays,
  keep_threads_for_barriers,
  zero_memory,
  zero_variables,
  give_sizes_in_bytes,  // a copy or allocation that was given a number of elements gets that many
  add_barriers,
  split_updates,  // barriers both before and after the write of an update in place
  add_warp_barriers,
  make_updates_atomic,
  let_host_use_device_memory,
  let_kernels_use_host_memory,
  free_later,
  skip_empty_launches,
  round_grids_up,
  infer_copy_directions,
  find_symbols_by_name,
};

struct Fix {
  FixKind kind = FixKind::guard_accesses;
  FindingKind fault = FindingKind::out_of_bounds;  // that it is meant to remove
  std::vector<Place> places;                       // the lines that it is about
  std::vector<std::string> buffers;                // the arrays that it is about, as findings name them
  int shift = 0;                                   // in elements

  bool is_about(std::string_view buffer) const;
};

void to_json(nlohmann::ordered_json& json, const Fix& fix);
void from_json(const nlohmann::ordered_json& json, Fix& fix);

}  // namespace warpgrade
