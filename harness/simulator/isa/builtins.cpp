// The functions that the device itself provides: printf, assert, malloc and free.
#include <algorithm>
#include <cstdio>
#include <cstring>

#include <fmt/format.h>

#include "simulator/isa/builtin_call.hpp"
#include "simulator/isa/opcodes.hpp"
#include "simulator/machine/launch.hpp"

namespace warpgrade::sim {
namespace {

constexpr std::size_t most_printed_bytes = 16 << 20;

// The values of a printf lie one after the other in local memory, each aligned to its size.
class Printer {
 public:
  explicit Printer(const BuiltinCall& call) : call_(call), next_(call.argument(1)) {}

  std::string format(std::string_view pattern) {
    std::string text;
    for (std::size_t percent = pattern.find('%'); percent != std::string_view::npos;
         percent = pattern.find('%')) {
      const std::size_t end = pattern.find_first_not_of("-+ #0123456789.*hlLzjt", percent + 1);
      if (end == std::string_view::npos) break;
      text += pattern.substr(0, percent);
      text += convert(pattern.substr(percent, end - percent), pattern[end]);
      pattern.remove_prefix(end + 1);
    }
    return text.append(pattern);
  }

  Word taken() const { return taken_; }

 private:
  Word take(std::size_t bytes) {
    Word value = 0;
    next_ = round_up(next_, bytes);
    if (peek(call_.warp, call_.lane, next_, {reinterpret_cast<std::byte*>(&value), bytes}) &&
        local_window.holds(next_)) {
      Device& device = call_.warp.device;
      Region& stacks = call_.warp.stack.memory();
      const std::size_t offset =
          call_.warp.stack.offset_of(call_.lane, next_ - local_window.base - stack_start);
      if (stacks.validity.state(offset) == ByteState::undefined) {
        call_.warp.require_order();
        device.observers.notify(
            UndefinedUse{device, stacks.validity.origin(offset), Use::printed, call_.in.location});
      }
    }
    next_ += bytes;
    ++taken_;
    return value;
  }

  // The specification is built here from known characters only, and ends in the conversion that suits T.
  template <typename T>
  static std::string print(const std::string& specification, T value) {
    std::array<char, 4096> buffer;
    const int length = std::snprintf(buffer.data(), buffer.size(), specification.c_str(), value);
    return {buffer.data(), std::min<std::size_t>(std::max(length, 0), buffer.size() - 1)};
  }

  std::string convert(std::string_view written, char conversion) {
    if (conversion == '%') return "%";
    std::string specification;
    for (const char letter : written) {
      if (letter == '*') specification += std::to_string(from_word<std::int32_t>(take(4)));
      if (letter != '*' && std::isalpha(static_cast<unsigned char>(letter)) == 0) specification += letter;
    }
    const auto among = [&](std::string_view letters) {
      return letters.find(conversion) != std::string_view::npos;
    };
    if (among("fFeEgGaA")) return print(specification + conversion, from_word<double>(take(8)));
    if (among("diouxX") && written.find_first_of("lzjt") != std::string_view::npos) {
      return print(specification + "ll" + conversion, from_word<long long>(take(8)));
    }
    if (among("diouxX"))
      specification.append(std::min<std::size_t>(std::ranges::count(written, 'h'), 2), 'h');
    if (among("diouxXc")) return print(specification + conversion, from_word<int>(take(4)));
    if (!among("ps")) return std::string(written) + conversion;
    const Word address = take(8);
    if (conversion == 'p')
      return print(specification + 's', address == 0 ? "(nil)" : fmt::format("{:#x}", address).c_str());
    return print(specification + 's', address == 0 ? "(null)" : call_.string_at(address).c_str());
  }

  const BuiltinCall& call_;
  Word next_;
  Word taken_ = 0;
};

// A GPU drops what does not fit in its printf buffer, and runs on. So does the simulator where the output is
// no part of the answer, though it counts over the whole run, so as not to spend its time on formatting.
bool drops_output(const BuiltinCall& call) {
  const Device& device = call.warp.device;
  if (!device.job.entry ||
      device.printed_bytes + call.warp.block.effects.printed.size() <= model::printf_buffer_bytes)
    return false;
  call.warp.device.log.report({FindingKind::output_limit}, [&] {
    Finding finding = call.warp.finding(
        FindingKind::output_limit, call.in, call.lane,
        "the kernels print more than 1 MB, and the rest is dropped",
        "Printing also makes a kernel very slow. Remove the printf, or let only one thread call it.");
    finding.severity = Severity::warning;
    return finding;
  });
  return true;
}

void call_printf(const BuiltinCall& call) {
  if (drops_output(call)) return call.give(0);
  Printer printer(call);
  std::string& printed = call.warp.block.effects.printed;
  printed += printer.format(call.string_at(call.argument(0)));
  call.give(printer.taken());
  if (call.warp.device.printed.size() + printed.size() <= most_printed_bytes) return;
  call.warp.device.log.stop(call.warp.finding(FindingKind::output_limit, call.in, call.lane,
                                              "the kernel prints more than allowed",
                                              "Remove the printf, or let only one thread call it."));
}

void call_malloc(const BuiltinCall& call) {
  call.give(allocate_on_heap(call, call.argument(0)));
}

void call_free(const BuiltinCall& call) {
  free_on_heap(call, call.argument(0));
}

void call_assert(const BuiltinCall& call) {
  Device& device = call.warp.device;
  const std::string condition = call.string_at(call.argument(0));
  const Finding finding =
      call.warp.finding(FindingKind::crash, call.in, call.lane,
                        fmt::format("the assertion '{}' fails in a kernel", condition), "");
  call.warp.block.effects.printed_errors +=
      fmt::format("{}:{}: {}: block: [{}], thread: [{}] Assertion `{}` failed.\n",
                  call.string_at(call.argument(1)), call.argument(2), call.string_at(call.argument(3)),
                  fmt::join(finding.block, ","), fmt::join(finding.thread, ","), condition);
  device.log.report({FindingKind::crash, call.in.location}, [&] { return Finding(finding); });
  device.fault = DeviceFault::assertion;
  throw KernelAborted{};
}

template <void (*builtin)(const BuiltinCall&)>
void run_builtin(Warp& warp, In in, Mask lanes) {
  for (const unsigned lane : EachLane(lanes)) builtin(BuiltinCall(warp, in, lane));
}

}  // namespace

Word allocate_on_heap(const BuiltinCall& call, Word bytes) {
  call.warp.require_order();
  Device& device = call.warp.device;
  const bool fits = bytes <= device.heap_limit - std::min(device.heap_limit, device.heap_used);
  Region* region =
      fits ? device.memory.allocate(RegionKind::heap, bytes, "the block from malloc or new") : nullptr;
  if (region == nullptr) return 0;
  device.heap_used += bytes;
  region->allocated_at = call.in.location;
  region->owned_by_program = true;
  return region->base;
}

void free_on_heap(const BuiltinCall& call, Word address) {
  call.warp.require_order();
  Device& device = call.warp.device;
  if (address == 0) return;
  Region* region = device.memory.nearest(address);
  const bool is_block = region != nullptr && region->kind == RegionKind::heap && region->base == address;
  if (is_block && !region->freed) {
    device.heap_used -= region->size;
    region->freed_at = call.in.location;
    return device.memory.release(*region);
  }
  const FindingKind kind = is_block ? FindingKind::use_after_free : FindingKind::api_error;
  device.log.report({kind, call.in.location}, [&] {
    return call.warp.finding(kind, call.in, call.lane,
                             is_block
                                 ? "the block is freed a second time"
                                 : "the pointer that is freed did not come from malloc or new in a kernel",
                             "Let exactly one thread free each block.");
  });
}

Handler find_builtin(std::string_view name) {
  static const std::map<std::string_view, Handler> builtins = {
      {"vprintf", run_builtin<call_printf>},
      {"malloc", run_builtin<call_malloc>},
      {"free", run_builtin<call_free>},
      {"__assertfail", run_builtin<call_assert>},
  };
  const auto found = builtins.find(name);
  return found == builtins.end() ? nullptr : found->second;
}

}  // namespace warpgrade::sim
