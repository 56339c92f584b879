// The simulator's process. Usage: simulator SOCKET MAPPED_FILE DATA_FILE < job > report
#include <unistd.h>

#include <cstdio>

#include "simulator/session.hpp"
#include "system/files.hpp"

int main(int count, char** arguments) {
  using namespace warpgrade;
  try {
    if (count != 4) throw std::invalid_argument("this program is started by warpgrade");
    SimulatorJob job;
    decode(read_all(STDIN_FILENO), job);
    const std::string report = encode(
        sim::run_session(job, {std::stoi(arguments[1]), std::stoi(arguments[2]), std::stoi(arguments[3])}));
    return write_exactly(STDOUT_FILENO, report.data(), report.size()) ? EXIT_SUCCESS : EXIT_FAILURE;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return EXIT_FAILURE;
  }
}
