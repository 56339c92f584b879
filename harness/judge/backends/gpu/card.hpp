// The machine's GPUs, if it has any that work.
#pragma once

#include "judge/backends/gpu/timing.hpp"
#include "judge/compile/build.hpp"
#include "system/toolkit.hpp"

namespace warpgrade {

struct Card {
  std::string name;
  unsigned architecture = 0;
  // The same, or 0 if the toolkit is too old for it and the driver must compile the PTX.
  unsigned compiled_architecture = 0;
  std::string bus_address;
  CardLimits limits;
  std::string selector;  // the CUDA_VISIBLE_DEVICES that shows it alone; empty if it is alone anyway
};

struct CardSearch {
  std::optional<Card> card;  // the first
  std::vector<Card> all;
  bool has_driver = false;
  std::string obstacle;  // why there is none
};

// The GPUs that CUDA_VISIBLE_DEVICES leaves, each tried from inside the sandbox.
CardSearch find_cards(const Confinement& confinement, const Toolkit& toolkit);
// The same, without first looking for the driver's devices.
CardSearch probe_cards(const Confinement& confinement, const Toolkit& toolkit);

// The cards that a task's submissions share. They are all of one model, so that times compare: the one that
// the task names if it is there, and else the first that can run the task.
std::vector<Card> cards_for(const Task& task, const std::vector<Card>& cards);

// Whether this is the model that the task's times are for.
bool can_time(const Task& task, const Card& card);

// Whoever uses the card locks this file, whichever user or course they belong to.
fs::path card_lock_path(const Card& card);

// A command that runs the GPU driver in the given mode, on that card.
Command gpu_driver_command(const Toolkit& toolkit, const Card& card,
                           const std::vector<std::string>& arguments, const fs::path& scratch);
// Lets that command read the module, and makes it load the libraries that the module calls.
void provide_module(Command& command, const Build& build);

}  // namespace warpgrade
