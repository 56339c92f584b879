// What a kit holds in place of the reference: its results on the kit's cases, and what they were made with.
#pragma once

#include "evidence/counters.hpp"
#include "task/task.hpp"

namespace warpgrade {

struct ExpectedResult {
  // A large fallback case has none: only rules use it, and they do not look at the answer.
  std::optional<std::string> answer;
  Counters counters;
};

struct Kit {
  std::string task;  // its name in the course
  std::string grader;
  std::string toolkit;                             // CUDA's version
  std::map<std::string, std::string> files;        // text_digest() of each file outside expected/, by name
  std::map<std::string, ExpectedResult> expected;  // by case
  std::string secret_seed;  // only an autograder's kit, which holds the hidden cases, has it
  // The reference's estimated milliseconds, by timed case and then by card.
  std::map<std::string, std::map<std::string, double>> reference_estimates;

  bool is_unchanged(const std::string& name, std::string_view content) const;
};

inline constexpr std::string_view expected_folder = "expected";
inline constexpr const char* kit_record_name = "expected/kit.json";

// The same whatever line endings and encoding an editor has saved the text with.
std::string text_digest(std::string_view text);

bool is_kit(const fs::path& folder);
// The nearest kit at or above `start`.
std::optional<fs::path> find_kit(const fs::path& start);

// The files that hold the record, by their names in the kit.
Sources encode_kit(const Kit& kit);
// Throws InputError if the record is damaged.
Kit read_kit(const fs::path& folder);
std::string kit_task_name(const fs::path& folder);

}  // namespace warpgrade
