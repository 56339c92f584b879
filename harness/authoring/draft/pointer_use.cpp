#include "authoring/draft/pointer_use.hpp"

#include <algorithm>
#include <set>

#include "system/text/strings.hpp"

namespace warpgrade::draft {
namespace {

class UseTracer {
 public:
  explicit UseTracer(const std::vector<const Outline*>& files) : files_(files) {}

  void trace(const Function& function, const std::string& name) {
    if (!visited_.emplace(&function, name).second) return;
    use.reaches_kernel |= function.is_kernel;
    for (std::size_t at = 0; at < function.body.size(); ++at) {
      if (function.body[at] == name) note_access(function.body, at);
    }
    for (const Call& call : calls_in(function.body)) {
      for (std::size_t index = 0; index < call.arguments.size(); ++index) {
        if (is_address_in(call.arguments[index], name)) note_argument(call, index);
      }
    }
  }

  PointerUse use;

 private:
  // As in "p", "p + i", "(void*)p" and "&p[i]", and not "p[i]" or "sizeof *p".
  static bool is_address_in(const Tokens& argument, const std::string& name) {
    const auto found = std::ranges::find(argument, name);
    if (found == argument.end() || mentions(argument, "sizeof")) return false;
    return argument.front() == "&" ? found - argument.begin() <= 2
                                   : !mentions(argument, "[") && argument.front() != "*";
  }

  void note_access(const Tokens& body, std::size_t at) {
    const auto token = [&](std::size_t index) { return index < body.size() ? body[index] : ""; };
    const std::string before = token(at - 1);
    std::size_t after = at + 1;
    if (token(after) == "[") {
      use.is_indexed |= token(after + 1) != "0";
      use.gives_indices |= before == "[";
      after = closing_bracket(body, after) + 1;
    } else if (token(after) != "->" && (before != "*" || token(at - 2) == "sizeof")) {
      return;
    }
    if (before == "&") return;
    while (token(after) == "." || token(after) == "->") after += 2;
    static const std::set<std::string> updates = {"+=", "-=", "*=", "/=", "|=", "&=", "^=", "++", "--"};
    (token(after) == "=" ? use.writes : updates.contains(token(after)) ? use.accumulates : use.reads) = true;
  }

  void note_argument(const Call& call, std::size_t index) {
    if (call.callee.starts_with("atomic")) {
      use.accumulates = true;
      use.is_indexed |= mentions(call.arguments[index], "+");
    } else if (contains(lower_case(call.callee), "memcpy") || contains(lower_case(call.callee), "memset")) {
      (index == 0 ? use.writes : use.reads) = true;
      if (call.arguments.size() < 3) return;
      use.is_indexed |= mentions(call.arguments[2], "*") || !mentions(call.arguments[2], "sizeof");
      if (index == 0 && contains(lower_case(call.callee), "memcpy"))
        use.bytes_copied_back = call.arguments[2];
    }
    for (const Outline* file : files_) {
      const Function* callee = file->function(call.callee);
      if (callee != nullptr && index < callee->parameters.size()) trace(*callee, callee->parameters[index]);
    }
  }

  const std::vector<const Outline*>& files_;
  std::set<std::pair<const Function*, std::string>> visited_;
};

}  // namespace

PointerUse pointer_use(const Function& function, const std::string& parameter,
                       const std::vector<const Outline*>& files) {
  UseTracer tracer(files);
  tracer.trace(function, parameter);
  return tracer.use;
}

}  // namespace warpgrade::draft
