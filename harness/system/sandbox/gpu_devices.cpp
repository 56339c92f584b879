#include "system/sandbox/gpu_devices.hpp"

namespace warpgrade {

std::vector<fs::path> gpu_device_nodes(const fs::path& root) {
  std::vector<fs::path> nodes;
  std::error_code absent;
  for (const char* folder : {"dev", "dev/nvidia-caps"}) {
    for (const auto& entry : fs::directory_iterator(root / folder, absent)) {
      const std::string name = entry.path().filename();
      if ((name.starts_with("nvidia") || name == "dxg") && !entry.is_directory()) nodes.push_back(entry);
    }
  }
  return nodes;
}

bool gpu_nodes_await_first_use(const fs::path& root) {
  std::error_code unreadable;
  const auto has = [&](const char* path) { return fs::exists(root / path, unreadable); };
  const bool has_driver = has("proc/driver/nvidia") || has("dev/nvidiactl") || has("usr/bin/nvidia-modprobe");
  return has_driver && !has("dev/dxg") && !(has("dev/nvidiactl") && has("dev/nvidia-uvm"));
}

}  // namespace warpgrade
