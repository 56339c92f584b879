// The line on a terminal that says how far a simulated program has come.
#pragma once

#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>

#include "protocol/progress.hpp"
#include "system/descriptor.hpp"
#include "system/mapping.hpp"
#include "system/stopwatch.hpp"

namespace warpgrade {

// "simulating blur (launch 3): 120 of 4096 blocks, 2%, about 40 s left". The rate is 0 if unknown.
std::string describe_progress(const ProgressRecord& record, double blocks_per_second);

// Redraws the line on standard error for as long as it lives, if that is a terminal, and leaves nothing of
// it.
class ProgressLine {
 public:
  ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  // Holds the ProgressRecord. Negative without a terminal.
  int file() const { return file_.get(); }
  // Writes other output, clear of the line.
  void print(int descriptor, std::string_view text);

 private:
  void redraw();
  void show(const std::string& text);

  Descriptor file_;
  Mapping record_;
  std::mutex mutex_;
  std::condition_variable ended_;
  bool has_ended_ = false;
  std::size_t column_ = 0;  // at which other output has left the cursor
  std::size_t shown_ = 0;   // the width of the line
  unsigned busy_ticks_ = 0;
  // When the latest launch was first seen.
  std::uint64_t launch_ = 0;
  std::uint64_t blocks_then_ = 0;
  Stopwatch since_then_;
  std::thread thread_;
};

}  // namespace warpgrade
