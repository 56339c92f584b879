// One thread's call of a function that the device itself provides.
#pragma once

#include "simulator/machine/access.hpp"

namespace warpgrade::sim {

class BuiltinCall {
 public:
  BuiltinCall(Warp& on, const Instruction& at, unsigned by)
      : warp(on), in(at), lane(by), site_(on.frame().routine->calls[at.target]) {}

  // Zero if the call has no such argument.
  Word argument(std::size_t index) const;
  void read_argument(std::size_t index, std::span<std::byte> bytes) const;
  void give(Word value) const;

  // Neither is observed. A store returns false if the address is bad.
  std::string string_at(Word address) const;
  bool store(Word address, std::span<const std::byte> bytes) const;

  Warp& warp;
  const Instruction& in;
  unsigned lane;

 private:
  std::size_t offset_of(Slot slot) const;

  const CallSite& site_;
};

// What malloc and free do. The address is 0 if the heap has no room.
Word allocate_on_heap(const BuiltinCall& call, Word bytes);
void free_on_heap(const BuiltinCall& call, Word address);

}  // namespace warpgrade::sim
