#include "drivers/gpu/activity.hpp"

#include <unistd.h>

#include <cstddef>
#include <cstdlib>
#include <mutex>

#if __has_include(<cupti_activity.h>)
#include <cupti_activity.h>
#endif

#include "drivers/gpu/runtime.hpp"
#include "protocol/gpu_activity.hpp"
#include "system/errors.hpp"

namespace warpgrade::gpu {
namespace {

// Many toolkits come without CUPTI, so the little that is used of it is declared here.
constexpr int copy_kind = 1;
constexpr int memset_kind = 2;
constexpr int kernel_kind = 10;

// How the records of all three kinds begin.
struct TimedRecord {
  std::int32_t kind;
  std::array<std::uint32_t, 3> details;
  std::uint64_t start;
  std::uint64_t end;
};

#if defined(CUPTI_API_VERSION) && CUPTI_API_VERSION >= 130000
static_assert(copy_kind == CUPTI_ACTIVITY_KIND_MEMCPY && memset_kind == CUPTI_ACTIVITY_KIND_MEMSET &&
              kernel_kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL);
static_assert(offsetof(TimedRecord, end) == offsetof(CUpti_ActivityKernel10, end) &&
              offsetof(TimedRecord, end) == offsetof(CUpti_ActivityMemcpy6, end) &&
              offsetof(TimedRecord, end) == offsetof(CUpti_ActivityMemset4, end));
#endif

struct Recorder {
  void* library = nullptr;
  int report_file = -1;
  std::mutex mutex;  // CUPTI hands over its buffers on a thread of its own
  std::vector<Interval> intervals;
  std::uint64_t kernels = 0;
};

// Never destroyed: it is needed while the process exits.
Recorder& recorder() {
  static auto* const instance = new Recorder;
  return *instance;
}

template <typename... Arguments>
int call_cupti(const char* name, Arguments... arguments) {
  const auto function = reinterpret_cast<int (*)(Arguments...)>(dlsym(recorder().library, name));
  return function != nullptr ? function(arguments...) : -1;
}

void require_success(int status) {
  if (status == 0) return;
  const char* text = "a function is missing";
  if (status > 0) call_cupti("cuptiGetResultString", status, &text);
  throw GraderFault(text);
}

void give_buffer(std::uint8_t** buffer, std::size_t* size, std::size_t* most_records) {
  *size = 4 << 20;
  *buffer = static_cast<std::uint8_t*>(std::malloc(*size));
  *most_records = 0;  // as many as fit
}

void take_buffer(void* /*context*/, std::uint32_t /*stream*/, std::uint8_t* buffer, std::size_t /*size*/,
                 std::size_t filled) {
  const std::scoped_lock lock(recorder().mutex);
  for (TimedRecord* record = nullptr;
       call_cupti("cuptiActivityGetNextRecord", buffer, filled, &record) == 0;) {
    if (record->kind != copy_kind && record->kind != memset_kind && record->kind != kernel_kind) continue;
    recorder().intervals.emplace_back(record->start, record->end);
    recorder().kernels += static_cast<unsigned>(record->kind == kernel_kind);
  }
  std::free(buffer);
}

void send_report(const ActivityReport& report) {
  // Without a report the time stays pending, so a failure here needs no handling.
  [[maybe_unused]] const auto written = pwrite(recorder().report_file, &report, sizeof report, 0);
}

void send_failure(std::string_view reason) {
  ActivityReport report{ActivityReport::State::failed};
  reason.copy(report.failure.data(), report.failure.size() - 1);
  send_report(report);
}

void finish_recording() {
  try {
    // Work that the program has not waited for counts too.
    CUDA(cudaDeviceSynchronize)();
    constexpr std::uint32_t forced = 1;
    require_success(call_cupti("cuptiActivityFlushAll", forced));
    const std::scoped_lock lock(recorder().mutex);
    send_report({ActivityReport::State::recorded, busy_time(recorder().intervals), recorder().kernels});
  } catch (const GraderFault& fault) {
    send_failure(fault.what());
  }
}

}  // namespace

void record_activity(const std::string& library, int report_file) {
  recorder().report_file = report_file;
  try {
    recorder().library = dlopen(library.c_str(), RTLD_NOW);
    if (recorder().library == nullptr) throw GraderFault(dlerror());
    require_success(call_cupti("cuptiActivityRegisterCallbacks", &give_buffer, &take_buffer));
    for (const int kind : {copy_kind, memset_kind, kernel_kind})
      require_success(call_cupti("cuptiActivityEnable", kind));
    // Handlers run in reverse order. Started first, the runtime is still there when this one runs.
    CUDA(cudaFree)(nullptr);
    std::atexit(finish_recording);
  } catch (const GraderFault& fault) {
    send_failure(fault.what());
  }
}

}  // namespace warpgrade::gpu
