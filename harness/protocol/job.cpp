#include "protocol/job.hpp"

#include <cstring>

#include "evidence/json_fields.hpp"
#include "system/errors.hpp"

namespace warpgrade {

WARPGRADE_JSON_FIELDS(RunLimits, instructions, host_seconds, gpu_seconds, memory_mb, device_memory_mb)
WARPGRADE_JSON_FIELDS(Argument, name, type, pointer, bits, memory, offset, result_offset, bytes, filled,
                      output, element_bytes, padding, is_partial, stock_bytes)
WARPGRADE_JSON_FIELDS(EntryCall, returns, arguments, data_bytes)
WARPGRADE_JSON_FIELDS(KernelResources, registers, spill_bytes, shared_bytes, local_bytes)
WARPGRADE_JSON_FIELDS(SimulatorJob, entry, calls, threads, module_path, library_folder, source_root, sources,
                      course_files, kernels, architecture, limits, forbidden, devices, checks_races,
                      may_make_non_blocking_streams, follows_data, waits_for_user, experiment, fix, sampling,
                      stack_frames, progress_file, memory_advice)
WARPGRADE_JSON_FIELDS(SimulatorReport, returned, stopped, device_failed, return_bits, findings, profile,
                      input_bytes_read_by_host, answer_was_uploaded, skipped_blocks, workload)

namespace {

template <typename Message>
void decode_json(std::string_view text, Message& message) {
  try {
    Json::parse(text).get_to(message);
  } catch (const Json::exception& error) {
    throw GraderFault(std::string("a message between the grader's processes is damaged: ") + error.what());
  }
}

}  // namespace

void fill_with_garbage(std::byte* data, std::size_t size) {
  static constexpr auto block = [] {
    std::array<std::uint32_t, 1024> words{};
    words.fill(garbage_word);
    return words;
  }();
  for (std::size_t offset = 0; offset < size; offset += sizeof block)
    std::memcpy(data + offset, block.data(), std::min(sizeof block, size - offset));
}

std::string encode(const EntryCall& call) {
  return json_text(call);
}

std::string encode(const SimulatorJob& job) {
  return json_text(job);
}

std::string encode(const SimulatorReport& report) {
  return json_text(report);
}

void decode(std::string_view text, EntryCall& call) {
  decode_json(text, call);
}

void decode(std::string_view text, SimulatorJob& job) {
  decode_json(text, job);
}

void decode(std::string_view text, SimulatorReport& report) {
  decode_json(text, report);
}

}  // namespace warpgrade
