// unsynchronized and host-access: what the host's own code does to memory.
// The host's code runs natively, so its accesses are invisible. Pinned and managed pages that work in flight
// uses are therefore protected, from when that work runs until the host has waited for it, and an access
// shows as a page fault. Correct programs share a page between chunks, so a fault is judged by the footprints
// at its byte. If it is harmless, the program runs that one instruction with the page open, and the guard
// stays.
#pragma once

#include "simulator/machine/device.hpp"
#include "simulator/runtime/host.hpp"
#include "simulator/runtime/queue.hpp"

namespace warpgrade::sim {

struct PageUse;

struct HostAccess {
  Word address = 0;
  bool writes = false;
  LocationId location = unknown_location;
};

class HostGuards {
 public:
  HostGuards(Device& device, Host& host, Queue& queue) : device_(device), host_(host), queue_(queue) {}

  // Work has run that the host has not waited for.
  void add(const Work& work, const Footprints& footprints);
  // Brings the program's pages in line with what is in flight now.
  void update();

  // For an address in or near a region. Stops the run if the program cannot go on.
  FaultVerdict judge(Region& region, const HostAccess& access);
  // Reports work that is still writing a result when the entry returns.
  void require_arrived(const Region& region);

 private:
  struct InFlight {
    const Operation* operation;
    VectorClock clock;
    Footprint footprint;
  };
  struct Guarded {
    std::vector<InFlight> work;
    std::vector<std::uint8_t> protection;  // of each page, in the program
    std::map<std::size_t, unsigned> harmless_faults;
    bool changed = false;
  };

  bool is_awaited(const Operation& operation) const;
  void protect(const Region& region, Guarded& guarded);
  [[noreturn]] void stop_at_bad_address(const Region& region, const HostAccess& access);
  void report_conflict(const Region& region, const HostAccess& access, const PageUse& earlier);

  Device& device_;
  Host& host_;
  Queue& queue_;
  std::map<Region*, Guarded> guarded_;
};

}  // namespace warpgrade::sim
