#include "cli/student/estimate_options.hpp"

#include "judge/estimate/card_description.hpp"

namespace warpgrade::cli {

std::string EstimateOptions::card() const {
  if (gpu.empty()) return is_wanted ? default_card_name : "";
  find_card_description(gpu);
  return gpu;
}

Flag estimate_flag(EstimateOptions& options) {
  return {"--estimate", &options.is_wanted, "Estimate the time on a GPU, and say what limits it"};
}

Flag gpu_flag(EstimateOptions& options) {
  return {"--gpu", &options.gpu, "Estimate for this card (default: H100)", "NAME"};
}

}  // namespace warpgrade::cli
