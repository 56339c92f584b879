// The entry's arguments. The simulator itself fills the inputs and hands back the outputs, so the program can
// forge neither.
#pragma once

#include "simulator/runtime/runtime.hpp"

namespace warpgrade::sim {

class EntryBuffers {
 public:
  EntryBuffers(Runtime& runtime, const EntryCall& call, int data_file);

  // Puts every buffer in its initial state, and returns the arguments. Only the last call's answer is judged,
  // so the calls before it get the alternative inputs, and an answer that is remembered from them is wrong.
  std::vector<Word> prepare(bool is_last_call);
  // Checks what the outputs must be on return, and copies them to the data file.
  void collect(SimulatorReport& report);
  Endpoints endpoints() const;

 private:
  struct Buffer {
    const Argument* argument = nullptr;
    Region* region = nullptr;  // null for pageable memory
    Word address = 0;
    bool was_used = false;
  };

  void prepare(Buffer& buffer, bool is_last_call);
  void note_lost(const Region& region);

  Runtime& runtime_;
  const EntryCall& call_;
  Mapping data_;
  std::vector<Buffer> buffers_;
  std::uint64_t input_bytes_on_host_ = 0;
};

}  // namespace warpgrade::sim
