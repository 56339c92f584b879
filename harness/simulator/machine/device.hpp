// The simulated device: all that lasts from one kernel to the next.
#pragma once

#include <algorithm>
#include <functional>

#include "protocol/job.hpp"
#include "simulator/decoder/program.hpp"
#include "simulator/machine/finding_log.hpp"
#include "simulator/machine/model.hpp"
#include "simulator/machine/observer_state.hpp"
#include "simulator/machine/undefined.hpp"
#include "simulator/memory/texture.hpp"

namespace warpgrade::sim {

// What ends a kernel on a real GPU and leaves the context unusable.
enum class DeviceFault : std::uint8_t {
  none,
  illegal_address,
  misaligned_address,
  trap,
  assertion,
  invalid_address_space
};

// The bytes of a region that an operation has read and written, as ranges that may hold untouched ones too.
struct Footprint {
  struct Range {
    std::size_t begin = ~std::size_t{0};
    std::size_t end = 0;

    void add(std::size_t offset, std::size_t bytes) {
      begin = std::min(begin, offset);
      end = std::max(end, offset + bytes);
    }
    bool empty() const { return begin >= end; }
  };

  Range read;
  Range written;
};

using Footprints = std::map<Region*, Footprint>;

struct Device {
  Device(const SimulatorJob& given, int mapped_file)
      : job(given),
        locations(given.source_root, given.sources, given.course_files),
        memory(mapped_file, std::size_t{given.limits.device_memory_mb} << 20),
        program(memory, locations),
        instructions_left(given.limits.instructions) {}

  const SimulatorJob& job;
  Locations locations;
  FindingLog log;
  Memory memory;
  Program program;
  History history;
  Origins origins;
  std::map<Word, Texture> textures;
  Observers observers;
  ObserverState state;

  std::uint64_t instructions_left;
  std::size_t heap_limit = model::default_heap_bytes;
  std::size_t heap_used = 0;
  std::size_t stack_limit = model::default_stack_limit;  // for each thread, as on a GPU
  // These reach the host at its next wait.
  std::string printed;
  std::string printed_errors;
  std::size_t printed_bytes = 0;  // in the whole run
  DeviceFault fault = DeviceFault::none;

  // Brings a registered region's bytes from the program, before a kernel first touches them.
  std::function<void(Region&)> fetch_registered;
};

}  // namespace warpgrade::sim
