#include "workflows/check_cache.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "evidence/json.hpp"
#include "system/errors.hpp"
#include "system/locations.hpp"
#include "system/text/digest.hpp"

namespace warpgrade {
namespace {

bool is_transient(const std::vector<Finding>& findings) {
  return has_kind(findings, FindingKind::grader_fault) ||
         std::ranges::any_of(findings, &Finding::by_wall_clock);
}

bool is_lasting(const Evidence& evidence) {
  const auto run_is_transient = [](const auto& entry) {
    const CaseRun& run = entry.second;
    return is_transient(run.findings) || (run.timing && run.timing->status != TimingStatus::steady);
  };
  return !is_transient(evidence.findings) && std::ranges::none_of(evidence.simulated, run_is_transient) &&
         std::ranges::none_of(evidence.on_gpu, run_is_transient);
}

}  // namespace

CheckCache::CheckCache(const Task& task, const Sources& sources, const Toolkit& toolkit,
                       BackendChoice backend) {
  Digest digest("check evidence 1");
  digest.add("task", evidence_hash(task)).add("grader", installation_identity());
  digest.add("toolkit", toolkit.description()).add("nvcc", toolkit.nvcc.string());
  digest.add("backend", fmt::to_string(static_cast<int>(backend)));
  // They promise the same evidence, and whoever sets one wants to see that.
  for (const char* name : {"WARPGRADE_SIMD", "WARPGRADE_SANDBOX"}) digest.add(name, environment_value(name));
  for (const auto& [name, content] : sources) digest.add("source", name).add("content", content);
  file_ = cache_folder("checks") / (digest.hex() + ".json");
}

std::optional<Evidence> CheckCache::load() const {
  const std::optional<std::string> text = read_file_if_present(file_);
  try {
    return text ? std::optional(decode_evidence(*text)) : std::nullopt;
  } catch (const GraderFault&) {
    return std::nullopt;  // a damaged entry is made again
  }
}

void CheckCache::store(const Evidence& evidence) const {
  std::error_code absent;
  try {
    if (is_lasting(evidence)) return publish_file(file_, encode_evidence(evidence));
  } catch (const GraderFault&) {
    // A full disk must not cost the result that is at hand.
  }
  fs::remove(file_, absent);
}

}  // namespace warpgrade
