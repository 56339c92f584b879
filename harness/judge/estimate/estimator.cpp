#include "judge/estimate/estimator.hpp"

#include <cmath>
#include <future>
#include <mutex>

#include "judge/backends/simulator/backend.hpp"
#include "judge/estimate/case_profile.hpp"
#include "judge/estimate/model.hpp"
#include "judge/estimate/workload_estimate.hpp"
#include "system/errors.hpp"
#include "system/locations.hpp"
#include "system/text/digest.hpp"
#include "task/kit.hpp"

namespace warpgrade {
namespace {

// Time is taken to grow with a whole power of the sizes, at least the first.
Estimate estimate_profile(const CaseProfile& profile, const CardDescription& card) {
  Estimate estimate = estimate_workload(profile.workload, card);
  if (profile.halvings == 0) return estimate;
  const double power = std::round(std::log2(estimate.ms / estimate_workload(profile.smaller, card).ms));
  scale_estimate(estimate, std::exp2(std::max(power, 1.0) * profile.halvings));
  add_doubt(estimate.doubts, EstimateDoubt::extrapolated);
  return estimate;
}

// Half the time that the card needs to read the inputs, write the outputs and do the task's `work`.
double least_plausible_ms(const Task& task, const Case& test_case, const CardDescription& card) {
  double bytes = 0;
  for (const Buffer& buffer : task.buffers) {
    if (buffer.output || fill_of(buffer, test_case) != nullptr)
      bytes += static_cast<double>(element_count(buffer, test_case) * buffer.type.bytes);
  }
  const double work = task.work ? task.work->amount.evaluate(test_case.sizes) : 0;
  const bool in_bytes = task.work && task.work->in_bytes;
  const Pipeline fastest = task.architecture >= 80 ? Pipeline::tensor : Pipeline::fp32;
  return estimate_library_call(in_bytes ? 0 : work, fastest, in_bytes ? work : bytes, card).ms / 2;
}

}  // namespace

struct Estimator::ReferenceProfiles {
  std::mutex mutex;
  std::map<std::string, CaseProfile> by_case;
};

Estimator::Estimator(const BackendContext& context, std::function<Build(const Sources&)> build)
    : context_(context), build_(std::move(build)), reference_(std::make_unique<ReferenceProfiles>()) {}

Estimator::~Estimator() = default;

double Estimator::reference_ms(const Case& test_case, const std::string& gpu) {
  const Task& task = context_.task;
  const CardDescription card = find_card_description(gpu);
  if (task.kit) {
    const auto known = task.kit->reference_estimates.find(test_case.name);
    const bool has_card = known != task.kit->reference_estimates.end() && known->second.contains(gpu);
    return has_card ? known->second.at(gpu) : 0;
  }
  const std::scoped_lock lock(reference_->mutex);
  if (!reference_->by_case.contains(test_case.name)) {
    Digest digest("reference workload 1");
    digest.add("task", evidence_hash(task)).add("case", test_case.name);
    digest.add("toolkit", context_.toolkit.description()).add("simulator", installation_identity());
    const fs::path path = cache_folder("answers") / digest.hex();
    CaseProfile profile;
    try {
      profile.workload = decode_workload(read_file_if_present(path).value_or(""));
    } catch (const GraderFault&) {
      // A damaged entry is made again.
    }
    if (profile.workload.steps.empty()) {
      const Build build = build_(task.reference);
      if (!build.succeeded) return 0;
      profile = profile_case(context_.confinement, task, test_case, {build, task.reference});
      if (profile.obstacle.empty() && profile.halvings == 0)
        publish_file(path, encode_workload(profile.workload));
    }
    reference_->by_case[test_case.name] = std::move(profile);
  }
  const CaseProfile& profile = reference_->by_case.at(test_case.name);
  return profile.obstacle.empty() ? estimate_profile(profile, card).ms : 0;
}

CaseEstimate Estimator::estimate(const Case& test_case, const Sources& sources, const std::string& gpu) {
  const Task& task = context_.task;
  const CardDescription card = find_card_description(gpu);
  const std::string known_as = task.kit && !fs::exists(gpu) ? card.name : gpu;
  auto reference = std::async(std::launch::async, [&] { return reference_ms(test_case, known_as); });
  const Build build = build_(sources);
  if (!build.succeeded)
    throw GraderFault("it does not build for an estimate" + list_findings(build.findings));
  const CaseProfile profile = profile_case(context_.confinement, task, test_case, {build, sources});
  CaseEstimate estimate{test_case.name,
                        {card.name, card.is_validated},
                        reference.get(),
                        profile.obstacle,
                        profile.is_own_fault};
  if (!estimate.obstacle.empty()) return estimate;
  estimate.own = estimate_profile(profile, card);
  // A limit that the reference breaks does not describe this task.
  const double least = least_plausible_ms(task, test_case, card);
  if (estimate.own.ms < least && estimate.reference_ms >= least)
    add_doubt(estimate.own.doubts, EstimateDoubt::implausible);
  return estimate;
}

}  // namespace warpgrade
