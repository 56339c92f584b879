#include "output/terminal/progress_line.hpp"

#include <unistd.h>

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "output/terminal/terminal.hpp"
#include "system/files.hpp"
#include "system/text/encoding.hpp"

namespace warpgrade {

std::string describe_progress(const ProgressRecord& record, double blocks_per_second) {
  std::string text = "simulating ";
  for (const char character : record.kernel) {
    if (character == '\0') break;
    text += character >= ' ' && character <= '~' ? character : '?';
  }
  if (const std::uint64_t launches = record.launches; launches > 1)
    text += fmt::format(" (launch {})", launches);
  const std::uint64_t blocks = record.blocks;
  const std::uint64_t done = std::min<std::uint64_t>(record.blocks_done, blocks);
  if (blocks <= 1) return text;
  text += fmt::format(": {} of {} blocks, {}%", done, blocks,
                      std::floor(100 * static_cast<double>(done) / static_cast<double>(blocks)));
  if (blocks_per_second <= 0) return text;
  const double seconds = std::ceil(static_cast<double>(blocks - done) / blocks_per_second);
  return text + (seconds < 100 ? fmt::format(", about {} s left", seconds)
                               : fmt::format(", about {} min left", std::round(seconds / 60)));
}

ProgressLine::ProgressLine() {
  if (isatty(STDERR_FILENO) == 0 || environment_value("TERM") == "dumb") return;
  file_ = make_memory_file(sizeof(ProgressRecord));
  record_ = Mapping(file_.get(), sizeof(ProgressRecord));
  thread_ = std::thread([this] {
    std::unique_lock lock(mutex_);
    while (!ended_.wait_for(lock, std::chrono::milliseconds(200), [&] { return has_ended_; })) redraw();
    show("");
  });
}

ProgressLine::~ProgressLine() {
  if (!thread_.joinable()) return;
  {
    const std::scoped_lock lock(mutex_);
    has_ended_ = true;
  }
  ended_.notify_one();
  thread_.join();
}

void ProgressLine::print(int descriptor, std::string_view text) {
  const std::scoped_lock lock(mutex_);
  show("");
  write_exactly(descriptor, text.data(), text.size());
  if (!file_ || isatty(descriptor) == 0) return;
  const std::size_t line_end = text.find_last_of("\r\n");
  if (line_end != std::string_view::npos) column_ = 0;
  constexpr std::size_t tab_width = 8;
  text.remove_prefix(line_end + 1);
  column_ += display_width(text) + tab_width * std::ranges::count(text, '\t');
}

void ProgressLine::redraw() {
  const auto& record = *reinterpret_cast<const ProgressRecord*>(record_.data());
  const std::uint64_t done = record.blocks_done;
  const std::uint64_t launch = record.launches;
  const bool is_new = std::exchange(launch_, launch) != launch;
  if (is_new || done < blocks_then_) {
    blocks_then_ = done;
    since_then_ = {};
  }
  // A short run shows nothing, and neither does a program that sits at a prompt or runs in the background.
  constexpr unsigned quiet_ticks = 3;
  const pid_t foreground = tcgetpgrp(STDERR_FILENO);
  if (!(is_new || record.is_running) || (foreground >= 0 && foreground != getpgrp())) return show("");
  if (++busy_ticks_ <= quiet_ticks) return;
  const double seconds = since_then_.seconds();
  show(describe_progress(record, seconds < 1 ? 0 : static_cast<double>(done - blocks_then_) / seconds));
}

void ProgressLine::show(const std::string& text) {
  if (text.empty() && shown_ == 0) return;
  const Palette palette = Palette::for_descriptor(STDERR_FILENO);
  const std::size_t columns = palette.columns > 0 ? palette.columns : 80;
  // A line that wrapped could not be taken back.
  const std::size_t room = columns - std::min(columns, column_ + 1);
  const std::string fitted = ((column_ > 0 && !text.empty() ? " " : "") + text).substr(0, room);
  const std::string back = column_ == 0 ? "\r" : std::string(shown_, '\b');
  const std::string drawn = back + palette.paint(Tone::faint, fitted) + "\x1b[K";
  write_exactly(STDERR_FILENO, drawn.data(), drawn.size());
  shown_ = fitted.size();
}

}  // namespace warpgrade
