// One thread's call of the device's runtime.
#pragma once

#include "simulator/isa/builtin_call.hpp"
#include "simulator/runtime/children/child_work.hpp"

namespace warpgrade::sim {

struct DeviceCall : BuiltinCall {
  Runtime& runtime;
  bool defaults_to_own_stream = false;  // stream 0 is the thread's own

  Offspring& offspring() const { return warp.launch.state.get<Offspring>(); }
  DeviceStream stream(std::size_t index) const;
  // Adds the work to the stream that is the argument of that index.
  void issue(std::size_t stream_index, const Operation& operation, Work work) const;
};

// `<<<>>>` asks for a buffer, stores the arguments in it, and launches that.
Word get_parameter_buffer(const DeviceCall& call);
Word launch_child(const DeviceCall& call);

}  // namespace warpgrade::sim
