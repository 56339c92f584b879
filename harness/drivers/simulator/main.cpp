// The driver for the simulator: the process in which a student's host code runs against the stand-in runtime.
// Usage: sim-driver SOCKET MAPPED_FILE MODULE entry | SOCKET MAPPED_FILE MODULE main ARGUMENT...
#include <cstdlib>

#include "drivers/entry.hpp"
#include "drivers/simulator/connection.hpp"

namespace warpgrade::cudart {
namespace {

void end_call(Word result) {
  forward(end_call_request, {&result, 1}, {});
}

int run_program(const char* module, std::span<char*> arguments) {
  const int status = call_main(module, arguments);
  end_call(status);
  return status;
}

int run_entry(const char* module) {
  const CallStub call_stub = load_call_stub(module);
  std::array<Word, most_entry_arguments> arguments{};
  const auto address = reinterpret_cast<Word>(arguments.data());
  while (forward(begin_call_request, {&address, 1}, {}) != 0) end_call(call_stub(arguments.data()));
  return EXIT_SUCCESS;
}

int drive(std::span<char*> arguments) {
  if (arguments.size() < 5) return driver_failure_status;
  connect(std::stoi(arguments[1]), std::stoi(arguments[2]), arguments[3]);
  if (std::string_view(arguments[4]) == "main") return run_program(arguments[3], arguments.subspan(4));
  return run_entry(arguments[3]);
}

}  // namespace
}  // namespace warpgrade::cudart

int main(int count, char** arguments) {
  return warpgrade::run_driver(warpgrade::cudart::drive, count, arguments);
}
