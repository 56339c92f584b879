#include "drivers/entry.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <cstdio>

#include "system/errors.hpp"

namespace warpgrade {
namespace {

void* load_function(const std::string& module, const char* symbol) {
  void* library = dlopen(module.c_str(), RTLD_LAZY | RTLD_LOCAL);
  void* function = library != nullptr ? dlsym(library, symbol) : nullptr;
  if (function == nullptr) throw GraderFault(std::string("cannot load the submission: ") + dlerror());
  return function;
}

}  // namespace

CallStub load_call_stub(const std::string& module) {
  return reinterpret_cast<CallStub>(load_function(module, call_stub_symbol));
}

int call_main(const std::string& module, std::span<char*> arguments) {
  const auto program = reinterpret_cast<int (*)(int, char**, char**)>(load_function(module, "main"));
  static std::string name = "program";
  arguments[0] = name.data();
  return program(static_cast<int>(arguments.size()), arguments.data(), environ);
}

int run_driver(int (*work)(std::span<char*> arguments), int count, char** arguments) {
  // What was printed before a crash is often the best clue.
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  try {
    return work({arguments, static_cast<std::size_t>(count)});
  } catch (const GraderFault& fault) {
    std::fprintf(stderr, "%s%s\n", driver_failure_prefix.data(), fault.what());
    return driver_failure_status;
  }
}

}  // namespace warpgrade
