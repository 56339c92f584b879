// Faults in host code. The simulator guards pages that work in flight uses, and judges each fault by its
// byte.
#include <sys/mman.h>
#include <ucontext.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>

#include "drivers/simulator/connection.hpp"
#include "drivers/simulator/heap.hpp"
#include "protocol/addresses.hpp"
#include "system/mapping.hpp"

namespace warpgrade::cudart {
namespace {

// Pages that are open for one instruction, which may span two of them or copy between two more.
struct OpenPage {
  void* start = nullptr;
  int protection = PROT_NONE;
};
thread_local std::array<OpenPage, 4> open_pages;
thread_local std::size_t open_count = 0;

#if defined(__x86_64__)
Word instruction_of(const ucontext_t& context) {
  return context.uc_mcontext.gregs[REG_RIP];
}

bool was_write(const ucontext_t& context) {
  return (context.uc_mcontext.gregs[REG_ERR] & 2) != 0;
}

void set_stepping(ucontext_t& context, bool on) {
  constexpr greg_t trap_flag = 0x100;
  greg_t& flags = context.uc_mcontext.gregs[REG_EFL];
  flags = on ? flags | trap_flag : flags & ~trap_flag;
}
#else
// Other processors cannot step from a signal handler. There an opened page stays open, which can only hide a
// race.
Word instruction_of(const ucontext_t& context) {
  return context.uc_mcontext.pc;
}

bool was_write(const ucontext_t& /*context*/) {
  return false;
}

void set_stepping(ucontext_t& /*context*/, bool /*on*/) {
  open_count = 0;
}
#endif

void open_for_one_step(Word address, int protection, ucontext_t& context) {
  void* start = reinterpret_cast<void*>(address / page_size() * page_size());
  mprotect(start, page_size(), PROT_READ | PROT_WRITE);
  if (open_count < open_pages.size()) open_pages[open_count++] = {start, protection};
  set_stepping(context, true);
}

void on_signal(int signal, siginfo_t* info, void* raw_context) {
  auto& context = *static_cast<ucontext_t*>(raw_context);
  if (signal == SIGTRAP && open_count > 0) {
    for (; open_count > 0; --open_count)
      mprotect(open_pages[open_count - 1].start, page_size(), open_pages[open_count - 1].protection);
    return set_stepping(context, false);
  }
  const Word address = signal == SIGSEGV ? reinterpret_cast<Word>(info->si_addr) : 0;
  // A fault on a guarded page is no crash, and may come very often.
  const HeapBlock overrun =
      mapped_window.holds(address) ? HeapBlock{} : overrun_heap_block().value_or(HeapBlock{});
  const std::array<Word, 7> words = {static_cast<Word>(signal),
                                     address,
                                     static_cast<Word>(was_write(context)),
                                     static_cast<Word>(errno),
                                     overrun.bytes,
                                     frame_of(overrun.caller),
                                     static_cast<Word>(overrun.start != 0)};
  switch (static_cast<FaultVerdict>(forward(fault_request, words, capture_stack(instruction_of(context))))) {
    case FaultVerdict::retry: return;
    case FaultVerdict::step_then_close: return open_for_one_step(address, PROT_NONE, context);
    case FaultVerdict::step_then_read_only: return open_for_one_step(address, PROT_READ, context);
    case FaultVerdict::fatal: _exit(EXIT_FAILURE);
  }
}

}  // namespace

void install_fault_handlers() {
  // A stack of its own lets the handler report a stack overflow.
  static std::array<char, 1 << 20> handler_stack;
  const stack_t stack{.ss_sp = handler_stack.data(), .ss_size = handler_stack.size()};
  sigaltstack(&stack, nullptr);
  struct sigaction action {};
  action.sa_sigaction = on_signal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGXCPU})
    sigaction(signal, &action, nullptr);
}

}  // namespace warpgrade::cudart
