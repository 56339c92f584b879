// Each reference against the same computation, done independently on the CPU in double precision.
#include <cstring>
#include <numeric>
#include <sstream>

#include "judge/answers/answer_check.hpp"
#include "judge/cases/layout.hpp"
#include "task/program_shape.hpp"
#include "tests/support/testing.hpp"

namespace warpgrade::testing {
namespace {

using Values = std::vector<double>;
using Inputs = std::map<std::string, Values>;
using Oracle = std::function<Values(const Inputs&, const Variables&)>;

Inputs inputs_of(const CaseLayout& layout, const std::vector<std::byte>& data) {
  Inputs inputs;
  for (const Argument& argument : layout.call.arguments) {
    if (!argument.filled) continue;
    with_type(argument.type, [&]<typename T>(T) {
      const auto* first = reinterpret_cast<const T*>(&data[argument.offset]);
      const std::size_t count = argument.bytes / sizeof(T);
      inputs[argument.name].assign(first, first + count);
    });
  }
  return inputs;
}

// Each bundled task has one output or a return value, so the answer starts with the oracle's values.
std::string oracle_answer(const Task& task, const Case& test_case, const Oracle& oracle) {
  const CaseLayout layout = lay_out(task, test_case);
  std::vector<std::byte> data(layout.call.data_bytes);
  write_inputs(task, test_case, layout, data);
  const Scalar type = layout.outputs.front().type.fields.front().scalar;
  std::string answer;
  for (const double value : oracle(inputs_of(layout, data), test_case.sizes)) {
    const std::uint64_t bits = scalar_bits(type, value);
    answer.append(reinterpret_cast<const char*>(&bits), size_of(type));
  }
  answer.resize(layout.answer_bytes());
  return answer;
}

void check_reference(const std::string& name,
                     const std::function<std::string(const Task&, const Case&)>& expected_for) {
  const Task task = load_task(repository("assignments") / name);
  const Build build =
      build_submission(machine().toolkit, machine().confinement, {task.reference, {}, entry_to_build(task)});
  for (const Case& test_case : task.cases) {
    if (test_case.timed || test_case.fallback) continue;
    const Simulation simulation =
        simulate_case(machine().confinement, task, test_case, {build, task.reference});
    const Comparison comparison =
        compare_answers(task, test_case, expected_for(task, test_case), simulation.execution.answer.value());
    CHECK_MESSAGE(comparison.differing == 0, test_case.name, describe(comparison.findings));
  }
}

void check_entry(const std::string& name, const Oracle& oracle) {
  check_reference(
      name, [&](const Task& task, const Case& test_case) { return oracle_answer(task, test_case, oracle); });
}

SLOW_TEST_CASE("reference: matmul") {
  check_entry("matmul", [](const Inputs& in, const Variables& sizes) {
    const auto n = static_cast<std::size_t>(sizes.at("n"));
    const auto k = static_cast<std::size_t>(sizes.at("k"));
    const Values& a = in.at("a");
    const Values& b = in.at("b");
    Values c(a.size() / k * n);
    for (std::size_t at = 0; at < c.size(); ++at) {
      for (std::size_t i = 0; i < k; ++i) c[at] += a[at / n * k + i] * b[i * n + at % n];
    }
    return c;
  });
}

SLOW_TEST_CASE("reference: the tuned matmul is right and clean and has no bank conflict") {
  // None of the task's own cases has aligned rows that end inside a tile.
  const TempFolder folder;
  std::string spec =
      replace_all(read_file(repository("assignments/matmul/task.yaml")), "../../", repository().string());
  spec = edited(spec, "cases:\n", "cases:\n  aligned_edges: {m: 131, n: 132, k: 28}\n");
  spec = edited(spec, "shared_bank_conflicts <= m * n * k / 16", "shared_bank_conflicts == 0");
  write_file(folder.path() / "task.yaml", spec.substr(0, spec.find("\nexamples:")));
  const Result result = check_source(folder.path(), read_file(repository("reference/matmul-tuned.cu")));
  CHECK_MESSAGE(result.findings.empty(), describe(result.findings));
  CHECK(result.score + result.pending == result.max);
}

SLOW_TEST_CASE("reference: dot-product") {
  check_entry("dot-product", [](const Inputs& in, const Variables&) {
    return Values{std::inner_product(in.at("a").begin(), in.at("a").end(), in.at("b").begin(), 0.0)};
  });
}

SLOW_TEST_CASE("reference: reverse") {
  check_entry("reverse", [](const Inputs& in, const Variables&) {
    return Values(in.at("data").rbegin(), in.at("data").rend());
  });
}

SLOW_TEST_CASE("reference: stream-overlap") {
  check_entry("stream-overlap", [](const Inputs& in, const Variables&) {
    Values out = in.at("h_in");
    for (double& value : out) value = value * value + 1;
    return out;
  });
}

SLOW_TEST_CASE("reference: convolution") {
  check_entry("convolution", [](const Inputs& in, const Variables&) {
    const Values& mask = in.at("h_mask");
    Values padded(mask.size() / 2);
    padded.insert(padded.end(), in.at("in").begin(), in.at("in").end());
    padded.resize(padded.size() + mask.size() / 2);
    Values out(in.at("in").size());
    for (std::size_t i = 0; i < out.size(); ++i)
      out[i] = std::inner_product(mask.begin(), mask.end(), &padded[i], 0.0);
    return out;
  });
}

SLOW_TEST_CASE("reference: histogram") {
  check_entry("histogram", [](const Inputs& in, const Variables&) {
    Values bins(256);
    for (const double value : in.at("data")) ++bins[static_cast<std::size_t>(value)];
    return bins;
  });
}

SLOW_TEST_CASE("reference: vector-add") {
  check_reference("vector-add", [](const Task& task, const Case& test_case) {
    std::istringstream input(expand_input(task, test_case).standard_input);
    std::size_t n = 0;
    input >> n;
    Values sums(n);
    for (std::size_t i = 0; i < 2 * n; ++i) {
      float value = 0;
      input >> value;
      sums[i % n] += value;
    }
    return fmt::format("{}", fmt::join(sums, " "));
  });
}

SLOW_TEST_CASE("reference: the program that times them on a GPU is right on the simulator") {
  const ProcessResult process = run_warpgrade(
      {"run", "harness/tools/bench/programs/references.cu", "-I", ".", "--", "3000", "40", "1"});
  CHECK_MESSAGE(process.succeeded(), process.standard_error);
  CHECK(process.standard_error.empty());
  for (const char* name :
       {"copy", "dot-product", "reverse", "stream-overlap", "serial", "both-ways", "matmul", "matmul-tuned"})
    CHECK_SAYS("\n" + process.standard_output, fmt::format("\n{} ", name));
}

}  // namespace
}  // namespace warpgrade::testing
