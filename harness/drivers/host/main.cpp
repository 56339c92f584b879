// The driver for a task's sequential version: it calls the entry on ordinary memory, and times it.
// Usage: host-driver MODULE ENTRY_CALL DATA_FILE. It leaves the answer in the data file, and a HostReport
// after it.
#include <algorithm>
#include <cstring>
#include <ctime>

#include "drivers/entry.hpp"
#include "protocol/host_report.hpp"
#include "system/mapping.hpp"

namespace warpgrade {
namespace {

// Processor time is little changed by the compilers that run beside it. Under a limit on that time, the
// process's own clock moves only in ticks.
double processor_seconds() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
}

HostReport call_once(CallStub call_stub, const EntryCall& call, std::byte* data) {
  std::vector<std::vector<std::byte>> buffers;
  std::vector<std::uint64_t> values;
  for (const Argument& argument : call.arguments) {
    std::vector<std::byte>& buffer = buffers.emplace_back(std::max<std::size_t>(argument.bytes, 1));
    if (argument.filled) {
      std::memcpy(buffer.data(), data + argument.offset, argument.bytes);
    } else {
      fill_with_garbage(buffer.data(), argument.bytes);
    }
    values.push_back(argument.pointer ? reinterpret_cast<std::uint64_t>(buffer.data()) : argument.bits);
  }
  HostReport report;
  const double start = processor_seconds();
  report.return_bits = call_stub(values.data());
  report.seconds = processor_seconds() - start;
  for (std::size_t index = 0; index < buffers.size(); ++index) {
    const Argument& argument = call.arguments[index];
    if (argument.output) std::memcpy(data + argument.result_offset, buffers[index].data(), argument.bytes);
  }
  return report;
}

int drive_on_host(std::span<char*> arguments) {
  if (arguments.size() != 4) return driver_failure_status;
  EntryCall call;
  decode(arguments[2], call);
  const CallStub call_stub = load_call_stub(arguments[1]);
  const Mapping data(std::stoi(arguments[3]), call.data_bytes + sizeof(HostReport));
  constexpr unsigned most_calls = 3;
  constexpr double enough_seconds = 1;
  HostReport report = call_once(call_stub, call, data.data());
  for (unsigned calls = 1; calls < most_calls && processor_seconds() < enough_seconds; ++calls) {
    const double best = report.seconds;
    report = call_once(call_stub, call, data.data());
    report.seconds = std::min(report.seconds, best);
  }
  report.returned = true;
  std::memcpy(data.data() + call.data_bytes, &report, sizeof report);
  return EXIT_SUCCESS;
}

}  // namespace
}  // namespace warpgrade

int main(int count, char** arguments) {
  return warpgrade::run_driver(warpgrade::drive_on_host, count, arguments);
}
