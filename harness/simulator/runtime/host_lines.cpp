#include "simulator/runtime/host_lines.hpp"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fcntl.h>

namespace warpgrade::sim {
namespace {

Dwarf_Word number_in(Dwarf_Die& entry, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Word value = 0;
  dwarf_formudata(dwarf_attr(&entry, name, &attribute), &value);
  return value;
}

// Appends the places where the code at the address was inlined, the innermost first.
void add_inlined_calls(Dwarf_Die& parent, Dwarf_Addr address, Dwarf_Files* files, unsigned depth,
                       std::vector<Place>& stack) {
  constexpr unsigned deepest = 200;
  Dwarf_Die child;
  for (int status = dwarf_child(&parent, &child); status == 0 && depth < deepest;
       status = dwarf_siblingof(&child, &child)) {
    if (dwarf_haspc(&child, address) != 1) continue;
    add_inlined_calls(child, address, files, depth + 1, stack);
    const char* file = dwarf_filesrc(files, number_in(child, DW_AT_call_file), nullptr, nullptr);
    if (dwarf_tag(&child) == DW_TAG_inlined_subroutine && file != nullptr) {
      stack.push_back({file, static_cast<int>(number_in(child, DW_AT_call_line))});
    }
    return;
  }
}

}  // namespace

HostLines::HostLines(const std::string& module_path, Locations& locations)
    : locations_(locations),
      file_(open(module_path.c_str(), O_RDONLY | O_CLOEXEC)),
      debug_information_(dwarf_begin(file_.get(), DWARF_C_READ), dwarf_end) {}

void HostLines::add_frames(std::uint64_t address, std::vector<Place>& stack) const {
  Dwarf_Die unit;
  if (!debug_information_ || dwarf_addrdie(debug_information_.get(), address, &unit) == nullptr) return;
  Dwarf_Line* row = dwarf_getsrc_die(&unit, address);
  const char* file = row != nullptr ? dwarf_linesrc(row, nullptr, nullptr) : nullptr;
  int line = 0;
  if (file != nullptr && dwarf_lineno(row, &line) == 0) stack.push_back({file, line});
  Dwarf_Files* files = nullptr;
  if (dwarf_getsrcfiles(&unit, &files, nullptr) == 0) add_inlined_calls(unit, address, files, 0, stack);
}

LocationId HostLines::locate(const Request& request) {
  if (const auto known = known_.find(request.frames); known != known_.end()) return known->second;
  std::vector<Place> stack;
  for (const std::uint64_t address : request.frames) {
    if (address != 0) add_frames(address, stack);
  }
  return known_[request.frames] = locations_.intern(stack);
}

}  // namespace warpgrade::sim
