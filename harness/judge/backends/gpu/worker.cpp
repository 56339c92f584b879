#include "judge/backends/gpu/worker.hpp"

#include <driver_types.h>
#include <sys/socket.h>

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "system/errors.hpp"
#include "system/parallel.hpp"
#include "system/stopwatch.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

// For the steps that run none of the student's code.
constexpr double generous_seconds = 120;

const char* hint_for(const Case& test_case, FindingKind kind) {
  if (kind == FindingKind::use_after_free) return freed_argument_hint;
  if (!test_case.timed) return "The simulator names the line: run the check with --backend sim.";
  if (kind == FindingKind::timeout)
    return "At this size it is too slow, or a loop never ends. Look for a counter that overflows.";
  return "This case is too large for the simulator. If the smaller ones show nothing, look for an index that "
         "overflows, or a grid or an allocation beyond the GPU's limits. compute-sanitizer names the line.";
}

std::string error_name(const gpu::StepReply& reply) {
  const std::string_view name(reply.error_name.data(), reply.error_name.size());
  return printable_line(name.substr(0, name.find('\0')));
}

// Nothing if a program cannot have caused the error.
std::optional<FindingKind> kind_of_fault(int error) {
  switch (error) {
    case cudaErrorIllegalAddress:
    case cudaErrorInvalidAddressSpace: return FindingKind::out_of_bounds;
    case cudaErrorMisalignedAddress: return FindingKind::misaligned;
    case cudaErrorAssert:
    case cudaErrorLaunchFailure:
    case cudaErrorIllegalInstruction:
    case cudaErrorHardwareStackError:
    case cudaErrorInvalidPc: return FindingKind::crash;
    case cudaErrorLaunchTimeout: return FindingKind::timeout;
    case cudaErrorInvalidValue:
      return FindingKind::use_after_free;  // the entry has freed the caller's buffers
    default: return std::nullopt;
  }
}

}  // namespace

GpuWorker::GpuWorker(const Confinement& confinement, const Toolkit& toolkit, const Card& card,
                     const Task& task, const Build& build)
    : task_(task) {
  std::uint64_t largest = 0;
  for (const Case& test_case : task.cases)
    largest = std::max(largest, lay_out(task, test_case).call.data_bytes);
  data_file_ = make_memory_file(largest);
  data_ = Mapping(data_file_.get(), largest);
  auto [own_end, driver_end] = make_socket_pair();
  socket_ = std::move(own_end);
  Command command = gpu_driver_command(
      toolkit, card,
      {"entry", build.module, std::to_string(driver_end.get()), std::to_string(data_file_.get())},
      scratch_.path());
  provide_module(command, build);
  command.shared = {data_file_.get()};
  command.handed_over.push_back(std::move(driver_end));
  // Time is limited step by step, and waiting for the GPU keeps a processor busy. The case's own data is not
  // the student's.
  command.limits = host_limits(task.limits);
  command.limits.wall_seconds = command.limits.cpu_seconds = 1'000'000;
  command.limits.memory_bytes += 3 * largest + (1ULL << 30);
  sandbox_.emplace(confinement, std::move(command));
}

gpu::StepReply GpuWorker::perform(gpu::Step step, double seconds, std::string_view payload) {
  const gpu::StepRequest request{step, payload.size()};
  if (write_exactly(socket_.get(), &request, sizeof request))
    write_exactly(socket_.get(), payload.data(), payload.size());
  gpu::StepReply reply;
  const bool in_time = wait_readable(socket_.get(), seconds);
  const bool answered = in_time && recv(socket_.get(), &reply, sizeof reply, MSG_DONTWAIT) == sizeof reply;
  if (answered && reply.error == cudaSuccess) return reply;

  if (answered || !in_time || !sandbox_->ends_within(generous_seconds)) sandbox_->stop();
  WorkerFailed failure{.process = sandbox_->wait()};
  const bool entry_has_run = step == gpu::Step::call || last_call_;
  if (answered) {
    const std::optional<FindingKind> kind = kind_of_fault(reply.error);
    if (!kind || !entry_has_run) throw GraderFault("the GPU fails with " + error_name(reply));
    const std::string message = kind == FindingKind::use_after_free
                                    ? "on the GPU it frees a buffer that belongs to its caller"
                                    : "on the GPU it ends with " + error_name(reply);
    failure.finding = {*kind, message, hint_for(*loaded_, *kind)};
    failure.finding.by_wall_clock = kind == FindingKind::timeout;
  } else if (!in_time) {
    if (step != gpu::Step::call) throw GraderFault("the GPU does not respond");
    failure.finding = {
        FindingKind::timeout,
        fmt::format("on the GPU it does not end within {}", count_of(task_.limits.gpu_seconds, "second")),
        hint_for(*loaded_, FindingKind::timeout)};
    failure.finding.by_wall_clock = true;
  } else {
    failure.finding = explain_ending(failure.process, true);
  }
  throw WorkerFailed(std::move(failure));
}

void GpuWorker::load(const Case& test_case) {
  if (std::exchange(loaded_, &test_case) == &test_case) return;
  layout_ = lay_out(task_, test_case);
  // The driver would take the data file's new pages from the system on one thread.
  run_over_memory(layout_.call.data_bytes,
                  [&](std::size_t start, std::size_t length) { data_.populate(start, length); });
  perform(gpu::Step::allocate, generous_seconds, encode(layout_.call));
}

CallTimes GpuWorker::call(const CaseInputs& inputs, unsigned variant) {
  const Stopwatch since_release;
  inputs.write(data_.bytes(), variant);
  const double turnaround = perform(gpu::Step::fill, generous_seconds).seconds;
  const Stopwatch since_call;
  last_call_ = perform(gpu::Step::call, task_.limits.gpu_seconds);
  const double observed = since_call.seconds();
  const double late = std::max(0.0, perform(gpu::Step::collect, generous_seconds).seconds);
  return {last_call_->seconds + late, observed + late, since_release.seconds(), turnaround};
}

std::string_view GpuWorker::answer() const {
  return finish_answer(layout_, data_.bytes(), last_call_->return_bits);
}

std::optional<Finding> GpuWorker::ignored_failure() const {
  if (!last_call_ || last_call_->ignored_error == cudaSuccess) return std::nullopt;
  return Finding{FindingKind::api_error,
                 fmt::format("on the GPU a call or a launch fails with {}, and nothing checks it",
                             error_name(*last_call_)),
                 hint_for(*loaded_, FindingKind::api_error)};
}

}  // namespace warpgrade
