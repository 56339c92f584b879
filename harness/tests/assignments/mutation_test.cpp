// Drops one barrier, bound check, wait or reset at a time from each reference and each right submission.
// Every mutant must lose points or get a warning, but for those listed as still right, which must get
// neither.
#include <regex>

#include "tests/support/testing.hpp"

namespace warpgrade::testing {
namespace {

struct Mutation {
  std::regex pattern;
  std::string replacement;
};

const std::vector<Mutation>& mutations() {
  static const std::vector<Mutation> all = {
      {std::regex(R"(__syncthreads\(\)|__syncwarp\(\)|__threadfence\(\)|block\.sync\(\))"), "(void)0"},
      {std::regex(R"((cudaStreamWaitEvent|cudaMemset|cudaMemcpyToSymbol|cudaStreamSynchronize)\([^;]*\);)"),
       "(void)0;"},
      {std::regex(R"(CHK\(cudaDeviceSynchronize\(\)\))"), "(void)0"},
      // A comparison with a size, in an `if` or before a `?`, and not in a loop's head.
      {std::regex(
           R"((if \(|&& |= \()[\w +*]+ (<|>=) (m|n|k|0|len|length|cnt|quanti|fine)\b(?=\)(?! return)| &&))"),
       "$1true"},
  };
  return all;
}

// By file and by the mutated line.
bool is_still_right(const std::string& file, const std::string& line) {
  for (const std::string& row :
       split(read_file(repository("harness/tests/assignments/harmless_mutants.tsv")), '\n')) {
    const Words cells = split(row, '\t');
    if (cells[0] == file && cells[1] == line) return true;
  }
  return false;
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
      const Result result = check_source(task, mutant);
      INFO(file, "\t", line, "\n", fmt::format("{}", fmt::join(kinds_in(result.findings), ", ")));
      CHECK_FALSE(has_kind(result.findings, FindingKind::compile_error));
      CHECK_FALSE(has_kind(result.findings, FindingKind::not_on_device));
      CHECK((result.has_lost_points() || has_kind(result.findings, FindingKind::warp_sync)) !=
            is_still_right(file, line));
    }
  }
}

void check_mutants(const std::string& task) {
  check_mutants_of(task, "reference/" + task + ".cu");
  for (const Example& example : load_task(repository("assignments") / task).examples) {
    if (!example.finding) check_mutants_of(task, example.path.lexically_relative(repository()));
  }
}

TEST_CASE("mutation: matmul") {
  check_mutants("matmul");
}
TEST_CASE("mutation: dot-product") {
  check_mutants("dot-product");
}
TEST_CASE("mutation: reverse") {
  check_mutants("reverse");
}
TEST_CASE("mutation: stream-overlap") {
  check_mutants("stream-overlap");
}
TEST_CASE("mutation: convolution") {
  check_mutants("convolution");
}
TEST_CASE("mutation: histogram") {
  check_mutants("histogram");
}

}  // namespace
}  // namespace warpgrade::testing
