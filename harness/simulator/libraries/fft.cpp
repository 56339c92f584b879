// cuFFT's calls.
#include <cuda_runtime_api.h>
#include <library_types.h>

#include <utility>

#include <fmt/format.h>

#include "simulator/libraries/fft_plan.hpp"
#include "simulator/libraries/library_call.hpp"

namespace warpgrade::sim {
namespace {

constexpr LibraryStatus fft_invalid_plan{1, "CUFFT_INVALID_PLAN"};
constexpr LibraryStatus fft_invalid_type{3, "CUFFT_INVALID_TYPE"};
constexpr LibraryStatus fft_invalid_value{4, "CUFFT_INVALID_VALUE"};
constexpr LibraryStatus fft_exec_failed{6, "CUFFT_EXEC_FAILED"};
constexpr LibraryStatus fft_invalid_size{8, "CUFFT_INVALID_SIZE"};
constexpr LibraryTraits cufft{"cufft", fft_invalid_value, fft_exec_failed};

enum FftType : int {
  fft_c2c = 0x29,
  fft_r2c = 0x2a,
  fft_c2r = 0x2c,
  fft_z2z = 0x69,
  fft_d2z = 0x6a,
  fft_z2d = 0x6c
};

// The simulator needs no work area, but programs expect to allocate one.
constexpr std::size_t work_area_bytes = 256;

struct FftHandle {
  std::optional<FftPlan> plan;  // cufftCreate makes none
  std::string_view type;
  StreamHandle stream;
};

struct FftHandles {
  std::map<int, FftHandle> live;
  int last = 0;
};

FftHandle& fft_handle(Runtime& runtime, int number) {
  auto& live = runtime.device.state.get<FftHandles>().live;
  const auto found = live.find(number);
  if (found == live.end()) {
    throw LibraryError{fft_invalid_plan, "the plan was never made, or has been destroyed",
                       "Make it with cufftPlan1d or its kin, and call cufftDestroy after its last use."};
  }
  return found->second;
}

// The sizes are in cuFFT's order, the fastest last.
FftHandle planned(const std::vector<int>& sizes, int type, int batch) {
  static const std::map<int, std::string_view> names = {{fft_c2c, "C2C"}, {fft_r2c, "R2C"}, {fft_c2r, "C2R"},
                                                        {fft_z2z, "Z2Z"}, {fft_d2z, "D2Z"}, {fft_z2d, "Z2D"}};
  if (!names.contains(type)) throw LibraryError{fft_invalid_type, "there is no such type of transform"};
  if (batch < 1 || std::ranges::min(sizes) < 1)
    throw LibraryError{fft_invalid_size, "each size, and that of the batch, must be at least 1"};
  const auto element = [](char letter) {
    return ElementType{letter == 'C' || letter == 'R' ? ElementType::Part::single : ElementType::Part::twice,
                       letter == 'C' || letter == 'Z'};
  };
  const std::string_view name = names.at(type);
  FftPlan plan{.rank = sizes.size(), .batch = batch, .input = element(name[0]), .output = element(name[2])};
  std::ranges::reverse_copy(sizes, plan.sizes.begin());
  return {plan, name};
}

FftHandle plan_1d(Runtime& /*runtime*/, int nx, int type, int batch) {
  return planned({nx}, type, batch);
}
FftHandle plan_2d(Runtime& /*runtime*/, int nx, int ny, int type) {
  return planned({nx, ny}, type, 1);
}
FftHandle plan_3d(Runtime& /*runtime*/, int nx, int ny, int nz, int type) {
  return planned({nx, ny, nz}, type, 1);
}

// The 64-bit forms take long long wherever the others take int.
template <typename Size>
FftHandle plan_many(Runtime& runtime, int rank, Word sizes, Word inembed, Size istride, Size idist,
                    Word onembed, Size ostride, Size odist, int type, Size batch) {
  require(rank >= 1 && rank <= 3, "the rank must be 1, 2 or 3");
  const auto narrowed = [&](Size number) {
    if (!std::in_range<int>(number)) runtime.stop_unsupported("a transform with a size of more than 32 bits");
    return static_cast<int>(number);
  };
  const auto read_sizes = [&](Word address) {
    std::vector<int> numbers(rank);
    for (std::size_t axis = 0; axis < numbers.size(); ++axis)
      numbers[axis] = narrowed(runtime.host.get(HostPointer<Size>{address + axis * sizeof(Size)}));
    return numbers;
  };
  FftHandle handle = planned(read_sizes(sizes), type, narrowed(batch));
  if (inembed == 0 || onembed == 0) return handle;
  const auto layout = [&](Word embedding, Size stride, Size distance) {
    require(stride > 0 && distance > 0,
            "with inembed and onembed, the strides and distances must be positive");
    const std::vector<int> outer = read_sizes(embedding);
    return FftPlan::Layout{{outer.back(), rank > 1 ? outer[rank - 2] : 1}, narrowed(stride), distance};
  };
  if (handle.plan) handle.plan->layouts = {layout(inembed, istride, idist), layout(onembed, ostride, odist)};
  return handle;
}

void add_fft_handle(Runtime& runtime, HostPointer<int> result, const FftHandle& handle) {
  auto& handles = runtime.device.state.get<FftHandles>();
  runtime.host.put(result, ++handles.last);
  handles.live[handles.last] = handle;
}

void report_work_area(Runtime& runtime, HostPointer<std::size_t> bytes) {
  if (bytes.address != 0) runtime.host.put(bytes, work_area_bytes);
}

// Three families of calls take the arguments of one way to plan.
template <auto plan, typename = decltype(plan)>
struct Planning;

template <auto plan, typename... Arguments>
struct Planning<plan, FftHandle (*)(Runtime&, Arguments...)> {
  static void create(Runtime& runtime, HostPointer<int> result, Arguments... arguments) {
    add_fft_handle(runtime, result, plan(runtime, arguments...));
  }
  static void make(Runtime& runtime, int number, Arguments... arguments, HostPointer<std::size_t> bytes) {
    FftHandle& handle = fft_handle(runtime, number);
    const FftHandle made = plan(runtime, arguments...);
    handle = {made.plan, made.type, handle.stream};
    report_work_area(runtime, bytes);
  }
  static void estimate(Runtime& runtime, Arguments... arguments, HostPointer<std::size_t> bytes) {
    plan(runtime, arguments...);
    report_work_area(runtime, bytes);
  }
};

void make_typed_plan(Runtime& runtime, int number, int rank, Word sizes, Word inembed, std::int64_t istride,
                     std::int64_t idist, int input_type, Word onembed, std::int64_t ostride,
                     std::int64_t odist, int output_type, std::int64_t batch,
                     HostPointer<std::size_t> bytes) {
  static const std::map<std::pair<int, int>, int> types = {
      {{CUDA_C_32F, CUDA_C_32F}, fft_c2c}, {{CUDA_R_32F, CUDA_C_32F}, fft_r2c},
      {{CUDA_C_32F, CUDA_R_32F}, fft_c2r}, {{CUDA_C_64F, CUDA_C_64F}, fft_z2z},
      {{CUDA_R_64F, CUDA_C_64F}, fft_d2z}, {{CUDA_C_64F, CUDA_R_64F}, fft_z2d}};
  const auto type = types.find({input_type, output_type});
  if (type == types.end())
    runtime.stop_unsupported("cufftXtMakePlanMany for other types than float and double");
  Planning<plan_many<std::int64_t>>::make(runtime, number, rank, sizes, inembed, istride, idist, onembed,
                                          ostride, odist, type->second, batch, bytes);
}

void create_fft(Runtime& runtime, HostPointer<int> result) {
  add_fft_handle(runtime, result, {});
}

void destroy_fft(Runtime& runtime, int number) {
  fft_handle(runtime, number);
  runtime.device.state.get<FftHandles>().live.erase(number);
  wait_for_device(runtime);
}

void get_fft_version(Runtime& runtime, HostPointer<int> version) {
  runtime.host.put(version, (CUDART_VERSION / 1000 - 1) * 1000);
}

void set_fft_stream(Runtime& runtime, int number, StreamHandle stream) {
  fft_handle(runtime, number).stream = stream;
}

void accept_fft_setting(Runtime& runtime, int number) {
  fft_handle(runtime, number);
}

void get_work_area(Runtime& runtime, int number, HostPointer<std::size_t> bytes) {
  fft_handle(runtime, number);
  report_work_area(runtime, bytes);
}

void execute_fft(Runtime& runtime, int number, Word input, Word output, int direction) {
  const FftHandle& handle = fft_handle(runtime, number);
  if (!handle.plan)
    throw LibraryError{fft_invalid_plan, "the handle has no plan yet", "Call cufftMakePlan first."};
  const FftPlan plan = *handle.plan;
  if (runtime.call.name != "cufftXtExec" && !runtime.call.name.ends_with(handle.type)) {
    // cuFFT does not notice.
    return runtime.report(FindingKind::api_error,
                          fmt::format("{} is given a plan for CUFFT_{}", runtime.call.name, handle.type),
                          fmt::format("Call cufftExec{}, or make a plan of the other type.", handle.type),
                          Severity::error);
  }
  const bool has_direction = plan.input.is_complex && plan.output.is_complex;
  require(!has_direction || direction == -1 || direction == 1,
          "the direction is neither CUFFT_FORWARD nor CUFFT_INVERSE");
  const bool inverse = has_direction ? direction == 1 : plan.input.is_complex;
  issue_library_job(runtime, {.stream = handle.stream, .body = [=](LibraryWork& work) {
                                run_fft(work, plan, input, output, inverse);
                              }});
}

}  // namespace

std::span<const RuntimeCall> fft_calls() {
  static constexpr auto table = std::to_array<RuntimeCall>({
      library_call<cufft, create_fft>("cufftCreate"),
      library_call<cufft, destroy_fft>("cufftDestroy"),
      library_call<cufft, get_fft_version>("cufftGetVersion"),
      library_call<cufft, set_fft_stream>("cufftSetStream"),
      library_call<cufft, accept_fft_setting>("cufftSetAutoAllocation"),
      library_call<cufft, accept_fft_setting>("cufftSetWorkArea"),
      library_call<cufft, get_work_area>("cufftGetSize"),
      library_call<cufft, Planning<plan_1d>::create>("cufftPlan1d"),
      library_call<cufft, Planning<plan_2d>::create>("cufftPlan2d"),
      library_call<cufft, Planning<plan_3d>::create>("cufftPlan3d"),
      library_call<cufft, Planning<plan_many<int>>::create>("cufftPlanMany"),
      library_call<cufft, Planning<plan_1d>::make>("cufftMakePlan1d"),
      library_call<cufft, Planning<plan_2d>::make>("cufftMakePlan2d"),
      library_call<cufft, Planning<plan_3d>::make>("cufftMakePlan3d"),
      library_call<cufft, Planning<plan_many<int>>::make>("cufftMakePlanMany"),
      library_call<cufft, Planning<plan_1d>::estimate>("cufftEstimate1d"),
      library_call<cufft, Planning<plan_2d>::estimate>("cufftEstimate2d"),
      library_call<cufft, Planning<plan_3d>::estimate>("cufftEstimate3d"),
      library_call<cufft, Planning<plan_many<int>>::estimate>("cufftEstimateMany"),
      library_call<cufft, Planning<plan_many<std::int64_t>>::make>("cufftMakePlanMany64"),
      library_call<cufft, make_typed_plan>("cufftXtMakePlanMany"),
      library_call<cufft, execute_fft>("cufftXtExec"),
      library_call<cufft, execute_fft>("cufftExecC2C"),
      library_call<cufft, execute_fft>("cufftExecR2C"),
      library_call<cufft, execute_fft>("cufftExecC2R"),
      library_call<cufft, execute_fft>("cufftExecZ2Z"),
      library_call<cufft, execute_fft>("cufftExecD2Z"),
      library_call<cufft, execute_fft>("cufftExecZ2D"),
  });
  return table;
}

}  // namespace warpgrade::sim
