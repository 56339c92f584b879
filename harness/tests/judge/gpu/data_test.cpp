// The inputs and answers of cases as large as a GPU is given.
#include <cstring>

#include "judge/answers/answer_check.hpp"
#include "judge/cases/inputs.hpp"
#include "tests/support/testing.hpp"

namespace warpgrade::testing {
namespace {

SLOW_TEST_CASE(
    "gpu inputs: each timed call has other values of the same kind and the same on every grading") {
  const Course course;
  for (const char* size : {"5000", "600001", "2600001"}) {
    course.set_spec(edited(Course::spec, "2^24", size));
    const Task task = course.task();
    const auto values_of = [&](unsigned variant) {
      std::vector<float> values(std::stoul(size));
      CaseInputs(task, *find_case(task, "large")).write(std::as_writable_bytes(std::span(values)), variant);
      return values;
    };
    std::vector<float> first = values_of(1);
    std::vector<float> second = values_of(2);
    CHECK((first == values_of(1)));
    CHECK(std::set(first.begin(), first.end()).size() == 18);
    CHECK(std::ranges::count(first, 0.0F) == 0);
    // Not just another order, which would leave a histogram or a sum as it was.
    CHECK(std::ranges::count(first, 9.0F) != std::ranges::count(second, 9.0F));
  }
}

TEST_CASE("gpu inputs: a pattern or a file keeps its values in a timed case of any size") {
  const Course course;
  for (const std::size_t size : {5000, 1200001}) {
    std::vector<float> wanted(size);
    for (std::size_t index = 0; index < size; ++index) wanted[index] = static_cast<float>(index % 7);
    course.write("assignments/scale/in.bin",
                 std::string(reinterpret_cast<const char*>(wanted.data()), size * sizeof(float)));
    for (const char* fill : {"pattern(mod(i, 7))", "file(in.bin)"}) {
      course.set_spec(edited(Course::spec, "2^24", fmt::format("{}, fill: {{in: \"{}\"}}", size, fill)));
      const Task task = course.task();
      std::vector<float> values(size);
      CaseInputs(task, *find_case(task, "large")).write(std::as_writable_bytes(std::span(values)), 3);
      CHECK_MESSAGE((values == wanted), fill, " ", size);
    }
  }
}

SLOW_TEST_CASE("gpu answers: one wrong value anywhere in a long output is found") {
  const Course course;
  constexpr std::size_t size = (3 << 20) + 5;
  course.set_spec(edited(Course::spec, "2^24", fmt::format("{}, tolerance: 0.5", size)));
  const Task task = course.task();
  const Case& large = *find_case(task, "large");
  const std::string expected(lay_out(task, large).answer_bytes(), '\0');
  for (const std::size_t index :
       {std::size_t{0}, (std::size_t{1} << 20) - 1, std::size_t{1} << 20, size - 1}) {
    for (const float value : {0.25F, 0.75F}) {
      std::string actual = expected;
      std::memcpy(&actual[index * sizeof value], &value, sizeof value);
      CHECK(compare_answers(task, large, expected, actual).differing == (value > 0.5F ? 1 : 0));
    }
  }
}

}  // namespace
}  // namespace warpgrade::testing
