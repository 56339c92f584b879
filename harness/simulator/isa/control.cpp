// Branches, calls and exits.
#include <algorithm>

#include <fmt/format.h>

#include "simulator/isa/opcodes.hpp"
#include "simulator/machine/launch.hpp"
#include "simulator/runtime/children/device_runtime.hpp"
#include "system/text/strings.hpp"

namespace warpgrade::sim {
namespace {

[[noreturn]] void abort_kernel(Warp& warp, In in, Mask lanes, DeviceFault fault, const char* message,
                               const char* hint) {
  warp.report(in, first_lane(lanes), {FindingKind::crash, message, hint});
  warp.device.fault = fault;
  throw KernelAborted{};
}

// The lanes that hold the same value as the first.
Mask lanes_alike(const Lanes& values, Mask lanes, Word significant) {
  Mask alike = 0;
  for (const unsigned lane : EachLane(lanes)) {
    if (((values[lane] ^ values[first_lane(lanes)]) & significant) == 0) alike |= lane_bit(lane);
  }
  return alike;
}

void run_branch(Warp& warp, In in, Mask lanes) {
  warp.jump(in, warp.frame().routine->code[in.target], lanes);
}

void decode_branch(Decoder& decoder) {
  decoder.accept("uni");
  decoder.set_branch_target(decoder.operand(0));
  decoder->run = run_branch;
}

void run_branch_table(Warp& warp, In in, Mask lanes) {
  require_defined(warp, in, in.in[0], lanes, Use::branch);
  const Routine& routine = *warp.frame().routine;
  const std::vector<std::uint32_t>& targets = routine.branch_tables[in.target];
  while (lanes != 0) {
    const auto index = from_word<std::uint32_t>(warp[in.in[0]][first_lane(lanes)]);
    if (index >= targets.size())
      abort_kernel(warp, in, lanes, DeviceFault::trap, "a switch jumps outside its table", "");
    const Mask alike = lanes_alike(warp[in.in[0]], lanes, low_bits(32));
    warp.jump(in, routine.code[targets[index]], alike);
    lanes &= ~alike;
  }
}

void decode_branch_table(Decoder& decoder) {
  decoder.accept_any({"idx", "uni"});
  decoder->in[0] = decoder.source(decoder.operand(0), Type::u32);
  decoder.set_branch_table(decoder.operand(1));
  decoder->run = run_branch_table;
}

void copy_slots(Warp& warp, Mask lanes, const Frame& from, const std::vector<Slot>& sources, const Frame& to,
                const std::vector<Slot>& targets) {
  for (std::size_t index = 0; index < std::min(sources.size(), targets.size()); ++index) {
    for (const unsigned lane : EachLane(lanes)) {
      copy_region(warp.stack.memory(), warp.stack.offset_of(lane, from.stack_offset + sources[index].offset),
                  warp.stack.memory(), warp.stack.offset_of(lane, to.stack_offset + targets[index].offset),
                  std::min(sources[index].bytes, targets[index].bytes));
    }
  }
}

// A GPU gives a kernel all the stack that its calls can need, unless they are recursive.
void check_stack_limit(Warp& warp, In in, Mask lanes, const Routine& callee) {
  std::size_t bytes = callee.gpu_frame_bytes;
  bool is_recursive = false;
  for (const Frame* frame = &warp.frame(); frame != nullptr; frame = frame->caller) {
    bytes += frame->routine->gpu_frame_bytes;
    is_recursive |= frame->routine == &callee;
  }
  // Frames differ a little from card to card, and what runs on some card must pass.
  if (!is_recursive || bytes / 5 * 4 <= warp.device.stack_limit) return;
  const std::string message =
      fmt::format("the thread's stack overflows: {} nested calls need {} bytes, and it has {}",
                  warp.frame().depth + 1, bytes, warp.device.stack_limit);
  abort_kernel(warp, in, lanes, DeviceFault::illegal_address, message.c_str(),
               "Check that the recursion ends. If it must go this deep, write it as a loop, or call "
               "cudaDeviceSetLimit(cudaLimitStackSize, bytes) before the launch.");
}

void run_call(Warp& warp, In in, Mask lanes) {
  require_defined(warp, in, in.in[0], lanes, Use::address);
  const Frame& caller = warp.frame();
  while (lanes != 0) {
    const Mask alike = lanes_alike(warp[in.in[0]], lanes, ~Word{0});
    Function* function = warp.device.program.function_at(warp[in.in[0]][first_lane(lanes)]);
    if (function == nullptr || function->syntax->kernel) {
      abort_kernel(warp, in, lanes, DeviceFault::illegal_address,
                   "call through a pointer that is not a device function",
                   "A function's address, and an object with virtual functions, must be made on the device "
                   "to be used there.");
    }
    if (!function->routine) warp.require_order();
    const Routine& routine = warp.device.program.routine_of(*function);
    check_stack_limit(warp, in, alike, routine);
    const Frame* callee = warp.call(in, routine, alike);
    if (callee == nullptr && routine.gpu_frame_bytes > 0) {
      warp.require_order();
      warp.log().stop(warp.finding(FindingKind::unsupported, in, first_lane(alike),
                                   "the simulator does not support calls that need so much stack", ""));
    }
    if (callee == nullptr)
      abort_kernel(warp, in, lanes, DeviceFault::illegal_address, "the thread's stack overflows",
                   "Look for a recursion that does not end.");
    copy_slots(warp, alike, caller, caller.routine->calls[in.target].arguments, *callee,
               routine.signature.arguments);
    lanes &= ~alike;
  }
}

void decode_call(Decoder& decoder) {
  decoder.accept("uni");
  CallSite site;
  std::size_t position = 0;
  const auto at_list = [&] {
    return position < decoder.operand_count() && decoder.operand(position).form == ptx::Operand::Form::list;
  };
  if (at_list()) site.results = decoder.slots(decoder.operand(position++));
  const ptx::Operand& callee = decoder.operand(position++);
  if (at_list()) site.arguments = decoder.slots(decoder.operand(position));
  decoder->target = static_cast<std::uint32_t>(decoder.routine().calls.size());
  decoder.routine().calls.push_back(std::move(site));
  if (decoder.is_defined(callee)) {
    decoder->in[0] = decoder.source(callee, Type::u64);
    decoder->role = Role::call;
    decoder->run = run_call;
    decoder.routine().calls_functions = true;
    return;
  }
  decoder->run = find_builtin(callee.name);
  if (callee.name == "vprintf") decoder->role = Role::print;
  if (decoder->run != nullptr || decode_device_runtime_call(callee.name, *decoder)) return;
  const bool in_device_runtime = callee.name.starts_with("cuda") || callee.name.starts_with("__cudaCDP");
  throw ptx::Unsupported(in_device_runtime ? "the call of " + callee.name + " in a kernel"
                                           : "the device function " + demangle(callee.name));
}

void run_return(Warp& warp, In /*in*/, Mask lanes) {
  const Frame& callee = warp.frame();
  if (callee.caller == nullptr) return warp.exit(lanes);
  copy_slots(warp, lanes, callee, callee.routine->signature.results, *callee.caller,
             callee.caller->routine->calls[callee.call->target].results);
  warp.return_from_call(lanes);
}

void run_exit(Warp& warp, In /*in*/, Mask lanes) {
  warp.exit(lanes);
}

void run_trap(Warp& warp, In in, Mask lanes) {
  const bool lacks_cooperation = warp.device.locations[in.location].library == Library::cooperative_groups &&
                                 warp.launch.grid_workspace == 0;
  abort_kernel(warp, in, lanes, DeviceFault::trap, "the kernel traps",
               lacks_cooperation ? "A grid-wide sync needs a launch with cudaLaunchCooperativeKernel." : "");
}

template <Handler handler>
void decode_leave(Decoder& decoder) {
  decoder.accept("uni");
  decoder->role = Role::leave;
  decoder->run = handler;
}

}  // namespace

std::span<const Opcode> control_opcodes() {
  static constexpr auto table = std::to_array<Opcode>({
      {"bra", decode_branch},
      {"brx", decode_branch_table},
      {"call", decode_call},
      {"ret", decode_leave<run_return>},
      {"exit", decode_leave<run_exit>},
      {"trap", decode_leave<run_trap>},
  });
  return table;
}

}  // namespace warpgrade::sim
