// A finding: one thing that is wrong with a submission, where it is, and what to try.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warpgrade {

enum class FindingKind : std::uint8_t {
  compile_error,
  missing_entry,
  forbidden,
  legacy_api,
  wrong_answer,
  not_on_device,
  rule,
  slow,
  out_of_bounds,
  misaligned,
  use_after_free,
  uninitialized_read,
  host_access,
  leak,
  shared_race,
  global_race,
  warp_sync,
  barrier_divergence,
  stream_race,
  unsynchronized,
  invalid_launch,
  api_error,
  crash,
  timeout,
  memory_limit,
  output_limit,
  unsupported,
  grader_fault,
};

enum class FindingGroup : std::uint8_t { build, result, memory, ordering, api, process, grader };

enum class Severity : std::uint8_t { error, warning, note };

std::string_view name_of(FindingKind kind);
std::string_view name_of(Severity severity);
std::optional<FindingKind> kind_named(std::string_view name);
std::optional<Severity> severity_named(std::string_view name);
std::vector<std::string> kind_names();
FindingGroup group_of(FindingKind kind);
Severity default_severity(FindingKind kind);

// A line of a submitted file, and what happens there.
struct Place {
  std::string file;  // empty if unknown
  int line = 0;
  std::string note;

  bool operator==(const Place&) const = default;
};

struct Finding {
  FindingKind kind = FindingKind::grader_fault;
  std::string message;
  std::string hint;
  std::string file;
  int line = 0;
  Severity severity = default_severity(kind);
  std::vector<Place> related;
  std::string case_name;
  // Where on the device it first happened, if it did.
  std::string kernel;
  std::vector<unsigned> block;
  std::vector<unsigned> thread;
  std::string buffer;
  std::optional<std::int64_t> index;
  // How often it happened, over all cases.
  std::uint64_t count = 1;
  // A clock decided it, the wall's or the processor's, so that a busy machine may be the cause.
  bool by_wall_clock = false;
};

// Keeps the first of the findings that say the same about the same lines, and adds up their counts.
std::vector<Finding> fold_repeats(const std::vector<Finding>& findings);

bool has_kind(const std::vector<Finding>& findings, FindingKind kind);
// Whether any finding says that the grader could not judge.
bool has_grader_fault(const std::vector<Finding>& findings);

}  // namespace warpgrade
