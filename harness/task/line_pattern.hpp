// A regular expression for lines of a program's output. It takes linear time, whatever the program prints.
#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace re2 {
class RE2;
}

namespace warpgrade {

class LinePattern {
 public:
  // Throws InputError if the text is no regular expression.
  explicit LinePattern(const std::string& text);

  // Whether it matches anywhere in the line, which may have its line break.
  bool matches(std::string_view line) const;
  const std::string& text() const;

 private:
  std::shared_ptr<const re2::RE2> expression_;
};

}  // namespace warpgrade
