// Dynamic parallelism: the streams, events and children of one grid.
// Children run once their parent's grid has ended, each with all of its descendants, and tail launches last.
// CUDA allows that order, and machine/family.hpp says what it guarantees.
#pragma once

#include "simulator/machine/family.hpp"
#include "simulator/runtime/runtime.hpp"

namespace warpgrade::sim {

// A thread's view of a stream's handle, of which some name another stream in each block or thread.
struct DeviceStream {
  Word handle = 0;
  std::uint64_t block = 0;
  unsigned thread = 0;
};

// It lives in the `state` of the grid's launch. Its functions throw ApiError as the device's runtime fails.
class Offspring {
 public:
  Word create_stream(Runtime& runtime);
  void destroy_stream(Word handle);
  Word create_event(Runtime& runtime);
  void destroy_event(Word handle);
  void record_event(Word event, const DeviceStream& stream);
  void wait_for_event(const DeviceStream& stream, Word event);

  // `most_pending` is the device's room for launches that have not ended.
  void add_child(Launch& parent, const DeviceStream& stream, const Operation& operation, Work work,
                 std::size_t most_pending);
  std::list<Work> take();

 private:
  struct Lane {
    std::uint32_t issued_below = 0;  // the position after that of its latest child
    std::shared_ptr<const ChildrenAwaited> awaited;
  };

  Word lane_of(const DeviceStream& stream) const;
  Word lane_for_events(const DeviceStream& stream) const;
  ChildrenAwaited& device_event_at(Word handle);

  std::set<Word> streams_;
  std::map<Word, Lane> lanes_;
  std::map<Word, ChildrenAwaited> events_;
  std::list<Work> children_;
  std::list<Work> tails_;
  std::string_view place_;  // of the children, in messages
};

// Passes the children that a grid has issued to the next call of take_children().
void hand_over_children(Launch& launch);
std::list<Work> take_children(Device& device);

}  // namespace warpgrade::sim
