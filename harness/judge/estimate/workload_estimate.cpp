#include "judge/estimate/workload_estimate.hpp"

#include <algorithm>

#include "judge/estimate/explanation.hpp"
#include "system/text/encoding.hpp"

namespace warpgrade {
namespace {

template <typename Key>
Key heaviest_of(const std::map<Key, double>& weights) {
  return std::ranges::max_element(weights, {}, [](const auto& entry) { return entry.second; })->first;
}

// All launches of one kernel, while they are added up.
class KernelSum {
 public:
  // The profile stands for `launches`, whose grids together are `weight` times its own.
  void add(const ProfiledLaunch& launch, const LaunchEstimate& estimate, std::uint64_t launches,
           double weight) {
    const double ms = weight * estimate.ms;
    sum_.name = printable_line(launch.profile.name);
    sum_.launches += launches;
    sum_.ms += ms;
    sum_.occupancy += ms * estimate.occupancy;
    sum_.blocks += weight * launch.profile.blocks();
    sum_.blocks_simulated += launch.blocks_simulated;
    sum_.flops += weight * estimate.roofline.flops;
    sum_.bytes += weight * estimate.roofline.dram_bytes;
    sum_.peak_flops_per_s = estimate.roofline.peak_flops_per_s;
    sum_.peak_bytes_per_s = estimate.roofline.peak_bytes_per_s;
    limits_[estimate.limit] += ms;
    for (const EstimateDoubt doubt : launch.doubts) add_doubt(sum_.doubts, doubt);
    for (const LineCost& line : estimate.lines)
      lines_[{line.file, line.line}][line.resource] += weight * line.ms;
    for (const WhatIf& what_if : estimate.what_ifs) {
      Saving& saving = savings_[{what_if.change, what_if.file, what_if.line}];
      const double saved = weight * (estimate.ms - what_if.ms);
      saving.ms += saved;
      if (saved > saving.largest) saving = {what_if, saving.ms, saved};
    }
  }

  KernelEstimate finish() const {
    constexpr double least_saving = 0.1;
    KernelEstimate kernel = sum_;
    const Resource limit = heaviest_of(limits_);
    kernel.bound = name_of(bound_of(limit));
    kernel.limit = describe_resource(limit);
    kernel.occupancy = kernel.ms > 0 ? kernel.occupancy / kernel.ms : 0;
    for (const auto& [place, resources] : lines_) {
      LineEstimate line{place.first, place.second, 0, describe_resource(heaviest_of(resources))};
      for (const auto& resource : resources) line.ms += resource.second;
      if (line.ms > 0 && line.line > 0) kernel.lines.push_back(std::move(line));
    }
    for (const auto& entry : savings_) {
      if (entry.second.ms <= least_saving * kernel.ms) continue;
      kernel.advice.emplace_back(describe_change(entry.second.what_if)).saved_ms = entry.second.ms;
    }
    std::ranges::stable_sort(kernel.lines, std::greater(), &LineEstimate::ms);
    std::ranges::stable_sort(kernel.advice, std::greater(), &SpeedAdvice::saved_ms);
    return kernel;
  }

 private:
  struct Saving {
    WhatIf what_if{};  // of the launches that save most
    double ms = 0;
    double largest = 0;
  };

  KernelEstimate sum_;
  std::map<Resource, double> limits_;
  std::map<std::pair<std::string, int>, std::map<Resource, double>> lines_;
  std::map<std::tuple<Change, std::string, int>, Saving> savings_;
};

double weight_of(const WorkloadStep& step, const Workload& workload) {
  return step.amount / workload.launches[step.launch].profile.blocks();
}

// Each engine does one thing at a time, in the order of issue. The host waits for a copy of pageable memory.
double elapsed_ms(const std::vector<WorkloadStep>& steps, const std::vector<double>& durations) {
  std::array<double, 3> engine_free{};
  double host_free = 0;
  std::vector<double> ends;
  for (const WorkloadStep& step : steps) {
    double& engine = engine_free.at(static_cast<std::size_t>(step.engine));
    double start = std::max(engine, host_free);
    for (const std::size_t earlier : step.after) start = std::max(start, ends[earlier]);
    ends.push_back(engine = start + durations[ends.size()]);
    if (step.kind == WorkloadStepKind::pageable_copy) host_free = engine;
  }
  return std::ranges::max(engine_free);
}

// Copies both ways at once do not get twice the rate of one.
double link_ms(const std::vector<WorkloadStep>& steps, const CardDescription& card) {
  double bytes = 0;
  for (const WorkloadStep& step : steps) bytes += step.engine != Engine::compute ? step.amount : 0;
  return card.both_ways_gb_per_s > 0 ? bytes / card.both_ways_gb_per_s / 1e6 : 0;
}

std::vector<KernelEstimate> sum_kernels(const Workload& workload,
                                        const std::vector<LaunchEstimate>& estimates) {
  std::vector<std::pair<std::uint64_t, double>> uses(estimates.size());
  for (const WorkloadStep& step : workload.steps) {
    if (step.kind != WorkloadStepKind::launch) continue;
    ++uses[step.launch].first;
    uses[step.launch].second += weight_of(step, workload);
  }
  std::map<std::pair<std::string, std::string>, std::size_t> positions;
  std::vector<KernelSum> sums;
  for (std::size_t index = 0; index < estimates.size(); ++index) {
    const ProfiledLaunch& launch = workload.launches[index];
    if (uses[index].first == 0) continue;
    const auto [position, is_new] =
        positions.try_emplace({launch.profile.name, launch.profile.symbol}, sums.size());
    if (is_new) sums.emplace_back();
    sums[position->second].add(launch, estimates[index], uses[index].first, uses[index].second);
  }
  std::vector<KernelEstimate> kernels(sums.size());
  std::ranges::transform(sums, kernels.begin(), &KernelSum::finish);
  return kernels;
}

}  // namespace

Estimate estimate_workload(const Workload& workload, const CardDescription& card) {
  std::vector<LaunchEstimate> launches(workload.launches.size());
  std::ranges::transform(workload.launches, launches.begin(), [&](const ProfiledLaunch& launch) {
    const std::optional<TunedWork>& call = launch.library_call;
    return call ? estimate_library_call(call->flops, call->pipeline, call->bytes, card)
                : estimate_launch(launch.profile, card);
  });
  Estimate estimate{.gpu = card.name, .is_validated = card.is_validated, .doubts = workload.doubts};
  std::vector<double> durations;
  for (const WorkloadStep& step : workload.steps) {
    if (step.kind == WorkloadStepKind::launch) {
      durations.push_back(weight_of(step, workload) * launches[step.launch].ms);
      continue;
    }
    durations.push_back(
        step.kind == WorkloadStepKind::memset
            ? estimate_memset_ms(step.amount, card)
            : estimate_copy_ms(step.engine, step.amount, step.kind == WorkloadStepKind::pinned_copy, card));
    estimate.copy_ms += durations.back();
  }
  const double allocation_ms = static_cast<double>(workload.allocations) * card.allocation_us / 1e3;
  estimate.copy_ms += allocation_ms;
  estimate.ms =
      allocation_ms + std::max(elapsed_ms(workload.steps, durations), link_ms(workload.steps, card));
  estimate.kernels = sum_kernels(workload, launches);
  for (const KernelEstimate& kernel : estimate.kernels) {
    for (const EstimateDoubt doubt : kernel.doubts) add_doubt(estimate.doubts, doubt);
  }
  return estimate;
}

void scale_estimate(Estimate& estimate, double factor) {
  estimate.ms *= factor;
  estimate.copy_ms *= factor;
  for (KernelEstimate& kernel : estimate.kernels) {
    for (double* amount : {&kernel.ms, &kernel.flops, &kernel.bytes}) *amount *= factor;
    for (LineEstimate& line : kernel.lines) line.ms *= factor;
    for (SpeedAdvice& advice : kernel.advice) advice.saved_ms *= factor;
  }
}

void add_doubt(std::vector<EstimateDoubt>& doubts, EstimateDoubt doubt) {
  if (std::ranges::count(doubts, doubt) == 0) doubts.push_back(doubt);
}

}  // namespace warpgrade
