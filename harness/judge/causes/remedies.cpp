#include "judge/causes/remedies.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <tuple>

#include <fmt/format.h>

namespace warpgrade {
namespace {

// What one fix is about.
enum class Scope : std::uint8_t {
  all_lines,       // every line and array that a finding of the kind names
  each_line,       // one side of a race at a time
  lines_or_pairs,  // and then two of them, for a loop that lacks both of its barriers
  racing_lines,    // those that also have a global race
  off_by_one,      // every line and array, with a shift back towards the inside
  past_the_end,    // every line and array, if a kernel goes beyond the end of one
  no_arrays,       // every line, and the arrays are left as they are
};

struct Remedy {
  FindingKind fault;
  FixKind kind;
  Scope scope;
};

// Where two fixes both make the answers right, the earlier one is reported. Races come first, since a missing
// barrier also shows as a read of unwritten memory, and a missing guard comes before a size that is too
// small.
constexpr auto remedies = std::to_array<Remedy>({
    {FindingKind::shared_race, FixKind::add_barriers, Scope::lines_or_pairs},
    {FindingKind::shared_race, FixKind::make_updates_atomic, Scope::all_lines},
    {FindingKind::shared_race, FixKind::split_updates, Scope::each_line},
    {FindingKind::host_access, FixKind::let_host_use_device_memory, Scope::all_lines},
    {FindingKind::use_after_free, FixKind::free_later, Scope::all_lines},
    {FindingKind::invalid_launch, FixKind::skip_empty_launches, Scope::all_lines},
    {FindingKind::invalid_launch, FixKind::round_grids_up, Scope::all_lines},
    {FindingKind::misaligned, FixKind::split_vectors, Scope::all_lines},
    {FindingKind::out_of_bounds, FixKind::guard_accesses, Scope::all_lines},
    {FindingKind::out_of_bounds, FixKind::silence_idle_threads, Scope::no_arrays},
    // With its arrays named, it drops only the writes that depend on a stray read of them.
    {FindingKind::out_of_bounds, FixKind::silence_idle_threads, Scope::all_lines},
    {FindingKind::out_of_bounds, FixKind::drop_stores_of_zero, Scope::racing_lines},
    {FindingKind::out_of_bounds, FixKind::drop_stores_of_higher_x, Scope::racing_lines},
    {FindingKind::out_of_bounds, FixKind::drop_stores_of_higher_y, Scope::racing_lines},
    {FindingKind::out_of_bounds, FixKind::shift_reads, Scope::off_by_one},
    {FindingKind::out_of_bounds, FixKind::shift_writes, Scope::off_by_one},
    {FindingKind::out_of_bounds, FixKind::shift_accesses, Scope::off_by_one},
    {FindingKind::out_of_bounds, FixKind::lower_clamps, Scope::past_the_end},
    {FindingKind::out_of_bounds, FixKind::enlarge_arrays, Scope::all_lines},
    {FindingKind::out_of_bounds, FixKind::give_sizes_in_bytes, Scope::all_lines},
    {FindingKind::out_of_bounds, FixKind::let_kernels_use_host_memory, Scope::all_lines},
    {FindingKind::api_error, FixKind::infer_copy_directions, Scope::all_lines},
    {FindingKind::api_error, FixKind::find_symbols_by_name, Scope::all_lines},
    {FindingKind::global_race, FixKind::make_updates_atomic, Scope::all_lines},
    {FindingKind::global_race, FixKind::add_barriers, Scope::each_line},
    {FindingKind::global_race, FixKind::split_updates, Scope::each_line},
    {FindingKind::uninitialized_read, FixKind::zero_memory, Scope::all_lines},
    {FindingKind::uninitialized_read, FixKind::keep_threads_for_barriers, Scope::all_lines},
    {FindingKind::uninitialized_read, FixKind::zero_variables, Scope::all_lines},
    {FindingKind::uninitialized_read, FixKind::give_sizes_in_bytes, Scope::no_arrays},
    {FindingKind::warp_sync, FixKind::add_warp_barriers, Scope::all_lines},
});

// More lines than these that race with each other are no single slip, and would take many runs to try.
constexpr std::size_t most_racing_lines = 8;
constexpr std::size_t most_lines_for_pairs = 4;

bool has_line(const std::vector<Place>& places, const Place& wanted) {
  return std::ranges::any_of(places, [&](const Place& place) { return is_same_line(place, wanted); });
}

void add_line(std::vector<Place>& places, const Place& place) {
  if (place.line > 0 && !has_line(places, place)) places.push_back({place.file, place.line, "", place.cell});
}

// The fix for every line and array at which the fault shows. Nothing if it does not.
std::optional<Fix> widest_fix(FindingKind fault, FixKind kind, const std::vector<Finding>& findings) {
  Fix fix{kind, fault};
  bool is_found = false;
  for (const Finding& finding : findings) {
    if (!is_target_of(fix, finding)) continue;
    is_found = true;
    add_line(fix.places, place_of(finding));
    // A race names its other side last, after the calls that led to its own.
    if (group_of(fault) == FindingGroup::ordering && !finding.related.empty())
      add_line(fix.places, finding.related.back());
    if (!finding.buffer.empty() && !fix.is_about(finding.buffer)) fix.buffers.push_back(finding.buffer);
  }
  std::ranges::sort(fix.places, {},
                    [](const Place& place) { return std::tie(place.file, place.cell, place.line); });
  return is_found ? std::optional(fix) : std::nullopt;
}

std::vector<Fix> fixes_in_scope(Scope scope, Fix widest, const std::vector<Finding>& findings) {
  if (scope == Scope::no_arrays) widest.buffers.clear();
  if (scope == Scope::off_by_one || scope == Scope::past_the_end) {
    const auto stray = std::ranges::find_if(findings, [&](const Finding& finding) {
      return is_target_of(widest, finding) && finding.index && !finding.kernel.empty();
    });
    if (stray == findings.end() || (scope == Scope::past_the_end && *stray->index < 0)) return {};
    widest.shift = *stray->index < 0 ? 1 : -1;
  }
  if (scope == Scope::racing_lines) {
    const std::optional<Fix> races = widest_fix(FindingKind::global_race, widest.kind, findings);
    std::erase_if(widest.places,
                  [&](const Place& place) { return !races || !has_line(races->places, place); });
    if (widest.places.empty()) return {};
  }
  if (scope != Scope::each_line && scope != Scope::lines_or_pairs) return {widest};
  const std::vector<Place>& lines = widest.places;
  if (lines.size() > most_racing_lines) return {};
  std::vector<Fix> fixes;
  fixes.reserve(lines.size());
  for (const Place& line : lines) fixes.push_back({widest.kind, widest.fault, {line}});
  if (scope != Scope::lines_or_pairs || lines.size() > most_lines_for_pairs) return fixes;
  for (std::size_t second = 1; second < lines.size(); ++second) {
    for (std::size_t first = 0; first < second; ++first)
      fixes.push_back({widest.kind, widest.fault, {lines[first], lines[second]}});
  }
  return fixes;
}

// "a", "a and b", "a, b and c".
std::string listed(std::vector<std::string> words) {
  if (words.size() < 2) return words.empty() ? "" : words.front();
  const std::string last = std::move(words.back());
  words.pop_back();
  return fmt::format("{} and {}", fmt::join(words, ", "), last);
}

std::string lines_text(const std::vector<Place>& places, const std::string& file) {
  std::vector<std::string> lines;
  for (const Place& place : places) {
    lines.push_back(std::to_string(place.line));
    if (place.cell > 0) lines.back() += fmt::format(" of cell {}", place.cell);
    if (place.file != file) lines.back() += " of " + place.file;
  }
  constexpr std::size_t most_listed = 3;
  if (lines.size() > most_listed) return fmt::format("lines {} to {}", lines.front(), lines.back());
  return lines.empty() ? "that line" : (lines.size() == 1 ? "line " : "lines ") + listed(lines);
}

std::string_view wording_of(const Fix& fix) {
  switch (fix.kind) {
    case FixKind::guard_accesses:
    case FixKind::silence_idle_threads:
    case FixKind::drop_stores_of_zero:
    case FixKind::drop_stores_of_higher_x:
    case FixKind::drop_stores_of_higher_y: return "{lines} kept in bounds";
    case FixKind::shift_reads:
    case FixKind::shift_writes:
    case FixKind::shift_accesses:
      return fix.shift < 0 ? "the index into {arrays} on {lines} one lower"
                           : "the index into {arrays} on {lines} one higher";
    case FixKind::lower_clamps: return "each index clamped to one less than its size";
    case FixKind::split_vectors: return "the vectors on {lines} moved element by element";
    case FixKind::keep_threads_for_barriers: return "no thread leaving before the barriers";
    case FixKind::round_grids_up: return "the grid on {lines} rounded up";
    case FixKind::enlarge_arrays: return "enough room in {arrays}";
    case FixKind::give_sizes_in_bytes: return "sizes given in bytes, not in elements";
    case FixKind::zero_memory: return "{arrays} set to zero first";
    case FixKind::zero_variables: return "zero in place of the missing value";
    case FixKind::add_barriers:
      return fix.places.size() > 1 ? "barriers after {lines}" : "a barrier after {lines}";
    case FixKind::split_updates: return "a barrier before and after the write on {lines}";
    case FixKind::add_warp_barriers: return "__syncwarp() after each step around {lines}";
    case FixKind::make_updates_atomic: return "an atomic update on {lines}";
    case FixKind::let_host_use_device_memory: return "{arrays} in memory that the host can use";
    case FixKind::let_kernels_use_host_memory: return "device memory behind the pointer on {lines}";
    case FixKind::free_later: return "{arrays} freed later";
    case FixKind::skip_empty_launches: return "the empty launch on {lines} skipped";
    case FixKind::infer_copy_directions: return "the right direction on {lines}";
    case FixKind::find_symbols_by_name: break;
  }
  return "the variable in place of its name on {lines}";
}

}  // namespace

std::vector<Fix> propose_fixes(const std::vector<Finding>& findings) {
  std::vector<Fix> fixes;
  for (const Remedy& remedy : remedies) {
    const std::optional<Fix> widest = widest_fix(remedy.fault, remedy.kind, findings);
    if (!widest) continue;
    for (Fix& fix : fixes_in_scope(remedy.scope, *widest, findings)) fixes.push_back(std::move(fix));
  }
  return fixes;
}

bool is_target_of(const Fix& fix, const Finding& finding) {
  // A race in which both sides store the same value is only a warning, and spoils nothing. A failed call is a
  // warning too once the program has read its error, but is left undone all the same.
  return finding.kind == fix.fault &&
         (finding.severity == default_severity(finding.kind) || finding.kind == FindingKind::api_error);
}

bool is_thread_race(FindingKind kind) {
  return kind == FindingKind::shared_race || kind == FindingKind::global_race;
}

std::string_view hint_for_fix(const Fix& fix) {
  switch (fix.kind) {
    case FixKind::add_barriers:
      return "Put __syncthreads() there, where every thread of the block reaches it: outside any if, and "
             "after "
             "any loop that threads leave at different times.";
    case FixKind::split_updates:
      return "Read into a variable, call __syncthreads(), and only then write. Every thread of the block "
             "must "
             "reach the barrier.";
    case FixKind::make_updates_atomic:
      return "Several threads read, change and write one element, so updates get lost. Use an atomic such as "
             "atomicAdd, or give each thread its own element.";
    case FixKind::drop_stores_of_zero:
    case FixKind::drop_stores_of_higher_x:
    case FixKind::drop_stores_of_higher_y:
      return "A thread past the end of a row writes into the next row. Check both the row and the column.";
    case FixKind::shift_reads:
    case FixKind::shift_writes:
    case FixKind::shift_accesses:
      return "The index is off by one. The first of n elements is 0, and the last is n - 1.";
    case FixKind::lower_clamps: return "The last of n elements is n - 1, so clamp with min(i, n - 1).";
    case FixKind::keep_threads_for_barriers:
      return "A thread outside the result must still load its part of the tile. Let it stay, and guard its "
             "loads and its final store instead.";
    case FixKind::give_sizes_in_bytes:
      return "cudaMalloc, cudaMemcpy and cudaMemset take sizes in bytes: count * sizeof(element).";
    default: return "";
  }
}

std::string describe_fix(const Fix& fix, const std::string& file) {
  return fmt::format(fmt::runtime(wording_of(fix)), fmt::arg("lines", lines_text(fix.places, file)),
                     fmt::arg("arrays", listed(fix.buffers)));
}

}  // namespace warpgrade
