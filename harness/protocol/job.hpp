// What the trusted process asks of a back end's processes, and what the simulator reports back.
// A job never holds an expected output.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "evidence/counters.hpp"
#include "evidence/finding.hpp"
#include "evidence/fix.hpp"
#include "protocol/scalar.hpp"

namespace warpgrade {

// The oldest that CUDA 13 compiles for, so that the code runs on any card that students meet.
inline constexpr unsigned default_architecture = 75;
inline constexpr double most_instructions = 1e12;
inline constexpr unsigned most_devices = 8;

// Where a build keeps the headers that are not among the submitted files, below its source root.
inline constexpr std::string_view header_folder = ".warpgrade-include";

struct RunLimits {
  std::uint64_t instructions = 20'000'000;  // warp instructions in one simulated run
  unsigned host_seconds = 3;                // processor time of the host code in one simulated run
  unsigned gpu_seconds = 10;                // wall time of one call on a GPU
  unsigned memory_mb = 2048;                // of the host code
  unsigned device_memory_mb = 1024;         // simulated device, pinned and managed memory together
};

enum class MemoryKind : std::uint8_t { device, pinned, pageable, managed };

// A module's one visible function, unless that is main: `uint64_t (const uint64_t* arguments)`. It calls the
// entry with one word for each Argument, and returns the bits of its result.
inline constexpr const char* call_stub_symbol = "warpgrade_call";

// An argument of the entry. A buffer's bytes lie in the data file, which all of a job's buffers share.
struct Argument {
  std::string name;
  Scalar type = Scalar::i32;  // for a buffer of structs, that of their first field
  bool pointer = false;
  std::uint64_t bits = 0;  // a scalar's value
  MemoryKind memory = MemoryKind::device;
  std::uint64_t offset = 0;         // of its initial bytes, if it is filled
  std::uint64_t result_offset = 0;  // where an output's final bytes go
  std::uint64_t bytes = 0;
  bool filled = false;
  bool output = false;
  std::uint64_t element_bytes = 0;
  // The bytes of an element that are padding, and so may hold anything: 1 for each. Empty if there are none.
  std::vector<std::uint8_t> padding;
  bool is_partial = false;        // only some of the output's elements are compared
  std::uint64_t stock_bytes = 0;  // if set, the data file has only this many initial bytes, which repeat
};

struct EntryCall {
  std::optional<Scalar> returns;  // a struct is returned into the last argument instead
  std::vector<Argument> arguments;
  std::uint64_t data_bytes = 0;
};

// What ptxas reports of a kernel.
struct KernelResources {
  unsigned registers = 0;
  unsigned spill_bytes = 0;
  unsigned shared_bytes = 0;
  unsigned local_bytes = 0;
};

// The reruns that show where an answer comes from.
enum class Experiment : std::uint8_t {
  none,
  skip_kernels,
  scramble_host_view,  // the host reads other inputs than the kernels do
  slow_events,  // the times between events are longer, so that a program which prints one prints another
};

// When only some of a launch's blocks run.
enum class Sampling : std::uint8_t {
  never,
  over_budget,  // if all of them would exceed the instruction budget
  when_long,    // for an estimate beside the checks: once the program has run for a while
  at_once,      // for an estimate alone: nobody looks at the answer
};

struct SimulatorJob {
  std::optional<EntryCall> entry;  // without one, the program's main runs
  unsigned calls = 1;
  // That may run the blocks of a launch. No result depends on it. With 0 they run in order from the start.
  unsigned threads = 1;
  std::string module_path;
  std::string library_folder;  // of the toolkit
  std::string source_root;     // what the submitted files' paths start with in debug information
  std::map<std::string, std::string> sources;
  std::map<std::string, std::string> course_files;  // their names, by their paths in debug information
  std::map<std::string, KernelResources> kernels;
  unsigned architecture = default_architecture;
  unsigned devices = 1;
  RunLimits limits;
  std::vector<std::string> forbidden;
  bool checks_races = true;
  bool may_make_non_blocking_streams = true;  // only such a stream can race with the default one
  bool follows_data = false;                  // to find the work that carries the input to the answer
  bool waits_for_user = false;                // the program may sit at a prompt for any time
  Experiment experiment = Experiment::none;
  std::optional<Fix> fix;  // the fault to forgive
  Sampling sampling = Sampling::never;
  std::map<std::string, unsigned> stack_frames;  // the bytes that ptxas gives each function, by its symbol
  int progress_file = -1;                        // holds a ProgressRecord, if anybody watches
  std::string memory_advice;                     // how the user can get more device memory, if at all
};

// How often the data file holds the entry's data. The second set has alternative inputs of the same kind, for
// the calls before the last and for the host's view in an experiment.
inline unsigned input_sets(const SimulatorJob& job) {
  return job.calls > 1 || job.experiment == Experiment::scramble_host_view ? 2 : 1;
}

struct SimulatorReport {
  bool returned = false;       // from the last call of the entry
  bool stopped = false;        // by the simulator, for a cause that is among the findings
  bool device_failed = false;  // a GPU would have ended a kernel with an error
  std::uint64_t return_bits = 0;
  std::vector<Finding> findings;
  Profile profile;
  std::uint64_t input_bytes_read_by_host = 0;
  bool answer_was_uploaded = false;  // the host sent the device the very bytes that came out as the answer
  bool skipped_blocks = false;       // so what the program has computed, and how it ended, say nothing of it
  std::string workload;              // for an estimate, as evidence/workload.hpp encodes it
};

// What fresh memory holds, word after word: never zero, far from any likely result, and finite, so that
// multiplying it by zero gives what a GPU usually gives.
inline constexpr std::uint32_t garbage_word = 0xCDB7A5C3;
void fill_with_garbage(std::byte* data, std::size_t size);

inline constexpr const char* freed_argument_hint =
    "Free only what you have allocated yourself, and do not reset the device.";

std::string encode(const EntryCall& call);
std::string encode(const SimulatorJob& job);
std::string encode(const SimulatorReport& report);
// These throw GraderFault if the text is damaged.
void decode(std::string_view text, EntryCall& call);
void decode(std::string_view text, SimulatorJob& job);
void decode(std::string_view text, SimulatorReport& report);

}  // namespace warpgrade
