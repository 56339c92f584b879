#include "drivers/entry.hpp"

#include <dlfcn.h>
#include <ffi.h>
#include <unistd.h>

#include <array>
#include <cstdio>

#include "system/errors.hpp"

namespace warpgrade {
namespace {

ffi_type* ffi_type_of(Scalar type) {
  // In the order of the enumeration.
  const std::array types = {&ffi_type_sint8,  &ffi_type_uint8,  &ffi_type_sint16, &ffi_type_uint16,
                            &ffi_type_sint32, &ffi_type_uint32, &ffi_type_sint64, &ffi_type_uint64,
                            &ffi_type_float,  &ffi_type_double};
  return types.at(static_cast<std::size_t>(type));
}

}  // namespace

void* load_function(const std::string& module, const std::string& symbol) {
  void* library = dlopen(module.c_str(), RTLD_LAZY | RTLD_LOCAL);
  void* function = library != nullptr ? dlsym(library, symbol.c_str()) : nullptr;
  if (function == nullptr) throw GraderFault(std::string("cannot load the submission: ") + dlerror());
  return function;
}

std::uint64_t call_entry(void* function, const EntryCall& call, std::span<std::uint64_t> arguments) {
  std::vector<ffi_type*> types;
  std::vector<void*> values;
  for (std::size_t index = 0; index < call.arguments.size(); ++index) {
    types.push_back(call.arguments[index].pointer ? &ffi_type_pointer
                                                  : ffi_type_of(call.arguments[index].type));
    values.push_back(&arguments[index]);
  }
  ffi_cif interface;
  if (ffi_prep_cif(&interface, FFI_DEFAULT_ABI, types.size(),
                   call.returns ? ffi_type_of(*call.returns) : &ffi_type_void, types.data()) != FFI_OK) {
    throw GraderFault("cannot call a function with the entry's signature");
  }
  std::uint64_t result = 0;
  ffi_call(&interface, FFI_FN(function), &result, values.data());
  return result;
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
