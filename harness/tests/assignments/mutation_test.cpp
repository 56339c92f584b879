// Drops one barrier, fence, bound check, wait or reset at a time from each reference and each right
// submission. Every mutant must get the kind of finding that goes with what was dropped, unless
// unusual_mutants.tsv expects another, or none. One whose fault a checker diagnoses must also score and read
// as a single slip.
#include <regex>

#include "tests/assignments/one_slip.hpp"

namespace warpgrade::testing {
namespace {

struct Mutation {
  std::regex pattern;
  std::string replacement;
  std::string expected;  // the kind of finding
};

const std::vector<Mutation>& mutations() {
  static const std::vector<Mutation> all = {
      {std::regex(R"(__syncthreads\(\)|block\.sync\(\))"), "(void)0", "shared-race"},
      {std::regex(R"(__syncwarp\(\))"), "(void)0", "warp-sync"},
      {std::regex(R"(__threadfence\(\))"), "(void)0", "global-race"},
      {std::regex(R"(cudaStreamWaitEvent\([^;]*\);)"), "(void)0;", "stream-race"},
      {std::regex(R"(cudaStreamSynchronize\([^;]*\);)"), "(void)0;", "unsynchronized"},
      {std::regex(R"(CHK\(cudaDeviceSynchronize\(\)\))"), "(void)0", "unsynchronized"},
      {std::regex(R"(cudaMemset\([^;]*\);)"), "(void)0;", "uninitialized-read"},
      // A __device__ or __constant__ variable starts at zero, so no checker has anything to say.
      {std::regex(R"(cudaMemcpyToSymbol\([^;]*\);)"), "(void)0;", "wrong-answer"},
      // A comparison with a size, in an `if` or before a `?`, and not in a loop's head.
      {std::regex(
           R"((if \(|&& |= \()[\w +*]+ (<|>=) (m|n|k|0|len|length|cnt|quanti|fine)\b(?=\)(?! return)| &&))"),
       "$1true", "out-of-bounds"},
  };
  return all;
}

// The kind of finding, or "ok" for a mutant that is still right.
std::string expected_of(const Mutation& mutation, const std::string& file, const std::string& line) {
  for (const std::string& row :
       split(read_file(repository("harness/tests/assignments/unusual_mutants.tsv")), '\n')) {
    const Words cells = split(row, '\t');
    if (cells[0] == file && cells[1] == line) return cells[2];
  }
  return mutation.expected;
}

void check_mutant(const std::string& task, const std::string& mutant, const std::string& expected) {
  const Result result = check_source(task, mutant);
  INFO("scores ", result.score, describe(result.findings));
  if (expected == "ok") {
    CHECK(result.findings.empty());
    CHECK_FALSE(result.has_lost_points());
    return;
  }
  const FindingKind kind = kind_named(expected).value();
  REQUIRE_FALSE(result.findings.empty());
  CHECK(name_of(result.findings.front().kind) == expected);
  CHECK_FALSE(has_kind(result.findings, FindingKind::not_on_device));
  CHECK(has_kind(result.findings, FindingKind::warp_sync) == (kind == FindingKind::warp_sync));
  CHECK(result.has_lost_points() == (default_severity(kind) == Severity::error));
  if (kind != FindingKind::wrong_answer) check_one_slip_score(result);
  check_fits_on_screen(result, {{"answer.cu", mutant}});
}

void check_mutants_of(const std::string& task, const std::string& file) {
  const std::string source = read_file(repository(file));
  const std::size_t end_of_work = source.find("int main");
  for (const Mutation& mutation : mutations()) {
    for (std::sregex_iterator match(source.begin(), source.end(), mutation.pattern), end; match != end;
         ++match) {
      if (static_cast<std::size_t>(match->position()) > end_of_work) break;
      const std::string before = source.substr(0, match->position());
      const std::string mutant = before + match->format(mutation.replacement) + match->suffix().str();
      const int number = 1 + static_cast<int>(std::ranges::count(before, '\n'));
      const std::string line = fmt::format("{}: {}", number, trim(line_of(mutant, number)));
      INFO(file, "\t", line);
      check_mutant(task, mutant, expected_of(mutation, file, line));
    }
  }
}

void check_mutants(const std::string& task) {
  check_mutants_of(task, "reference/" + task + ".cu");
  for (const Example& example : load_task(repository("assignments") / task).examples) {
    if (!example.finding) check_mutants_of(task, example.path.lexically_relative(repository()));
  }
}

SLOW_TEST_CASE("mutation: matmul") {
  check_mutants("matmul");
}
SLOW_TEST_CASE("mutation: dot-product") {
  check_mutants("dot-product");
}
SLOW_TEST_CASE("mutation: reverse") {
  check_mutants("reverse");
}
SLOW_TEST_CASE("mutation: stream-overlap") {
  check_mutants("stream-overlap");
}
SLOW_TEST_CASE("mutation: convolution") {
  check_mutants("convolution");
}
SLOW_TEST_CASE("mutation: histogram") {
  check_mutants("histogram");
}

}  // namespace
}  // namespace warpgrade::testing
