// Hints about a stream and the L2 cache. They change no result, and are only kept to be read back.
#include <cuda_runtime_api.h>

#include "simulator/runtime/calls/calls.hpp"

namespace warpgrade::sim {
namespace {

// By the stream's number.
struct StreamAttributes {
  std::map<unsigned, std::map<int, cudaLaunchAttributeValue>> values;
};

std::map<int, cudaLaunchAttributeValue>& attributes_of_stream(Runtime& runtime, StreamHandle stream) {
  return runtime.device.state.get<StreamAttributes>().values[runtime.stream(stream).number];
}

void require_stream_attribute(int attribute) {
  require(attribute == cudaLaunchAttributeAccessPolicyWindow ||
              attribute == cudaLaunchAttributeSynchronizationPolicy ||
              attribute == cudaLaunchAttributePriority || attribute == cudaLaunchAttributeMemSyncDomainMap ||
              attribute == cudaLaunchAttributeMemSyncDomain,
          "a stream has no such attribute");
}

void set_stream_attribute(Runtime& runtime, StreamHandle stream, int attribute,
                          HostPointer<cudaLaunchAttributeValue> pointer) {
  require_stream_attribute(attribute);
  const cudaLaunchAttributeValue value = runtime.host.get(pointer);
  if (attribute == cudaLaunchAttributeAccessPolicyWindow) {
    const float ratio = value.accessPolicyWindow.hitRatio;
    require(ratio >= 0 && ratio <= 1, "hitRatio is not between 0 and 1");
  }
  if (attribute == cudaLaunchAttributePriority) runtime.stream(stream).priority = value.priority;
  attributes_of_stream(runtime, stream)[attribute] = value;
}

void get_stream_attribute(Runtime& runtime, StreamHandle stream, int attribute,
                          HostPointer<cudaLaunchAttributeValue> result) {
  require_stream_attribute(attribute);
  cudaLaunchAttributeValue value = attributes_of_stream(runtime, stream)[attribute];
  if (attribute == cudaLaunchAttributePriority) value.priority = runtime.stream(stream).priority;
  runtime.host.put(result, value);
}

void copy_stream_attributes(Runtime& runtime, StreamHandle to, StreamHandle from) {
  attributes_of_stream(runtime, to) = attributes_of_stream(runtime, from);
  runtime.stream(to).priority = runtime.stream(from).priority;
}

}  // namespace

std::span<const RuntimeCall> stream_attribute_calls() {
  static constexpr auto table = std::to_array<RuntimeCall>({
      {"cudaStreamSetAttribute", serve<set_stream_attribute>},
      {"cudaStreamGetAttribute", serve<get_stream_attribute>},
      {"cudaStreamCopyAttributes", serve<copy_stream_attributes>},
      {"cudaCtxResetPersistingL2Cache", serve<accept_call>},
  });
  return table;
}

}  // namespace warpgrade::sim
