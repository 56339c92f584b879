#include "task/line_pattern.hpp"

#include <re2/re2.h>

#include <fmt/format.h>

#include "system/errors.hpp"

namespace warpgrade {

LinePattern::LinePattern(const std::string& text) {
  RE2::Options options;
  options.set_log_errors(false);
  expression_ = std::make_shared<const RE2>(text, options);
  if (!expression_->ok())
    throw InputError(fmt::format("'{}' is not a regular expression: {}", text, expression_->error()));
}

bool LinePattern::matches(std::string_view line) const {
  line = line.substr(0, line.find_last_not_of("\r\n") + 1);
  return RE2::PartialMatch({line.data(), line.size()}, *expression_);
}

const std::string& LinePattern::text() const {
  return expression_->pattern();
}

}  // namespace warpgrade
