// Turns a host call stack into source lines, with the module's debug information.
#pragma once

#include <memory>

#include "protocol/channel.hpp"
#include "simulator/machine/locations.hpp"
#include "system/descriptor.hpp"

struct Dwarf;

namespace warpgrade::sim {

class HostLines {
 public:
  HostLines(const std::string& module_path, Locations& locations);

  LocationId locate(const Request& request);

 private:
  void add_frames(std::uint64_t address, std::vector<Place>& stack) const;

  Locations& locations_;
  Descriptor file_;
  std::unique_ptr<Dwarf, int (*)(Dwarf*)> debug_information_;
  std::map<decltype(Request::frames), LocationId> known_;
};

}  // namespace warpgrade::sim
