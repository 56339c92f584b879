// Translates the C++ expressions at a call, such as a launch's grid, into a spec's formulas.
#pragma once

#include <optional>

#include "authoring/draft/outline.hpp"

namespace warpgrade::draft {

class CallSite {
 public:
  // `caller` holds the call, and `files` may define the constants that it uses. All must outlive this.
  CallSite(Call call, const Function& callee, const Function& caller, std::vector<const Outline*> files);

  const Call& call() const { return call_; }

  // In terms of the callee's parameters. Nothing if it uses what cannot be followed.
  std::optional<std::string> formula(const Tokens& expression) const;
  // The same for a grid or a block: one formula for each of its dimensions.
  std::optional<std::vector<std::string>> dimensions(const Tokens& expression) const;
  // The constant that is passed for a parameter, if it is one.
  std::optional<double> constant_for(const std::string& parameter) const;
  // The bytes that the caller allocates for the pointer that it passes for a parameter, as a formula.
  std::optional<std::string> allocation_for(const std::string& parameter) const;

 private:
  class Translator;

  // What a variable or macro was set to; for a dim3, a call of dim3.
  std::optional<Tokens> definition_of(const std::string& name) const;

  Call call_;
  const Function& caller_;
  std::vector<const Outline*> files_;
  std::map<std::string, Tokens> arguments_;  // by parameter
};

}  // namespace warpgrade::draft
