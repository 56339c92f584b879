// libFuzzer's way in. Usage: warpgrade-fuzz --target=NAME [libFuzzer's options and folders]
#include <cstdio>
#include <cstdlib>
#include <map>

#include "tools/fuzz/targets.hpp"

namespace {

using Target = void (*)(std::string_view);

Target chosen = nullptr;
bool takes_text = false;

}  // namespace

extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments) {
  using namespace warpgrade::fuzz;
  const std::map<std::string_view, Target> targets = {
      {"--target=ptx", [](std::string_view input) { feed_ptx(input); }},
      {"--target=fat-binary", [](std::string_view input) { feed_fat_binary(input); }},
      {"--target=protocol", [](std::string_view input) { feed_protocol(input); }},
  };
  for (int index = 1; index < *count; ++index) {
    if (const auto found = targets.find((*arguments)[index]); found != targets.end()) chosen = found->second;
    takes_text |= std::string_view((*arguments)[index]) == "--target=ptx";
  }
  if (chosen != nullptr) return 0;
  std::fputs("give --target=ptx, --target=fat-binary or --target=protocol\n", stderr);
  std::exit(2);
}

extern "C" std::size_t LLVMFuzzerMutate(char* data, std::size_t size, std::size_t room);

extern "C" std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t room,
                                               unsigned seed) {
  if (!takes_text || seed % 4 == 0) return LLVMFuzzerMutate(data, size, room);
  return warpgrade::fuzz::with_word_replaced({data, size}, seed).copy(data, room);
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  chosen({data, size});
  return 0;
}
