// A warp's access to memory: an event for the observers, once for each instruction and region.
#pragma once

#include "simulator/machine/warp.hpp"

namespace warpgrade::sim {

// How the offsets of all 32 lanes relate, where that lets an observer deal with them at once.
enum class Pattern : std::uint8_t {
  scattered,   // or anything else
  uniform,     // the lanes that take part have one offset
  contiguous,  // all lanes take part, and each follows the one before without a gap
};

// The lanes of one instruction whose addresses lie in one region.
struct Access {
  // The offsets are left to be set.
  Access(Warp& by, const Instruction& running)
      : warp(by), instruction(running), width(running.type_bytes * running.count) {}

  Warp& warp;
  const Instruction& instruction;
  unsigned width = 0;  // the bytes that each lane moves
  Region* region = nullptr;
  Mask lanes = 0;
  // Into the region. A lane that takes no part repeats one that does, so loops need not leave it out.
  Offsets offsets;
  Span span{};  // the lowest and the highest of them
  Pattern pattern = Pattern::scattered;
  Pattern in_eights = Pattern::scattered;  // of the offsets in each quarter, as the rows of a 2D block have

  bool writes() const { return instruction.role != Role::load; }
  // "read", "write" or "atomic update".
  const char* noun() const;
};

// Sorts the lanes of a load, store or atomic by region and tells the observers:
//   for (Accesses accesses(warp, instruction, lanes); accesses.next();) move the data of *accesses
class Accesses {
 public:
  Accesses(Warp& warp, const Instruction& instruction, Mask lanes)
      : access_(warp, instruction), remaining_(lanes) {
    if ((warp.undefined(instruction.in[0]) & lanes) != 0)
      require_defined(warp, instruction, instruction.in[0], lanes, Use::address);
  }

  bool next() { return remaining_ != 0 && take_next(); }
  const Access& operator*() const { return access_; }
  // The lanes whose addresses were bad, which have been reported. Complete once next() has returned false.
  Mask rejected() const { return rejected_; }

 private:
  bool take_next();
  Word address_of(unsigned lane) const;
  bool gather();

  Access access_;

  Mask remaining_;
  Mask rejected_ = 0;
};

// The address that a lane of a load, store or atomic uses, whatever the instruction's space.
Word generic_address(Warp& warp, const Instruction& instruction, unsigned lane);

// The region that a generic address lies in or near, as this warp sees it. Null if there is none.
Region* region_near(Warp& warp, Word address);

// Reads for a built-in function such as printf, unobserved. False if the address is bad.
bool peek(Warp& warp, unsigned lane, Word address, std::span<std::byte> bytes);

}  // namespace warpgrade::sim
