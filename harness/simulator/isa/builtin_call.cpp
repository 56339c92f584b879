#include "simulator/isa/builtin_call.hpp"

#include <algorithm>

namespace warpgrade::sim {

std::size_t BuiltinCall::offset_of(Slot slot) const {
  return warp.stack.offset_of(lane, warp.frame().stack_offset + slot.offset);
}

void BuiltinCall::read_argument(std::size_t index, std::span<std::byte> bytes) const {
  if (index >= site_.arguments.size()) return;
  const Slot slot = site_.arguments[index];
  read_region(warp.stack.memory(), offset_of(slot),
              bytes.first(std::min<std::size_t>(bytes.size(), slot.bytes)));
}

Word BuiltinCall::argument(std::size_t index) const {
  Word value = 0;
  read_argument(index, std::as_writable_bytes(std::span(&value, 1)));
  return value;
}

void BuiltinCall::give(Word value) const {
  if (site_.results.empty()) return;
  const Slot slot = site_.results[0];
  write_region(warp.stack.memory(), offset_of(slot),
               std::as_bytes(std::span(&value, 1)).first(std::min<std::size_t>(sizeof value, slot.bytes)));
}

std::string BuiltinCall::string_at(Word address) const {
  constexpr std::size_t longest = 1 << 16;
  std::string text;
  for (std::byte letter{};
       text.size() < longest && peek(warp, lane, address++, {&letter, 1}) && letter != std::byte{};) {
    text += static_cast<char>(letter);
  }
  return text;
}

bool BuiltinCall::store(Word address, std::span<const std::byte> bytes) const {
  std::vector<std::byte> old(bytes.size());
  if (!peek(warp, lane, address, old)) return false;
  Region& region = *region_near(warp, address);
  const bool is_local = region.kind == RegionKind::local;
  write_region(region,
               is_local ? warp.stack.offset_of(lane, address - local_window.base - stack_start)
                        : address - region.base,
               bytes);
  return true;
}

}  // namespace warpgrade::sim
