#include "drivers/simulator/connection.hpp"

#include <execinfo.h>
#include <link.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstring>
#include <mutex>

#include "drivers/simulator/heap.hpp"
#include "protocol/addresses.hpp"
#include "system/descriptor.hpp"
#include "system/errors.hpp"

namespace warpgrade::cudart {
namespace {

struct Connection {
  int socket = -1;
  std::string_view module_path;
  Window module_code{0, 0};
  Word load_offset = 0;
  // A host function that the simulator has asked for may fault, and so call again.
  std::recursive_mutex mutex;
  std::atomic<Word> threads = 0;
};

// Never destroyed: the student's static destructors still make calls.
Connection& connection() {
  static auto* const instance = new Connection;
  return *instance;
}

[[noreturn]] void leave() {
  _exit(EXIT_FAILURE);
}

void transmit(const void* data, std::size_t size) {
  if (!write_exactly(connection().socket, data, size)) leave();
}

void receive(void* data, std::size_t size) {
  if (!read_exactly(connection().socket, data, size)) leave();
}

char* pointer_to(Word address) {
  return reinterpret_cast<char*>(address);
}

// A bad pointer must fault here, as it would in the real runtime, and not fail a system call halfway through
// a message.
void touch(const Order& order) {
  constexpr Word smallest_page = 4096;
  for (Word address = order.address; address < order.address + order.size;
       address = (address | (smallest_page - 1)) + 1) {
    volatile char* byte = pointer_to(address);
    const char value = *byte;
    if (order.kind == Order::Kind::write) *byte = value;
  }
}

void print(const Order& order) {
  std::array<char, 4096> block;
  for (Word left = order.size; left > 0; left -= std::min<Word>(left, block.size())) {
    const std::size_t count = std::min<Word>(left, block.size());
    receive(block.data(), count);
    std::fwrite(block.data(), 1, count, order.value == STDOUT_FILENO ? stdout : stderr);
  }
}

// The kernel reads the 8 bytes of a signal mask before it finds that there is no such way to apply it.
bool can_read_word(Word address) {
  return address != 0 && syscall(SYS_rt_sigprocmask, -1, address, nullptr, sizeof(Word)) != 0 &&
         errno == EINVAL;
}

void inspect(Word address) {
  Request answer;
  if (const std::optional<HeapBlock> block = heap_block_at(address)) {
    answer.words = {block->start, block->bytes};
    answer.frames = {frame_of(block->caller)};
  }
  if (can_read_word(address)) std::memcpy(&answer.words[2], pointer_to(address), sizeof(Word));
  transmit(&answer, sizeof answer);
}

void obey(const Order& order) {
  const Request answer;
  switch (order.kind) {
    case Order::Kind::read:
      touch(order);
      transmit(&answer, sizeof answer);
      return transmit(pointer_to(order.address), order.size);
    case Order::Kind::write:
      touch(order);
      receive(pointer_to(order.address), order.size);
      return transmit(&answer, sizeof answer);
    case Order::Kind::protect:
      mprotect(pointer_to(order.address), order.size, static_cast<int>(order.value));
      return;
    case Order::Kind::print: return print(order);
    case Order::Kind::call:
      reinterpret_cast<void (*)(Word, Word, Word)>(order.address)(order.arguments[0], order.arguments[1],
                                                                  order.arguments[2]);
      return transmit(&answer, sizeof answer);
    case Order::Kind::inspect: return inspect(order.address);
    case Order::Kind::finish: return;
  }
}

int note_module(dl_phdr_info* object, std::size_t /*size*/, void* /*unused*/) {
  if (object->dlpi_name != connection().module_path) return 0;
  for (const auto& segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
    if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X) != 0)
      connection().module_code = {object->dlpi_addr + segment.p_vaddr, segment.p_memsz};
  }
  connection().load_offset = object->dlpi_addr;
  return 1;
}

}  // namespace

void connect(int socket, int mapped_file, std::string_view module_path) {
  connection().socket = socket;
  connection().module_path = module_path;
  void* wanted = pointer_to(mapped_window.base);
  if (mmap(wanted, mapped_window.size, PROT_NONE, MAP_SHARED | MAP_FIXED_NOREPLACE | MAP_NORESERVE,
           mapped_file, 0) != wanted) {
    throw system_fault("reserve addresses for pinned memory");
  }
  close(mapped_file);
  capture_stack();  // loads the unwinder, which a signal handler could not
  watch_heap();
  install_fault_handlers();
}

Word frame_of(Word return_address) {
  return connection().module_code.holds(return_address - 1) ? return_address - 1 - connection().load_offset
                                                            : 0;
}

CallStack capture_stack(Word faulting) {
  if (connection().module_code.size == 0) dl_iterate_phdr(note_module, nullptr);
  std::array<void*, 48> returns{};
  const int depth = backtrace(returns.data(), returns.size());
  CallStack stack{};
  std::size_t count = 0;
  for (void* frame : std::span(returns).first(depth)) {
    // A return address belongs to the instruction after the call, which may be on another line.
    const Word address = reinterpret_cast<Word>(frame) - (reinterpret_cast<Word>(frame) == faulting ? 0 : 1);
    if (connection().module_code.holds(address) && count < stack.size())
      stack[count++] = address - connection().load_offset;
  }
  return stack;
}

Word forward(std::string_view name, std::span<const Word> words, const CallStack& stack) {
  static thread_local const Word thread = connection().threads++;
  Request request{.frames = stack, .thread = thread};
  name.copy(request.name.data(), request.name.size() - 1);
  std::ranges::copy(words, request.words.begin());
  const std::scoped_lock lock(connection().mutex);
  const int saved_errno = errno;
  transmit(&request, sizeof request);
  Order order;
  do {
    receive(&order, sizeof order);
    obey(order);
  } while (order.kind != Order::Kind::finish);
  errno = saved_errno;
  return order.value;
}

}  // namespace warpgrade::cudart
