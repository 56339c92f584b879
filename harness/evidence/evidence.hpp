// Evidence: all that was observed of one submission. It holds no points; scoring derives those from it.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "evidence/counters.hpp"
#include "evidence/estimate.hpp"
#include "evidence/finding.hpp"
#include "evidence/fix.hpp"

namespace warpgrade {

enum class Outcome : std::uint8_t {
  right,     // it ended normally and every output matched
  wrong,     // it did not, through its own fault
  unjudged,  // the grader could not tell
};

enum class TimingStatus : std::uint8_t {
  steady,
  noisy,        // the machine did not allow a fair measurement, so it awaits another
  implausible,  // a person must look at it
};

// The quickest calls, taken in one run on one GPU.
struct Timing {
  double milliseconds = 0;
  double reference_milliseconds = 0;
  TimingStatus status = TimingStatus::steady;
  std::string doubt;                   // why it is not steady
  double share_of_limit = 0;           // of the card's bandwidth or arithmetic; 0 if unknown
  double sequential_milliseconds = 0;  // of the task's version for one CPU core; 0 if unknown
};

// Both ends are included.
struct IndexRange {
  std::uint64_t first = 0;
  std::uint64_t last = 0;

  bool operator==(const IndexRange&) const = default;
};

// Thumbnails of an output that is an image, each a PNG in base64.
struct ImageComparison {
  unsigned width = 0;
  unsigned height = 0;
  std::string expected;
  std::string actual;
  std::string difference;
};

// Where an output is wrong, in a grid of cells that each stand for one element or for a patch of them.
struct MismatchMap {
  static constexpr char right = '.';
  static constexpr char partly_wrong = 'o';
  static constexpr char wrong = 'x';
  static constexpr char unwritten = 'u';
  static constexpr char outside = ' ';

  std::string buffer;
  std::uint64_t rows = 1;  // of elements; a vector has one
  std::uint64_t columns = 0;
  bool is_matrix = false;  // else the cells are a vector, wrapped into lines
  unsigned width = 0;      // in cells
  std::string cells;
  std::uint64_t wrong_count = 0;         // 0 if unknown
  std::vector<IndexRange> wrong_ranges;  // the first few
  std::uint64_t range_count = 0;
  std::optional<ImageComparison> images;
};

// One case on one back end.
struct CaseRun {
  Outcome outcome = Outcome::unjudged;
  bool completed = false;  // it gave an answer, right or wrong, so its counters describe all of its work
  std::vector<Finding> findings;
  std::string printed;  // the beginning of what the program printed
  Profile profile;      // simulator only
  Counters reference_counters;
  std::optional<Timing> timing;  // GPU only
  std::vector<MismatchMap> mismatches;
  std::string checker_notes;  // what the task's own checker wrote for staff
};

// The fault that was shown to cause wrong answers: with it forgiven, they are right.
struct Cause {
  Fix fix;
  std::map<std::string, CaseRun> runs;  // on the simulator, with the fix
};

// Whether the kernels, and not the host, produced the answer.
enum class AnswerSource : std::uint8_t { unchecked, device, host, doubtful };

struct Provenance {
  std::string task_hash;  // of all that decides the evidence, which leaves out the rubric
  std::string seed;
  std::string toolkit;
  std::string grader;
  std::string gpu;              // empty until a GPU has run something
  unsigned judge_revision = 1;  // see revision.hpp; the first revision stored no number
};

// The cell of a notebook that wrote a source file from `first_line` on.
struct NotebookCell {
  std::string notebook;
  int cell = 0;
  std::string file;
  int first_line = 1;
};

struct Evidence {
  Provenance provenance;
  bool built = false;
  std::vector<Finding> findings;  // those of no single case
  std::map<std::string, CaseRun> simulated;
  std::map<std::string, CaseRun> on_gpu;
  std::vector<CaseEstimate> estimates;  // of timed cases, at most one for each case and card
  AnswerSource answer_source = AnswerSource::unchecked;
  // Counters that did not exist when it was made. Their values are unknown, not zero.
  std::set<Counter> uncounted;
  std::optional<Cause> cause;
  bool cause_sought = false;  // so that a search that has found nothing is not repeated
  std::vector<NotebookCell> notebook_cells;
};

}  // namespace warpgrade
