// What the simulator counts, in total, per kernel and per source line, and its modelled timeline.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warpgrade {

enum class Counter : std::uint8_t {
#define COUNTER(name, fold) name,
#include "evidence/counter_list.inc"
#undef COUNTER
};

inline constexpr std::array all_counters = {
#define COUNTER(name, fold) Counter::name,
#include "evidence/counter_list.inc"
#undef COUNTER
};

std::string_view name_of(Counter counter);
std::optional<Counter> counter_named(std::string_view name);

class Counters {
 public:
  double& operator[](Counter counter) { return values_[static_cast<std::size_t>(counter)]; }
  double operator[](Counter counter) const { return values_[static_cast<std::size_t>(counter)]; }

  // Combines by the counter's own rule: sum, maximum or minimum.
  void record(Counter counter, double value);
  void merge(const Counters& other);

  bool operator==(const Counters&) const = default;

 private:
  std::array<double, all_counters.size()> values_{};
};

struct LineProfile {
  std::string file;
  int line = 0;
  Counters counters;
};

struct KernelProfile {
  std::string name;
  std::string symbol;
  std::vector<unsigned> grid;  // of its largest launch
  std::vector<unsigned> block;
  Counters counters;
  std::vector<LineProfile> lines;
};

enum class Engine : std::uint8_t { compute, upload, download };

// One copy or kernel on the modelled timeline, in microseconds.
struct TimelineEntry {
  std::string name;
  Engine engine = Engine::compute;
  unsigned stream = 0;
  double start = 0;
  double end = 0;
  std::string file;
  int line = 0;
};

struct Profile {
  Counters totals;
  std::vector<KernelProfile> kernels;
  std::vector<TimelineEntry> timeline;  // its beginning, if it is long
  std::vector<KernelProfile> launches;  // as a Trace holds them; stored evidence leaves them out
  // The totals of the work that carries the input to the answer, if they are known and differ.
  std::optional<Counters> contributing;

  const Counters& counters_for_rules() const { return contributing ? *contributing : totals; }
};

}  // namespace warpgrade
