// A task as its spec describes it: what the student writes, the cases it runs on, and the rubric.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "evidence/finding.hpp"
#include "protocol/job.hpp"
#include "system/files.hpp"
#include "task/data_type.hpp"
#include "task/fill.hpp"
#include "task/formula.hpp"

namespace warpgrade {

// File contents by relative name.
using Sources = std::map<std::string, std::string>;

// An output is right if |actual - expected| <= absolute + relative * |expected|.
struct Tolerance {
  Formula absolute;
  Formula relative;
  std::vector<Tolerance> by_field;  // replaces the two, unless it is empty

  const Tolerance& of_field(std::size_t field) const { return by_field.empty() ? *this : by_field[field]; }
};

struct Buffer {
  std::string name;
  DataType type;
  Formula size;  // in elements
  MemoryKind memory = MemoryKind::device;
  std::optional<Fill> fill;  // without one it holds garbage
  bool output = false;
  Tolerance tolerance;
  std::optional<Formula> where;  // which elements are compared; without it, all
};

struct Case {
  std::string name;
  Variables sizes;  // the entry's scalar arguments, or a whole program's sizes
  bool hidden = false;
  bool withheld = false;  // only its name is known, as in a students' kit, so it is never run
  bool timed = false;     // runs on a GPU only
  bool fallback = false;  // runs only to give a rule a second chance, and without the race checker
  unsigned calls = 1;     // the last one is judged
  std::map<std::string, Fill> fills;
  std::optional<Formula> tolerance;  // replaces every output's tolerances
};

// Each case earns an equal share.
struct CorrectTest {
  std::vector<std::string> cases;
};

// No error in memory, ordering or API use in any of the cases.
struct CleanTest {
  std::vector<std::string> cases;
};

// Every condition holds on at least one of the cases.
struct RuleTest {
  std::vector<std::string> cases;
  std::vector<Formula> conditions;
  FindingKind kind = FindingKind::rule;
  bool tight = false;  // the reference is meant to lie close to a threshold
};

// All points up to `full` times the reference's time, falling evenly to none at `zero` times.
struct SpeedTest {
  std::string case_name;
  double full = 1;
  double zero = 1;
  std::string
      estimated_on;  // the card whose estimate stands in where no GPU has given a time; empty for none
};

// Marked by a person.
struct ManualTest {};

struct Criterion {
  std::string id;
  std::string title;
  double points = 0;
  bool bonus = false;
  std::vector<std::string> needs;  // cases that must be right, and earlier criteria that must be passed
  std::string hint;
  std::variant<CorrectTest, CleanTest, RuleTest, SpeedTest, ManualTest> test;
};

// What one timed call achieves, to report a rate beside the time.
struct Work {
  Formula amount;
  bool in_bytes = false;  // else in floating-point operations
};

// A submission that `verify` holds to a verdict.
struct Example {
  fs::path path;
  std::optional<FindingKind> finding;  // without one it must lose no points and get no finding
  int line = 0;                        // of the finding; 0 for any
  std::optional<double> lost;          // points
};

struct Kit;
struct Shape;

struct Task {
  std::string name;
  fs::path folder;
  std::string title;
  std::vector<fs::path> reference_paths;
  Sources reference;
  std::vector<fs::path> sequential_paths;
  Sources sequential;              // the same function for one CPU core; empty if the task has none
  std::shared_ptr<const Kit> kit;  // a students' kit has this, and no reference
  std::vector<fs::path> starter_paths;
  std::vector<fs::path> handout_paths;  // other files that go into a kit
  std::vector<Example> examples;
  Sources headers;                     // that every submission may include, by their names with folders
  std::shared_ptr<const Shape> shape;  // what students write; see shape.hpp
  Sources support;                     // the course's own files, by their names with folders
  std::vector<std::string> submit;     // the files that are taken from an upload; empty for all
  std::string checker_name;            // of the task's own program that judges answers; empty if it has none
  std::string checker;                 // its content
  std::vector<Buffer> buffers;
  Tolerance result_tolerance;  // of the return value, or of the numbers that a program prints
  std::vector<Case> cases;
  std::vector<Criterion> rubric;
  bool partial_credit = false;
  double partial_credit_share = 1.0 / 3;
  std::string device_case;  // where `not-on-device` is judged; empty if nowhere
  std::vector<std::string> forbidden;
  std::map<FindingKind, Severity> severities;
  bool accepts_legacy = true;
  unsigned architecture = default_architecture;
  unsigned devices = 1;
  std::string gpu;  // part of the name of the model that times are for; empty if any will do
  std::optional<Work> work;
  std::string seed = "1";
  // The course's, which hidden and timed cases use as well; empty if it has none yet.
  std::string secret_seed;
  RunLimits limits;
};

// Null if there is no such case.
const Case* find_case(const Task& task, std::string_view name);

// Throws InputError unless the size is a whole number that fits in memory.
std::size_t element_count(const Buffer& buffer, const Case& test_case);

// The fill that a buffer has in a case, or null.
const Fill* fill_of(const Buffer& buffer, const Case& test_case);

// The seed of one buffer in one case. Each `variant` gives other values.
std::uint64_t buffer_seed(const Task& task, const Case& test_case, const Buffer& buffer, unsigned variant);

// Changes whenever evidence for the task could: not with titles, points, rules or severities.
// Gradebooks store it, so a new key of the spec may add to it only in tasks that use the key.
std::string evidence_hash(const Task& task);
// The same without `work` and `sequential`, which is what the first revision of the judge stored.
std::string hash_without_timing(const Task& task);

}  // namespace warpgrade
