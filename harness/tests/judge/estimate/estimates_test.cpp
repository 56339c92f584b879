#include "output/terminal/estimates.hpp"
#include "evidence/estimate_json.hpp"
#include "judge/estimate/workload_estimate.hpp"
#include "judge/scoring/grade.hpp"
#include "judge/scoring/redaction.hpp"
#include "tests/support/classroom.hpp"

namespace warpgrade::testing {
namespace {

// Neighbouring threads lie far apart, so each uses 4 bytes of a sector.
std::string strided_solution() {
  return edited(Course::solution, "blockIdx.x * blockDim.x + threadIdx.x",
                "threadIdx.x * gridDim.x + blockIdx.x");
}

std::string spec_with_estimate(const std::string& slope = "full: 1.6, zero: 100") {
  return edited(Course::spec, "full: 4, zero: 8", slope + ", estimate: H100");
}

Evidence evidence_with_ratio(double ratio) {
  Evidence evidence{.built = true,
                    .simulated = {{"even", {Outcome::right, true}}, {"ragged", {Outcome::right, true}}}};
  evidence.estimates = {{.case_name = "large", .own = {.gpu = "H100", .ms = 2 * ratio}, .reference_ms = 2}};
  return evidence;
}

TEST_CASE("estimates: copies in different streams overlap and dependent ones do not") {
  const CardDescription card = find_card_description("H100");
  const WorkloadStep upload{WorkloadStepKind::pinned_copy, Engine::upload, 1e8};
  Workload workload{.steps = {upload, {WorkloadStepKind::pinned_copy, Engine::download, 1e8}}};
  const Estimate apart = estimate_workload(workload, card);
  CHECK(apart.ms > 0.49 * apart.copy_ms);
  CHECK(apart.ms < 0.9 * apart.copy_ms);
  workload.steps[1].after = {0};
  CHECK(estimate_workload(decode_workload(encode_workload(workload)), card).ms ==
        doctest::Approx(apart.copy_ms));
  workload.steps[1].after = {1};
  CHECK_SAYS(error_of([&] { decode_workload(encode_workload(workload)); }), "damaged");
}

TEST_CASE("estimates: they have two digits and say what a change would give") {
  for (const auto& [ms, text] :
       {std::pair(0.03449, "0.034 ms"), {17.4, "17 ms"}, {123.0, "120 ms"}, {2449.0, "2.4 s"}})
    CHECK(estimated_time_text(ms) == text);
  const SpeedAdvice advice{"coalesce",  "mm.cu", 14, "uses 4 of every 32 bytes that it loads",
                           "coalesced", 9.6};
  const CaseEstimate estimate{
      "large", {"T4", false, 12, 0, {{.name = "mm", .ms = 12, .advice = {advice}}}}, 2};
  const std::string text = render_case_estimate(estimate, {}, {});
  CHECK_SAYS(text,
             "estimate for case large on the T4 (not validated): about 12 ms, 6.0x the reference's 2.0 ms");
  CHECK_SAYS(text, "mm.cu:14 uses 4 of every 32 bytes that it loads; coalesced, about 1.2x the reference.");
  CHECK(Json(Json(estimate).get<CaseEstimate>()) == Json(estimate));
  CHECK(Json(CaseEstimate{.obstacle = "none"})["ms"].is_null());
}

TEST_CASE("estimates: only a criterion that opts in is scored from one") {
  const Course course;
  Evidence evidence = evidence_with_ratio(6);
  CHECK(criterion(grade(course.task(), evidence), "speed").status == Verdict::pending);

  course.set_spec(spec_with_estimate("full: 4, zero: 8"));
  const Task task = course.task();
  const auto speed = [&] { return criterion(decode_result(encode_result(grade(task, evidence))), "speed"); };
  CHECK(speed().points == 5);
  CHECK(speed().time_kind == TimeKind::estimated);
  CHECK_SAYS(speed().reason, "estimated");
  evidence = decode_evidence(encode_evidence(evidence));
  CHECK(speed().points == 5);

  SUBCASE("a measured time wins") {
    CHECK(cases_awaited(task, evidence) == std::vector{find_case(task, "large")});
    evidence.on_gpu["large"] = {.outcome = Outcome::right, .completed = true, .timing = Timing{1, 1}};
    CHECK(speed().points == 10);
    CHECK(speed().time_kind == TimeKind::measured);
  }
  SUBCASE("a wrong answer earns nothing") {
    evidence.simulated["ragged"].outcome = Outcome::wrong;
    CHECK(speed().status == Verdict::failed);
  }
  SUBCASE("a doubt or an obstacle is never the student's zero") {
    evidence = evidence_with_ratio(50);
    for (const EstimateDoubt doubt : {EstimateDoubt::uneven_blocks, EstimateDoubt::extrapolated}) {
      evidence.estimates[0].own.doubts = {doubt};
      CHECK(speed().status == Verdict::review);
    }
    evidence.estimates[0].obstacle = "it is too long";
    CHECK(speed().status == Verdict::review);
    evidence.estimates[0].is_own_fault = true;
    CHECK(speed().status == Verdict::failed);
  }
  SUBCASE("a hidden case keeps its details") {
    course.set_spec(edited(spec_with_estimate(), "timed: true", "timed: true, hidden: true"));
    CHECK(without_hidden_details(grade(course.task(), evidence)).estimates.empty());
  }
}

TEST_CASE("estimates: a card that does not exist is refused") {
  const Course course;
  course.write("mine.cu", Course::solution);
  for (const Words& command :
       {Words{"check", "scale", "mine.cu", "--gpu", "H1000"}, {"run", "mine.cu", "--gpu", "H1000"}}) {
    const ProcessResult refused = course.run(command);
    CHECK(refused.code == 2);
    CHECK_SAYS(refused.standard_error, "H1000");
  }
  for (const char* card : {"H1000", "true", "../H100"}) {
    course.set_spec(edited(spec_with_estimate(), "H100", card));
    CHECK(course.run({"check", "scale", "mine.cu"}).code == 2);
  }
}

SLOW_TEST_CASE("estimates: check explains one and a kit gives the same without the reference") {
  const Course course;
  course.write("mine.cu", strided_solution());
  course.write("secret-seed", "0123secret4567\n");
  const Words command = {"check", "scale", "mine.cu", "--estimate", "--backend", "sim"};
  const auto with = [](Words words, const char* flag) { return words.push_back(flag), words; };
  const Json result = Json::parse(course.run(with(command, "--json")).standard_output);
  CHECK(result["pending"] == 10);
  REQUIRE(result["estimates"].size() == 1);
  const Json& estimate = result["estimates"][0];
  CHECK(estimate["case"] == "large");
  CHECK(estimate["gpu"] == "H100");
  CHECK(estimate["ratio"] ==
        doctest::Approx(estimate["ms"].get<double>() / estimate["reference_ms"].get<double>()));
  CHECK(estimate["ratio"] > 1.5);
  CHECK(estimate["doubts"].empty());
  CHECK(estimate["kernels"][0]["lines"][0]["line"] == 3);
  const std::string page = course.run(with(command, "--html")).standard_output;
  for (const char* part : {"Estimated speed", "<polyline points=", "<circle cx=", " ms</b></div>"})
    CHECK_SAYS(page, part);
  CHECK_FALSE(
      contains(course.run({"check", "scale", "mine.cu", "--backend", "sim"}).standard_output, "estimate"));

  REQUIRE(course.run({"kit", "scale"}).code == 0);
  course.write("kits/scale/mine.cu", strided_solution());
  const ProcessResult in_kit =
      run_warpgrade({"check", "mine.cu", "--estimate", "--json"}, course.path() / "kits/scale");
  CHECK(Json::parse(in_kit.standard_output)["estimates"] == result["estimates"]);
}

SLOW_TEST_CASE("estimates: a course without a GPU gets final marks that say what they rest on") {
  const Classroom course;
  course.set_spec(spec_with_estimate());
  course.write("class/ada.cu", Course::solution);
  course.write("class/bob.cu", strided_solution());
  // The large case is left almost undone.
  course.write("class/eve.cu", edited(Course::solution, "(n + 63) / 64", "n > 9999 ? 1 : (n + 63) / 64"));
  // One thread does it all, which no sample can shorten.
  course.write("class/sam.cu",
               "__global__ void all(const float* in, float* out, float f, int n) {\n"
               "  for (int i = 0; i < n; ++i) out[i] = in[i] * f;\n}\n"
               "void scale(const float* in, float* out, float f, int n) { all<<<1, 1>>>(in, out, f, n); }\n");
  course.run({"grade", "scale", "class", "--backend", "sim"});
  const std::string marks = course.marks();
  for (const std::string part : {"ada 100 graded", "bob 99", "eve 90 review", "sam 90 graded"})
    CHECK_SAYS(marks, part);
  CHECK_SAYS(course.output({"show", "scale", "ada"}), "an estimated 1 times");
  CHECK_SAYS(course.output({"export", "scale", "--format", "json"}), "\"time\": \"estimated\"");

  course.set_spec(spec_with_estimate("full: 1.3, zero: 1.8"));
  const std::string verified = course.run({"verify", "scale", "--backend", "sim"}).standard_output;
  CHECK_SAYS(verified, "'full' is 1.3, within the estimate's error");
  CHECK_SAYS(verified, "widen the slope");
}

}  // namespace
}  // namespace warpgrade::testing
