// Tasks that use only what the author's guide describes. Their expected results are worked out here again.
#include <cstring>

#include "task/kit.hpp"
#include "tests/support/testing.hpp"

namespace warpgrade::testing {
namespace {

class VerifiedKit {
 public:
  explicit VerifiedKit(const std::string& name) {
    const fs::path task = repository("harness/tests/authoring/tasks") / name;
    const ProcessResult verified = run_warpgrade({"verify", task, "--json", "--backend", "sim"});
    REQUIRE_MESSAGE(verified.code == 0, verified.standard_output, verified.standard_error);
    const Json warnings = Json::parse(verified.standard_output)["tasks"][0]["warnings"];
    REQUIRE_MESSAGE(warnings.size() == 1, warnings.dump());
    CHECK_SAYS(warnings.dump(), "no statement");
    REQUIRE(run_warpgrade({"kit", task, "-o", path()}).code == 0);
    const ProcessResult checked = run_warpgrade({"check", path(), task / "reference.cu"});
    CHECK_MESSAGE(checked.code == 0, checked.standard_output, checked.standard_error);
  }

  const fs::path& path() const { return folder_.path(); }

  template <typename T>
  std::vector<T> expected(const std::string& test_case, std::size_t offset, std::size_t count) const {
    const std::string answer = read_kit(path()).expected.at(test_case).answer.value();
    REQUIRE(answer.size() >= offset + count * sizeof(T));
    std::vector<T> values(count);
    std::memcpy(values.data(), &answer[offset], count * sizeof(T));
    return values;
  }

 private:
  TempFolder folder_;
};

SLOW_TEST_CASE("generality: a transpose of patterned doubles into managed memory") {
  std::vector<double> wanted;
  for (int column = 0; column < 70; ++column) {
    for (int row = 0; row < 35; ++row) wanted.push_back(1000 * row + column + 0.5);
  }
  CHECK(VerifiedKit("transpose").expected<double>("ragged", 0, wanted.size()) == wanted);
}

SLOW_TEST_CASE("generality: a prefix sum with two outputs and a return value") {
  const VerifiedKit kit("prefix-sum");
  std::vector<int> wanted(2000);
  for (int i = 0; i < 1000; ++i) {
    wanted[i] = i * (i + 1) / 2;
    wanted[1000 + i] = i * (i - 1) / 2;
  }
  CHECK(kit.expected<int>("counting", 0, 2000) == wanted);
  CHECK(kit.expected<long long>("counting", 8000, 1).front() == 499500);
}

SLOW_TEST_CASE("generality: an image blur with inputs from files") {
  const VerifiedKit kit("blur");
  CHECK(kit.expected<std::uint8_t>("dot", 0, 12) ==
        std::vector<std::uint8_t>{10, 20, 10, 0, 20, 40, 20, 0, 10, 20, 10, 0});
  CHECK(fs::exists(kit.path() / "data/dot.txt"));
  CHECK_FALSE(fs::exists(kit.path() / "data/corner.txt"));
}

}  // namespace
}  // namespace warpgrade::testing
