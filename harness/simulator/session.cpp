#include "simulator/session.hpp"

#include <cuda_runtime_api.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <utility>

#include <fmt/format.h>

#include "simulator/checkers/checkers.hpp"
#include "simulator/fixes/forgiveness.hpp"
#include "simulator/flow/copying_kernels.hpp"
#include "simulator/parallel/monitor.hpp"
#include "simulator/runtime/allocation_names.hpp"
#include "simulator/runtime/calls/calls.hpp"
#include "simulator/runtime/entry_buffers.hpp"
#include "simulator/runtime/graphs/capture.hpp"
#include "simulator/runtime/host_lines.hpp"
#include "simulator/runtime/host_pointers.hpp"
#include "simulator/runtime/progress.hpp"
#include "simulator/runtime/shutdown.hpp"
#include "simulator/runtime/summary.hpp"
#include "simulator/sampling/sampling.hpp"
#include "simulator/sampling/workload.hpp"
#include "system/errors.hpp"
#include "system/text/strings.hpp"

namespace warpgrade::sim {
namespace {

// A call counts against the instruction budget, so that an endless loop of calls ends the same way on every
// machine.
constexpr std::uint64_t instructions_per_call = 100;

const RuntimeCall* find_call(std::string_view name) {
  const auto& table = calls_by_name();
  // CUDA 12 renames some calls whose arguments are the same.
  if (name == "cudaGetDeviceProperties_v2" || name == "cudaEventElapsedTime_v2") name.remove_suffix(3);
  const auto found = table.find(name);
  return found == table.end() ? nullptr : found->second;
}

class Session {
 public:
  Session(const SimulatorJob& job, const SessionFiles& files)
      : job_(job),
        files_(files),
        runtime_(job, files.socket, files.mapped),
        lines_(job.module_path, runtime_.device.locations) {
    Monitor::subscribe(runtime_.device.observers);
    subscribe_checkers(runtime_.device.observers);
    if (job.follows_data) {
      DataFlow::subscribe(runtime_.device.observers);
      subscribe_copying_kernels(runtime_.device.observers);
    }
    install_fix(runtime_.device);
    publish_progress(runtime_.device);
    runtime_.device.program.gpu_frame_bytes = job.stack_frames;
    install_sampling(runtime_.device, [this] {
      std::vector<Function*> functions;
      functions.reserve(runtime_.kernels.size());
      for (const auto& kernel : runtime_.kernels) functions.push_back(kernel.second.function);
      std::erase(functions, nullptr);
      return functions;
    });
    runtime_.answer_watch.records_uploads = job.experiment == Experiment::scramble_host_view;
    runtime_.host.on_interruption = [this](const Request& request) { serve_interruption(request); };
    runtime_.host.locate = [this](const Request& request) { return lines_.locate(request); };
    runtime_.device.fetch_registered = [this](Region& region) {
      runtime_.host.read(region.base, {region.data, region.size});
      region.validity.set(0, region.size, ByteState::defined);
    };
  }

  SimulatorReport run() {
    try {
      serve_until_gone();
    } catch (const RunStopped&) {
      report_.stopped = true;
    }
    Device& device = runtime_.device;
    report_.device_failed = device.fault != DeviceFault::none;
    if (report_.returned && !report_.stopped && !report_.device_failed) {
      device.observers.notify(CleanExit{device});
      forgive_handled_errors();
    }
    report_.profile = summarise(runtime_.tracer.finish(runtime_.queue.timeline()));
    if (report_.returned) count_contributing();
    report_forbidden_libraries(runtime_);
    report_.findings = std::move(device.log.findings());
    conclude_sampling(device, report_);
    drop_consequences(report_.findings);
    return std::move(report_);
  }

 private:
  void count_contributing() {
    const Endpoints of_program{{host_storage}, {final_host_storage}, true};
    const auto counters = runtime_.tracer.count_contributing(runtime_.queue.timeline(),
                                                             buffers_ ? buffers_->endpoints() : of_program);
    if (counters != report_.profile.totals) report_.profile.contributing = counters;
  }

  void serve_until_gone() {
    try {
      while (true) {
        await_request();
        const Word result = dispatch(runtime_.host.receive());
        runtime_.guards.update();
        runtime_.host.finish(result);
      }
    } catch (const HostGone&) {
      return;
    } catch (const ptx::Unsupported& what) {
      runtime_.stop_unsupported(what.what());
    }
  }

  void await_request() {
    // A kernel may be waiting for a flag that the host sets without making any call.
    constexpr double poll_seconds = 0.002;
    while (!runtime_.queue.is_idle() && !wait_readable(files_.socket, poll_seconds))
      runtime_.queue.advance(false);
    const double patience = 20.0 + 5.0 * job_.limits.host_seconds;
    if (job_.waits_for_user || wait_readable(files_.socket, patience)) return;
    const bool has_line = runtime_.finding(FindingKind::timeout, "", "").line > 0;
    stop_by_clock(fmt::format("the host code did nothing for {} seconds{}", patience,
                              has_line ? " after this call" : ""),
                  "Look for a sleep, a deadlock, or a wait for input.");
  }

  [[noreturn]] void stop_by_clock(const std::string& message, const std::string& hint) {
    Finding finding = runtime_.finding(FindingKind::timeout, message, hint);
    finding.by_wall_clock = true;
    runtime_.device.log.stop(std::move(finding));
  }

  Word dispatch(const Request& request) {
    const std::string_view name = request.name.data();
    if (name == fault_request) return static_cast<Word>(judge_fault(request));
    if (name == begin_call_request) return begin_call(request.words[0]);
    if (name == end_call_request) return end_call(request.words[0]);
    // An entry's caller ends the program, so what happens then is not the submission's concern.
    if (name == shutdown_request) return static_cast<Word>(has_shut_down_ = !job_.entry);
    const bool per_thread = name.ends_with("_ptds") || name.ends_with("_ptsz");
    const RuntimeCall* call = find_call(per_thread ? name.substr(0, name.rfind('_')) : name);
    runtime_.call = {call != nullptr ? call->name : "", lines_.locate(request), request.thread, per_thread};
    if (call == nullptr) runtime_.stop_unsupported(std::string(name));
    charge_call();
    if (has_shut_down_ && !outlives_runtime(call->name)) return refuse_after_shutdown(runtime_, request);
    if (is_allocation_call(name)) ++runtime_.device.state.get<AllocationCalls>().made[runtime_.call.location];
    // A pool serves the asynchronous ones at once.
    if (in_call_ && is_allocation_call(name) && !contains(name, "Async")) record_allocation(runtime_.device);
    try {
      if (runtime_.sticky_error != cudaSuccess && !call->works_after_fault)
        throw ApiError{runtime_.sticky_error};
      check_call_against_captures(runtime_);
      return call->serve(runtime_, request);
    } catch (const ApiError& error) {
      runtime_.last_errors[request.thread] = error.code;
      // A kernel's fault, and what has invalidated a capture, have been reported where they happened.
      if (runtime_.sticky_error == cudaSuccess && error.code != cudaErrorStreamCaptureInvalidated)
        report_failure(error);
      return error.code;
    }
  }

  void charge_call() {
    std::uint64_t& left = runtime_.device.instructions_left;
    if (left <= instructions_per_call) {
      runtime_.device.log.stop(runtime_.finding(
          FindingKind::timeout, "the program makes more CUDA calls than the instruction budget allows",
          "Look for a loop that never ends, or a call for every single element."));
    }
    left -= instructions_per_call;
  }

  void report_failure(const ApiError& error) {
    FindingLog& log = runtime_.device.log;
    log.report(
        {error.kind, runtime_.call.location, unknown_location, static_cast<std::uint16_t>(error.code + 16)},
        [&] {
          if (error.kind != FindingKind::api_error)
            return runtime_.finding(error.kind, error.why, error.hint);
          failures_.emplace_back(log.findings().size(), error.code);
          return runtime_.finding(
              error.kind,
              fmt::format("{} fails with {}: {}",
                          runtime_.call.name.starts_with("__cudaLaunch") ? std::string_view("the launch")
                                                                         : runtime_.call.name,
                          cudaGetErrorName(error.code), error.why),
              error.hint.empty() ? "Check what every CUDA call returns." : error.hint);
        });
  }

  // A program that looked at an error and still came to its end has dealt with it.
  void forgive_handled_errors() {
    for (const auto& [position, code] : failures_) {
      if (runtime_.errors_looked_at.contains(code))
        runtime_.device.log.findings()[position].severity = Severity::warning;
    }
  }

  void serve_interruption(const Request& request) {
    if (std::string_view(request.name.data()) != fault_request) {
      runtime_.call.location = lines_.locate(request);
      runtime_.report(FindingKind::api_error,
                      "a host function in a stream makes a CUDA call, which is not permitted",
                      "Make the call outside it.", Severity::error);
      return runtime_.host.finish(cudaErrorNotPermitted);
    }
    const FaultVerdict verdict = judge_fault(request);
    runtime_.guards.update();
    runtime_.host.finish(static_cast<Word>(verdict));
  }

  FaultVerdict judge_fault(const Request& request) {
    const auto signal = static_cast<int>(request.words[0]);
    const HostAccess access{request.words[1], request.words[2] != 0, lines_.locate(request)};
    Region* region = signal == SIGSEGV ? runtime_.device.memory.nearest(access.address) : nullptr;
    if (region != nullptr && region->kind != RegionKind::registered)
      return runtime_.guards.judge(*region, access);
    runtime_.call.location = access.location;
    if (signal == SIGXCPU) {
      stop_by_clock(fmt::format("the host code used up its {} of processor time",
                                count_of(job_.limits.host_seconds, "second")),
                    "Look for a loop that never ends.");
    }
    if (request.words[3] == ENOMEM) {
      runtime_.device.log.stop(
          runtime_.finding(FindingKind::memory_limit,
                           fmt::format("the host code crashes after being refused memory; it may use {} MB",
                                       job_.limits.memory_mb),
                           "Look for a wrong size in a malloc, a new or a vector."));
    }
    const std::map<int, const char*> hints = {
        {SIGSEGV,
         "Look for a null or stale pointer, an index past the end of a host array, endless recursion, or a "
         "very large array on the stack."},
        {SIGFPE, "Look for an integer division by zero."},
        {SIGABRT,
         "Look for a failed assertion, an exception that nothing catches, or a free of memory that is freed "
         "already or not from malloc; the program's output may say which."},
    };
    Finding crash =
        runtime_.finding(FindingKind::crash, fmt::format("the host code crashes ({})", strsignal(signal)),
                         hints.contains(signal) ? hints.at(signal) : "");
    if (request.words[6] != 0 && signal != SIGFPE) {
      blame_heap_overrun(runtime_.device.locations, request.words[4],
                         lines_.locate({.frames = {request.words[5]}}), crash);
    }
    runtime_.device.log.stop(std::move(crash));
  }

  Word begin_call(Word arguments) {
    if (!job_.entry || in_call_ || calls_made_ == job_.calls) return 0;
    if (!buffers_) buffers_.emplace(runtime_, *job_.entry, files_.data);
    runtime_.tracer.restart();
    runtime_.queue.timeline().forget_slots();
    const std::vector<Word> values = buffers_->prepare(calls_made_ + 1 == job_.calls);
    runtime_.host.write(arguments, std::as_bytes(std::span(values)));
    in_call_ = true;
    return 1;
  }

  Word end_call(Word result) {
    if (job_.entry && !std::exchange(in_call_, false)) return 0;
    report_.return_bits = result;
    if (buffers_) buffers_->collect(report_);
    report_.returned = ++calls_made_ >= job_.calls;
    if (!job_.entry && !runtime_.device.printed.empty()) {
      Finding finding = runtime_.finding(
          FindingKind::unsynchronized,
          "main returns without waiting for a kernel, so what it prints may never appear on a GPU",
          "Call cudaDeviceSynchronize() before the end.");
      finding.severity = Severity::warning;
      runtime_.device.log.findings().push_back(std::move(finding));
      runtime_.deliver_printed();
    }
    return 0;
  }

  const SimulatorJob& job_;
  SessionFiles files_;
  Runtime runtime_;
  HostLines lines_;
  std::optional<EntryBuffers> buffers_;
  unsigned calls_made_ = 0;
  bool in_call_ = false;
  bool has_shut_down_ = false;
  std::vector<std::pair<std::size_t, cudaError_t>> failures_;  // positions in the log
  SimulatorReport report_;
};

}  // namespace

SimulatorReport run_session(const SimulatorJob& job, const SessionFiles& files) {
  const SimulatorJob fixed = with_entry_fixed(job);
  return Session(fixed, files).run();
}

}  // namespace warpgrade::sim
