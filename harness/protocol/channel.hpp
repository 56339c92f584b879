// The conversation between a program's stand-in runtime and the simulator.
// The program sends a Request with a call's raw arguments. The simulator then gives Orders, to read or write
// what those point to, until the order that finishes the call. It believes nothing that the program says.
#pragma once

#include <array>
#include <cstdint>

namespace warpgrade {

// cublasGemmStridedBatchedEx has 23 arguments.
inline constexpr std::size_t most_call_words = 24;
inline constexpr std::size_t most_entry_arguments = 64;

struct Request {
  // The runtime's function. Empty in the answer to an order, which is followed by the bytes of a read.
  std::array<char, 64> name{};
  std::array<std::uint64_t, most_call_words> words{};
  // The call stack, as addresses in the student's module, the innermost first. Zero ends it.
  std::array<std::uint64_t, 16> frames{};
  std::uint64_t thread = 0;
};

struct Order {
  enum class Kind : std::uint64_t {
    finish,   // the call returns `value`
    read,     // `size` bytes at `address`
    write,    // the `size` bytes that follow, to `address`
    protect,  // mprotect(address, size, value); not answered
    print,    // the `size` bytes that follow, to descriptor `value`; not answered
    call,     // the host function at `address`, with `arguments`
  };

  Kind kind = Kind::finish;
  std::uint64_t address = 0;
  std::uint64_t size = 0;
  std::uint64_t value = 0;
  std::array<std::uint64_t, 3> arguments{};
};

// Requests that are not the runtime's.
// (array for the entry's arguments) -> whether to call the entry
inline constexpr const char* begin_call_request = "warpgradeBeginCall";
// (the bits that the entry or main returned)
inline constexpr const char* end_call_request = "warpgradeEndCall";
// (signal, address, whether it was a write) -> a FaultVerdict
inline constexpr const char* fault_request = "warpgradeFault";

enum class FaultVerdict : std::uint64_t {
  fatal,
  retry,
  // The page is guarded for other bytes: open it for one instruction, then make it so again.
  step_then_close,
  step_then_read_only,
};

}  // namespace warpgrade
