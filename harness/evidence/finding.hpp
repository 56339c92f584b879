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
  replaced_file,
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
  partly_checked,
  unsupported,
  grader_fault,
};

enum class FindingGroup : std::uint8_t { build, result, memory, ordering, api, process, grader };

enum class Severity : std::uint8_t { error, warning, note };

// A shape that the wrong elements of an output have, which points to a kind of mistake.
enum class AnswerPattern : std::uint8_t {
  none,
  never_written,
  first_block_only,
  ragged_edge,
  shifted,
  transposed,
  scaled,
};

std::string_view name_of(FindingKind kind);
std::string_view name_of(AnswerPattern pattern);
// `none` for an unknown name.
AnswerPattern pattern_named(std::string_view name);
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
  int cell = 0;  // of a notebook, from 1, and `line` is then within it; 0 in any other file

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
  int cell = 0;  // as in Place
  AnswerPattern pattern = AnswerPattern::none;

  // The rest is set only in a result, where the findings of all cases have been folded together.
  // The cases that are wrong with this fault and right once it is forgiven.
  std::vector<std::string> explains;
  // "With a barrier after line 18, all 6 cases are right." Empty unless it explains some.
  std::string explanation;
  // Findings that follow from this one, and so are not listed by themselves. They have no hints or effects.
  std::vector<Finding> effects;
  // For a wrong answer: the cases beside `case_name` in which the same output is wrong.
  std::vector<std::string> other_cases;
};

// The finding's own line, with its message as the note.
Place place_of(const Finding& finding);
// Whether the two are the same line, whatever their notes say.
bool is_same_line(const Place& first, const Place& second);
// Whether the two say the same about the same lines.
bool is_repeat(const Finding& first, const Finding& second);

// Keeps the first of the findings that say the same about the same lines, and adds up their counts.
std::vector<Finding> fold_repeats(const std::vector<Finding>& findings);

bool has_kind(const std::vector<Finding>& findings, FindingKind kind);
// Whether any finding says that the grader could not judge.
bool has_grader_fault(const std::vector<Finding>& findings);

}  // namespace warpgrade
