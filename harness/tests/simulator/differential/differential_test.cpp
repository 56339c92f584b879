// The simulator against a real GPU's recorded answers to the same programs. `record` makes them.
#include <cuda_runtime_api.h>

#include <cmath>

#include "tests/support/libraries.hpp"

namespace warpgrade::testing {
namespace {

fs::path differential(const std::string& name) {
  return repository("harness/tests/simulator/differential") / name;
}

// "name: ~ RELATIVE ABSOLUTE VALUE..." agrees within the bounds, and any other line letter for letter.
bool lines_agree(const std::string& simulated, const std::string& recorded) {
  const std::size_t mark = recorded.find(": ~ ");
  if (mark == std::string::npos || simulated.compare(0, mark, recorded, 0, mark) != 0)
    return simulated == recorded;
  const auto numbers_of = [&](const std::string& line) {
    std::vector<double> numbers;
    for (const std::string& word : split(line.substr(mark + 4), ' '))
      numbers.push_back(std::strtod(word.c_str(), nullptr));
    return numbers;
  };
  const std::vector<double> expected = numbers_of(recorded);
  return std::ranges::equal(numbers_of(simulated), expected, [&](double actual, double wanted) {
    if (!std::isfinite(wanted)) return std::isnan(wanted) ? std::isnan(actual) : actual == wanted;
    return std::abs(actual - wanted) <= expected[0] * std::abs(wanted) + expected[1];
  });
}

Json compare_with_gpu(const std::string& program, const std::string& argument = "",
                      const Words& environment = {}, const std::string& architecture = "80") {
  Words words = {"run", differential(program + ".cu"), "--arch", architecture, "--json", "--"};
  if (!argument.empty()) words.push_back(argument);
  Json result = Json::parse(run_warpgrade(words, repository(), environment).standard_output);
  INFO(result["findings"].dump(1).substr(0, 3000));
  const auto simulated = split(result["stdout"].get<std::string>(), '\n');
  const auto recorded = split(
      read_file(differential("answers") / (program + (argument.empty() ? "" : "_" + argument) + ".txt")),
      '\n');
  REQUIRE(simulated.size() == recorded.size());
  for (std::size_t line = 0; line < recorded.size(); ++line) {
    CHECK_MESSAGE(lines_agree(simulated[line], recorded[line]), "line ", line + 1, "\nsim: ", simulated[line],
                  "\nGPU: ", recorded[line]);
  }
  return result;
}

void compare_correct_program(const std::string& program, const std::string& architecture = "80") {
  for (const char* vectors : {"WARPGRADE_SIMD=on", "WARPGRADE_SIMD=off"}) {
    const Json findings = compare_with_gpu(program, "", {vectors}, architecture)["findings"];
    CHECK_MESSAGE(findings.empty(), findings.dump(1));
  }
}

SLOW_TEST_CASE("differential: integer forms") {
  compare_correct_program("integer_forms");
}
SLOW_TEST_CASE("differential: floating-point forms") {
  compare_correct_program("float_forms");
}
SLOW_TEST_CASE("differential: the language") {
  compare_correct_program("language");
}
SLOW_TEST_CASE("differential: textures") {
  compare_correct_program("textures");
}
SLOW_TEST_CASE("differential: tensor cores") {
  compare_correct_program("tensor_cores", "90");
}
SLOW_TEST_CASE("differential: 3D and layered arrays with their textures and surfaces") {
  compare_correct_program("volumes");
  for (const char* part : {"errors", "outside", "misaligned"}) compare_with_gpu("volumes", part);
}
SLOW_TEST_CASE("differential: video instructions") {
  CHECK(compare_with_gpu("video_forms")["findings"].empty());
}
SLOW_TEST_CASE("differential: cuBLAS and cuRAND and cuFFT") {
  NEEDS_LIBRARIES();
  CHECK(compare_with_gpu("math_libraries")["findings"].empty());
  compare_with_gpu("math_libraries", "errors");
}
SLOW_TEST_CASE("differential: asynchronous copies") {
  // The toolkit's headers take other ways for each.
  compare_correct_program("async_copies", "80");
  compare_correct_program("async_copies", "90");
}
SLOW_TEST_CASE("differential: Thrust and CUB") {
  compare_correct_program("libraries");
}

SLOW_TEST_CASE("differential: runtime calls") {
  SKIP_UNLESS(CUDART_VERSION / 1000 == 13, "the recorded error codes are CUDA 13's");
  for (const char* fault : {"", "null", "misaligned", "trap", "assert"}) compare_with_gpu("runtime", fault);
}

SLOW_TEST_CASE("differential: graphs") {
  SKIP_UNLESS(CUDART_VERSION / 1000 == 13, "the program uses CUDA 13's forms of the calls about edges");
  const Json result = compare_with_gpu("graphs");
  for (const Json& finding : result["findings"]) CHECK(finding["kind"] != "stream-race");
}
SLOW_TEST_CASE("differential: launches from kernels") {
  const Json result = compare_with_gpu("child_launches");
  for (const Json& finding : result["findings"]) CHECK(finding["kind"] != "stream-race");
  for (const char* fault : {"shared", "local", "null"}) compare_with_gpu("child_launches", fault);
}
SLOW_TEST_CASE("differential: the calls for peers on one device") {
  SKIP_UNLESS(CUDART_VERSION >= 12080, "the program asks for a stream's device");
  compare_with_gpu("peers");
}

SLOW_TEST_CASE("differential: sectors and bank conflicts equal Nsight Compute's") {
  const Json result =
      Json::parse(run_warpgrade({"run", differential("counters.cu"), "--arch", "80", "--json", "--profile"})
                      .standard_output);
  std::map<std::string, std::string> simulated;
  const auto profile = result["profile"].get<Profile>();
  for (const KernelProfile& kernel : profile.kernels) {
    simulated[kernel.name] = fmt::format(
        "{} {} {} {}", kernel.name, kernel.counters[Counter::global_load_sectors],
        kernel.counters[Counter::global_store_sectors], kernel.counters[Counter::shared_bank_conflicts]);
  }
  const auto recorded = split(read_file(differential("answers/counters.txt")), '\n');
  REQUIRE(recorded.size() == simulated.size());
  for (const std::string& line : recorded) CHECK(simulated[line.substr(0, line.find(' '))] == line);
}

}  // namespace
}  // namespace warpgrade::testing
