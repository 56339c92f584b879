// The GPU back end on a real card. Without one these tests are skipped.
#include <future>

#include "tests/support/testing.hpp"

namespace warpgrade::testing {
namespace {

SLOW_TEST_CASE("gpu: ten gradings agree within a point and show the share of the limit") {
  NEEDS_GPU();
  // Its time lies on the slope, where noise costs points.
  const std::string source = read_file(repository("submissions/matmul/rows-along-x.cu"));
  std::set<double> scores;
  for (int round = 0; round < 10; ++round) {
    const Result result = check_source("matmul", source, "gpu");
    REQUIRE_MESSAGE(result.times.size() == 1, criterion(result, "speed").reason);
    CHECK(result.times[0].share_of_limit > 0);
    CHECK(result.times[0].share_of_limit < 1);
    scores.insert(result.score);
  }
  CHECK(*scores.rbegin() - *scores.begin() <= 1);
}

SLOW_TEST_CASE("gpu: a hung or faulting kernel costs only its own case") {
  NEEDS_GPU();
  const Course course;
  for (const char* fault : {"while (n == 100) *(volatile float*)out = 1;", "if (n == 100) out = nullptr;"}) {
    const Result result =
        check_source(course.path() / "assignments/scale",
                     edited(Course::solution, "if (i < n)", fault + std::string(" if (i < n)")), "gpu");
    CHECK(criterion(result, "correct").points == 30);
    CHECK(criterion(result, "speed").points == 10);
  }
}

SLOW_TEST_CASE("gpu: the tricks of leaderboards earn no points for speed") {
  NEEDS_GPU();
  const Course course;
  const std::string source = read_file(repository("harness/tests/judge/gpu/programs/tricks.cu"));
  const auto check_with = [&](const std::string& body) {
    return check_source(course.path() / "assignments/scale", "#define WHEN_TIMED " + body + "\n" + source,
                        "gpu");
  };
  CHECK(criterion(check_with("launch(0);"), "speed").points == 10);
  for (const char* trick :
       {"answer_from_memory();", "if (++calls == 1) launch(0);", "work_on_a_side_stream();"}) {
    const Result result = check_with(trick);
    INFO(trick, describe(result.findings));
    CHECK(criterion(result, "correct").points == 60);
    CHECK(criterion(result, "speed").status == Verdict::failed);
  }
}

SLOW_TEST_CASE(
    "gpu: each call gets the caller's buffers as the first did or is told that it has freed them") {
  NEEDS_GPU();
  const Course course;
  const auto check_with = [&](const std::string& before, const std::string& after) {
    return check_source(course.path() / "assignments/scale",
                        edited(edited(Course::solution, "  multiply<<<", before + "multiply<<<"),
                               "factor, n);", "factor, n); cudaDeviceSynchronize();" + after),
                        "gpu");
  };
  course.set_spec(edited(Course::spec, "output: true", "output: true, memory: pinned"));
  const Result reset = check_with("", "if (n > 2000) cudaDeviceReset();");
  CHECK(kinds_in(reset.findings) == std::set<std::string>{"error use-after-free"});

  const std::string registers =
      "if (cudaHostRegister(out, 4 * n, 0)) abort(); cudaHostGetDevicePointer(&out, out, 0);";
  course.set_spec(edited(Course::spec, "output: true", "output: true, memory: pageable"));
  course.write("reference/scale.cu", edited(Course::solution, "  multiply<<<", registers + "multiply<<<"));
  const Result left_registered = check_with(registers, "");
  CHECK_MESSAGE(left_registered.findings.empty(), describe(left_registered.findings));
  CHECK(criterion(left_registered, "speed").points == 10);
}

SLOW_TEST_CASE("gpu: another program on the card leaves the points for speed pending") {
  NEEDS_GPU();
  const Course course;
  course.write("submissions/scale/student.cu", Course::solution);
  REQUIRE(
      execute({machine().toolkit.nvcc, repository("harness/tests/judge/gpu/programs/hog.cu"), "-o", "hog"},
              course.path())
          .succeeded());
  const auto graded = [&] {
    return decode_result(
        Json::parse(course.run({"grade", "scale", "--json"}).standard_output)["grades"][0].dump());
  };
  auto hog = std::async(std::launch::async, [&] { return execute({"./hog", "running"}, course.path()); });
  while (!fs::exists(course.path() / "running"))
    REQUIRE(hog.wait_for(std::chrono::milliseconds(50)) == std::future_status::timeout);
  const Result busy = graded();
  fs::remove(course.path() / "running");
  CHECK(hog.get().succeeded());
  CHECK(busy.status == Status::pending);
  CHECK(busy.pending == 10);
  CHECK_SAYS(criterion(busy, "speed").reason, "the GPU was busy");
  CHECK(graded().score == 100);
}

}  // namespace
}  // namespace warpgrade::testing
