#include "cli/class/delivery.hpp"

#include <fstream>

#include <fmt/format.h>

#include "cli/context.hpp"
#include "system/errors.hpp"

namespace warpgrade::cli {

void deliver_in_pieces(const Options& options, const std::function<void(const Sink&)>& write) {
  constexpr std::size_t piece_bytes = 16 << 20;
  const TempFolder scratch;
  std::fstream whole(scratch.path() / "output",
                     std::ios::in | std::ios::out | std::ios::trunc | std::ios::binary);
  write([&](std::string_view piece) { whole << piece; });
  if (!whole.flush()) throw system_fault("write to " + scratch.path().string());
  whole.seekg(0);

  std::string piece(piece_bytes, '\0');
  const auto next = [&] {
    return std::string_view(piece.data(), whole.read(piece.data(), std::ssize(piece)).gcount());
  };
  deliver(options, next());
  while (whole) {
    if (options.output.empty() || options.output == "-") {
      deliver(options, next());
    } else if (!(std::ofstream(options.output, std::ios::app | std::ios::binary) << next() << std::flush)) {
      throw system_fault("write " + options.output.string());
    }
  }
}

}  // namespace warpgrade::cli
