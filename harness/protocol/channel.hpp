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
    inspect,  // what the program knows of `address`; the answer's words are an AddressFacts
  };

  Kind kind = Kind::finish;
  std::uint64_t address = 0;
  std::uint64_t size = 0;
  std::uint64_t value = 0;
  std::array<std::uint64_t, 3> arguments{};
};

// The answer to Order::Kind::inspect. The answer's frames show where the block was allocated.
struct AddressFacts {
  std::uint64_t block = 0;  // the start of the block from malloc or new that holds the address, if known
  std::uint64_t block_bytes = 0;
  std::uint64_t content = 0;  // the 8 bytes at the address; zero if they cannot be read
};

// Requests that are not the runtime's.
// (array for the entry's arguments) -> whether to call the entry
inline constexpr const char* begin_call_request = "warpgradeBeginCall";
// (the bits that the entry or main returned)
inline constexpr const char* end_call_request = "warpgradeEndCall";
// () The program is exiting, and has come to where the real runtime shuts down.
inline constexpr const char* shutdown_request = "warpgradeShutdown";
// (signal, address, whether it was a write, errno, the size of a heap block that was written past its end,
// the address in the module that allocated it, whether there is such a block) -> a FaultVerdict
inline constexpr const char* fault_request = "warpgradeFault";

enum class FaultVerdict : std::uint64_t {
  fatal,
  retry,
  // The page is guarded for other bytes: open it for one instruction, then make it so again.
  step_then_close,
  step_then_read_only,
};

}  // namespace warpgrade
