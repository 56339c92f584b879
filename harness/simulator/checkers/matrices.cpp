// The rules of tensor cores: a whole warp, one tile for all its lanes, aligned rows that do not overlap, and
// all of them inside their array. It also counts the products.
#include <fmt/format.h>

#include "simulator/checkers/checkers.hpp"
#include "simulator/isa/matrix_use.hpp"
#include "system/text/strings.hpp"

namespace warpgrade::sim {
namespace {

// The tile whose accesses may be running. They are those that its instruction's result guards.
struct LatestTile {
  const Instruction* start = nullptr;
  MatrixTile tile;
};

// The first operation that these lanes reached without the others. Later ones follow from the same mistake.
struct PartialWarp {
  Mask lanes = 0;
  LocationId location = unknown_location;
};

const char* call_of(const MatrixTile& tile) {
  return tile.is_stored ? "store_matrix_sync" : "load_matrix_sync";
}

void report_partial_warp(Warp& warp, const Instruction& at, Mask lanes) {
  auto& first = warp.state.get<PartialWarp>();
  if (first.lanes != lanes) first = {lanes, at.location};
  warp.log().report({FindingKind::barrier_divergence, first.location}, [&] {
    return warp.finding(
        FindingKind::barrier_divergence, at, first_lane(lanes),
        fmt::format("only {} of the warp's 32 lanes ({:#010x}) reach this tensor-core operation",
                    lane_count(lanes), lanes),
        warp.existing != all_lanes
            ? "A whole warp holds each fragment. Make the block's threads a multiple of 32."
            : "A whole warp holds each fragment. Let any test or early return before this line give the same "
              "in all its lanes, by computing positions from the warp's number and not the thread's.");
  });
}

void report_missing_matrix_lanes(const MissingLanes& event) {
  if (event.path.at->wide == nullptr) return;
  event.warp.enter(*event.path.frame);
  report_partial_warp(event.warp, *event.path.at, event.path.lanes);
}

void report_dissent(const MatrixUse& use) {
  use.warp.report(use.instruction, first_lane(use.dissenting),
                  {FindingKind::barrier_divergence,
                   fmt::format("lanes {} and {} of one warp give {} different pointers or leading dimensions",
                               first_lane(use.lanes), first_lane(use.dissenting), call_of(*use.tile)),
                   "The warp moves one tile together. Compute its position from the warp's number, such as "
                   "threadIdx.x / warpSize, and not from the thread's."});
}

// CUDA asks for pointers at multiples of 32 bytes, but tiles with shorter rows lie side by side at less, as
// in NVIDIA's own samples. No GPU needs more than 16.
void check_tile_alignment(const MatrixUse& use) {
  const MatrixTile& tile = *use.tile;
  const unsigned needed = std::min(tile.row_bytes(), 16U);
  const unsigned asked = std::min(tile.row_bytes(), 32U);
  const unsigned leader = first_lane(use.lanes);
  if (tile.stride * tile.bits % (8 * needed) != 0) {
    const unsigned elements = 8 * needed / tile.bits;
    return use.warp.report(
        use.instruction, leader,
        {FindingKind::misaligned,
         fmt::format("{} has the leading dimension {}, which is no multiple of {} ({} bytes)", call_of(tile),
                     tile.stride, elements, needed),
         fmt::format("Every row of a tile must start at a multiple of {} bytes. Pad the rows to a multiple "
                     "of {} elements; against bank conflicts add {}, not 1.",
                     needed, elements, elements)});
  }
  if (tile.address % asked == 0) return;
  const bool works = tile.address % needed == 0;
  use.warp.report(
      use.instruction, leader,
      {.kind = FindingKind::misaligned,
       .message = fmt::format("{} has a pointer that is {} past a multiple of {}", call_of(tile),
                              count_of(tile.address % asked, "byte"), asked),
       .hint = fmt::format("{}Start each tile at a multiple of {} elements.",
                           works ? "Today's GPUs accept this, but CUDA does not promise it. " : "",
                           8 * asked / tile.bits),
       .severity = works ? Severity::warning : Severity::error});
}

// Programs load rows that overlap on purpose, to repeat one or to slide a window.
void check_tile_overlap(const MatrixUse& use) {
  const MatrixTile& tile = *use.tile;
  if (!tile.has_overlapping_rows() || (tile.stride == 0 && !tile.is_stored)) return;
  use.warp.report(
      use.instruction, first_lane(use.lanes),
      {.kind = FindingKind::out_of_bounds,
       .message = fmt::format("{} has the leading dimension {}, so the tile's rows of {} elements overlap",
                              call_of(tile), tile.stride, tile.row_length),
       .hint =
           "The leading dimension is the number of elements from one row of the whole matrix to the next, "
           "or from one column to the next if it is column-major.",
       .severity = tile.is_stored ? Severity::error : Severity::warning});
}

void check_matrix_use(const MatrixUse& use) {
  Warp& warp = use.warp;
  if (use.lanes != all_lanes) report_partial_warp(warp, use.instruction, use.lanes);
  if (use.multiply_adds != 0) {
    warp.count(use.instruction, Counter::tensor_instructions, 1);
    warp.count(use.instruction, Counter::tensor_multiply_adds, use.multiply_adds);
  }
  if (use.tile == nullptr) return;
  warp.state.get<LatestTile>() = {&use.instruction, *use.tile};
  if (use.dissenting != 0) report_dissent(use);
  if (!use.instruction.relaxed) check_tile_alignment(use);
  check_tile_overlap(use);
}

Finding describe_tile_overrun(const BadAccess& event, const MatrixTile& tile) {
  const Access& access = event.access;
  const Region& region = *access.region;
  Finding finding = access.warp.finding(FindingKind::out_of_bounds, access.instruction, event.lane, "", "");
  const unsigned bytes = region.element_bytes != 0 ? region.element_bytes : std::max(tile.bits / 8, 1U);
  const auto first = static_cast<std::int64_t>(tile.address - region.base);
  const std::int64_t last = first + (tile.rows - 1) * tile.stride_bytes() + tile.row_bytes() - bytes;
  name_element(finding, region, static_cast<std::int64_t>(event.address - region.base), bytes);
  finding.message =
      fmt::format("{} with the leading dimension {} {} from {} to {}, but it has {} ({})", call_of(tile),
                  tile.stride, tile.is_stored ? "writes" : "reads", element_text(region.name, first, bytes),
                  element_text(region.name, last, bytes), count_of(region.size / bytes, "element"),
                  count_of(region.size, "byte"));
  finding.hint =
      "The whole tile must lie inside the array. Check the leading dimension, which counts the elements from "
      "one row to the next, and the tile's position. At a ragged edge, go through a padded tile in shared "
      "memory.";
  access.warp.device.locations.relate(finding, region.allocated_at, "allocated here");
  return finding;
}

// Speaks of the tile, where bounds.cpp would speak of one lane's part of it.
void report_tile_overrun(const BadAccess& event) {
  const Access& access = event.access;
  const Instruction& instruction = access.instruction;
  const auto* latest = access.warp.state.find<LatestTile>();
  const bool is_of_tile = latest != nullptr && latest->start != nullptr &&
                          latest->start->out[0] == instruction.guard &&
                          latest->start->location == instruction.location;
  const bool has_array = access.region != nullptr && access.region->kind != RegionKind::local;
  if (!is_of_tile || !has_array || event.fault != AddressFault::out_of_bounds) return;
  access.warp.log().report(
      {FindingKind::out_of_bounds, instruction.location, unknown_location, access.writes()},
      [&] { return describe_tile_overrun(event, latest->tile); });
}

}  // namespace

void subscribe_matrices(Observers& observers) {
  observers.subscribe(check_matrix_use);
  observers.subscribe_first(report_missing_matrix_lanes);
  observers.subscribe_first(report_tile_overrun);
}

}  // namespace warpgrade::sim
