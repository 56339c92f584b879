#include "simulator/runtime/progress.hpp"

#include "protocol/progress.hpp"
#include "simulator/machine/launch.hpp"

namespace warpgrade::sim {
namespace {

struct ProgressFile {
  Mapping mapping;
};

ProgressRecord& progress_of(Launch& launch) {
  return *reinterpret_cast<ProgressRecord*>(launch.device.state.get<ProgressFile>().mapping.data());
}

void publish_start(const LaunchStart& event) {
  ProgressRecord& record = progress_of(event.launch);
  record.blocks_done = 0;
  ++record.launches;
}

void publish_resume(const LaunchResume& event) {
  ProgressRecord& record = progress_of(event.launch);
  const std::string_view name = event.launch.operation.name;
  for (std::size_t index = 0; index < record.kernel.size(); ++index)
    record.kernel[index].store(index < name.size() ? name[index] : '\0', std::memory_order_relaxed);
  record.blocks = event.launch.operation.grid.volume();
  record.is_running = true;
}

void publish_commit(const BlockCommit& event) {
  progress_of(event.launch).blocks_done.store(event.blocks_done, std::memory_order_relaxed);
}

void publish_end(const LaunchEnd& event) {
  progress_of(event.launch).is_running = false;
}

}  // namespace

void publish_progress(Device& device) {
  if (device.job.progress_file < 0) return;
  device.state.get<ProgressFile>().mapping = Mapping(device.job.progress_file, sizeof(ProgressRecord));
  device.observers.subscribe(publish_start);
  device.observers.subscribe(publish_resume);
  device.observers.subscribe(publish_commit);
  device.observers.subscribe(publish_end);
}

}  // namespace warpgrade::sim
