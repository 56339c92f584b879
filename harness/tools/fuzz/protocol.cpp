// The runtime protocol's target. Random words would only ever be refused, so the input chooses among the
// values that mean something: small numbers, edge cases, and the pointers and handles that the run has made.
#include <driver_types.h>

#include "protocol/libraries.hpp"
#include "simulator/runtime/calls/calls.hpp"
#include "tools/fuzz/fake_program.hpp"
#include "tools/fuzz/targets.hpp"

namespace warpgrade::fuzz {
namespace {

constexpr std::string_view device_code =
#include "tools/fuzz/seeds/runtime.ptx.inc"
    ;

class Script {
 public:
  explicit Script(std::string_view bytes) : rest_(bytes) {
    const Word image = program_.register_fat_binary(wrap_ptx(device_code));
    const Word symbol = program_.place("table");
    program_.call("__cudaRegisterVar", {image, symbol, 0, symbol});
    kernels_ = {program_.register_kernel(image, "increment"), program_.register_kernel(image, "await_flag"),
                program_.register_kernel(image, "sample")};
    known_ = {image, symbol, kernels_[0], program_.place(std::string(buffer_bytes, '\0'))};
    for (const char* call : {"cudaMalloc", "cudaMalloc", "cudaMallocHost", "cudaMallocManaged"})
      known_.push_back(program_.create(call, buffer_bytes, cudaMemAttachGlobal));
    for (const char* call :
         {"cudaStreamCreate", "cudaStreamCreate", "cudaEventCreate", "cudaEventCreate", "cublasCreate_v2"})
      known_.push_back(program_.create(call));
  }

  SimulatorReport play() {
    while (!rest_.empty() && program_.is_connected()) step();
    return delivered(program_.finish());
  }

 private:
  static constexpr std::size_t buffer_bytes = 8192;

  // The libraries' calls have a list of their own, so that one byte can choose any call.
  static std::string_view name_at(unsigned choice, bool of_library) {
    static const auto all = [] {
      std::array<std::vector<std::string_view>, 2> lists;
      lists[0] = {begin_call_request, end_call_request, fault_request, "cudaMemcpyAsync_ptsz"};
      for (const auto& entry : sim::calls_by_name())
        lists[is_simulated_function(entry.first) ? 1 : 0].push_back(entry.first);
      return lists;
    }();
    const std::vector<std::string_view>& list = all[of_library ? 1 : 0];
    return list[choice % list.size()];
  }

  unsigned byte() {
    if (rest_.empty()) return 0;
    const auto value = static_cast<unsigned char>(rest_.front());
    rest_.remove_prefix(1);
    return value;
  }

  Word known(unsigned choice) const { return known_[choice % known_.size()]; }

  Word word(bool may_point = true) {
    const unsigned choice = byte();
    const unsigned detail = choice / 8;
    switch (choice % 8) {
      case 0: return detail % 8;
      case 1: return Word{1} << (detail % 14);
      case 2: return (Word{1} << (byte() % 64)) + detail % 3 - 1;
      case 3: return 0 - Word{detail};
      case 4: return known(detail) + static_cast<std::int8_t>(byte()) * Word{detail % 2 == 0 ? 1U : 64U};
      case 5: return may_point ? program_.place_words(words(false)) : Word{byte()} << 32 | detail;
      default: return known(detail);
    }
  }

  std::vector<Word> words(bool may_point) {
    std::vector<Word> values(byte() % (most_call_words + 1));
    for (Word& value : values) value = word(may_point);
    return values;
  }

  void launch() {
    constexpr Word y_is_one = Word{1} << 32;
    const Word kernel = kernels_[byte() % kernels_.size()];
    const Word arguments = program_.place_words(std::array{program_.place_words(std::array{known(byte())})});
    const Word shape = byte();
    const Word stream = shape % 4 == 0 ? 0 : known(byte());
    program_.call(
        shape > 240 ? "cudaLaunchCooperativeKernel" : "cudaLaunchKernel",
        {kernel, y_is_one | (1 + shape % 3), 1, y_is_one | (1 + shape % 70), 1, arguments, 0, stream});
  }

  void step() {
    const unsigned action = byte();
    if (action == 255) return program_.send_and_hang_up(rest_);
    if (action >= 224) return launch();
    if (action >= 220) program_.thread = byte();
    const std::string_view name = name_at(byte(), action < 20);
    if (action >= 210 && action < 220) return program_.interrupt_with(make_request(name, words(true)));
    program_.call(name, words(true));
    if (std::ranges::count(known_, program_.last_written) == 0) known_.push_back(program_.last_written);
  }

  std::string_view rest_;
  FakeProgram program_;
  std::vector<Word> kernels_;
  std::vector<Word> known_;
};

}  // namespace

SimulatorReport feed_protocol(std::string_view bytes) {
  return Script(bytes).play();
}

}  // namespace warpgrade::fuzz
