#include "workflows/jobs.hpp"

#include <atomic>

#include "evidence/revision.hpp"
#include "tests/support/testing.hpp"

namespace warpgrade::testing {
namespace {

TEST_CASE("batch: what a wall clock has stopped is tried once more and alone") {
  const std::vector<GradingJob> jobs = {{"starved"}, {"endless"}, {"quick"}};
  const Provenance todays_judge{.grader = WARPGRADE_VERSION, .judge_revision = current_judge_revision};
  std::mutex mutex;
  std::atomic<int> running = 0;
  std::map<std::string, int> tries;
  std::map<std::string, Evidence> stored;
  const Assess assess = [&](const Sources& sources, const std::optional<Evidence>& earlier, unsigned) {
    const int at_once = ++running;
    const std::scoped_lock lock(mutex);
    const std::string name = sources.begin()->first;
    Evidence evidence =
        earlier.value_or(Evidence{.provenance = todays_judge, .simulated = {{"small", {Outcome::right}}}});
    if (!evidence.simulated.contains("large")) {
      if (++tries[name] == 2) CHECK((at_once == 1 && earlier && stored.contains("quick")));
      CaseRun& run = evidence.simulated["large"];
      if (name == "endless" || (name == "starved" && tries[name] == 1))
        run.findings = {{.kind = FindingKind::timeout, .by_wall_clock = true}};
    }
    --running;
    return evidence;
  };
  const JobPorts ports{[&](const GradingJob& job) {
                         const std::scoped_lock lock(mutex);
                         JobInput input{{{job.source_hash, ""}}};
                         if (stored.contains(job.source_hash)) input.earlier = stored.at(job.source_hash);
                         return input;
                       },
                       [&](const GradingJob& job, const Evidence& evidence) {
                         const std::scoped_lock lock(mutex);
                         stored[job.source_hash] = evidence;
                       }};
  for (int round = 0; round < 2; ++round) {
    run_jobs(assess, jobs, ports, 3);
    CHECK(tries == std::map<std::string, int>{{"starved", 2}, {"endless", 2}, {"quick", 1}});
    CHECK(stored.at("starved").simulated.at("large").findings.empty());
    CHECK(stored.at("endless").simulated.at("large").findings.size() == 1);
  }
}

}  // namespace
}  // namespace warpgrade::testing
