// The two things that a checker builds on: subscriptions to events, and state of its own.
#include "simulator/machine/events.hpp"
#include "simulator/machine/observer_state.hpp"
#include "tests/support/testing.hpp"

namespace warpgrade::testing {
namespace {

TEST_CASE("observers: an event reaches its own subscribers in their order") {
  struct Ping {
    std::string& heard;
  };
  struct Pong {
    std::string& heard;
  };
  sim::ObserversOf<Ping, Pong> observers;
  observers.subscribe<Ping>([](const Ping& event) { event.heard += "first "; });
  observers.subscribe<Pong>([](const Pong& event) { event.heard += "other "; });
  observers.subscribe<Ping>([](const Ping& event) { event.heard += "second"; });
  std::string heard;
  observers.notify(Ping{heard});
  CHECK(heard == "first second");
}

TEST_CASE("observers: state is separate for each type and owner and starts afresh") {
  struct Loads {
    int count = 0;
  };
  struct Budget {
    int count = 5;
  };
  sim::ObserverState first;
  sim::ObserverState second;
  Loads& loads = first.get<Loads>();
  --first.get<Budget>().count;
  loads.count = 3;
  CHECK(first.get<Loads>().count == 3);
  CHECK(first.get<Budget>().count == 4);
  CHECK(second.find<Budget>() == nullptr);
  CHECK(first.find<Loads>() == &loads);
  CHECK(second.get<Budget>().count == 5);
  first.reset();
  CHECK(first.get<Loads>().count == 0);
  CHECK(first.get<Budget>().count == 5);
}

}  // namespace
}  // namespace warpgrade::testing
