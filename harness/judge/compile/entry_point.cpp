#include "judge/compile/entry_point.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "judge/compile/call_stub.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"
#include "task/declaration.hpp"
#include "task/shape.hpp"

namespace warpgrade {
namespace {

using KernelsBySymbol = std::map<std::string, KernelResources>;

constexpr const char* instance_pointer = "warpgrade_instance";
constexpr std::string_view instance_epilogue =
#include "judge/compile/instance_epilogue.cpp.in.inc"
    ;

class MainEntryPoint : public EntryPoint {
 public:
  std::string identity() const override { return "main"; }
  bool ignores_main() const override { return false; }
  std::string epilogue(bool /*is_cuda*/) const override { return ""; }
  std::optional<Finding> explain_epilogue_error(std::string_view /*message*/) const override {
    return std::nullopt;
  }

  std::variant<EntryBinding, Finding> bind(const Symbols& symbols,
                                           const KernelsBySymbol& /*kernels*/) const override {
    if (std::ranges::count(symbols.functions, "main") > 0) return EntryBinding{"main"};
    return Finding{FindingKind::missing_entry, "the program has no main function", "Define int main()."};
  }
};

// The entry is found among the symbols, so that `const` and `__restrict__` need not be as in the spec.
class StubEntryPoint : public EntryPoint {
 public:
  explicit StubEntryPoint(Signature entry) : entry_(std::move(entry)) {}

  std::string identity() const override {
    return entry_.text + entry_.parameter_types + epilogue(true) + call_stub(entry_, {});
  }
  bool ignores_main() const override { return true; }

  std::string epilogue(bool is_cuda) const override {
    // Taking its address instantiates a template, and only the compiler can tell a class from a namespace.
    if (is_template() || entry_.name != entry_.unqualified_name()) {
      const std::optional<DataType>& result = entry_.returns;
      return fmt::format(
          instance_epilogue, fmt::arg("pointer", instance_pointer),
          fmt::arg("bytes", result ? result->bytes : 0),
          fmt::arg("is_floating", result && result->is_scalar() && result->fields[0].is_floating()),
          fmt::arg("instance", entry_.name + entry_.template_arguments));
    }
    // A symbol does not show its return type. Declaring the entry again turns a wrong one into an error.
    if (!entry_.returns || !is_cuda) return "";
    std::string text;
    for (const Parameter& parameter : entry_.parameters) text += fmt::format("#undef {}\n", parameter.name);
    return text + fmt::format("#include <cstdint>\n{};\n", entry_.text);
  }

  std::optional<Finding> explain_epilogue_error(std::string_view message) const override {
    if (contains(message, "no default constructor")) {
      return Finding{FindingKind::missing_entry,
                     fmt::format("the class of '{}' has no default constructor", entry_.name),
                     "The grader makes an object without arguments to call it on."};
    }
    if (!contains(message, "return type")) return std::nullopt;
    return Finding{FindingKind::missing_entry, fmt::format("'{}' has the wrong return type", entry_.name),
                   fmt::format("Define it exactly as: {}", entry_.text)};
  }

  std::variant<EntryBinding, Finding> bind(const Symbols& symbols,
                                           const KernelsBySymbol& kernels) const override {
    const auto matches = [&](const std::string& symbol) { return is_callable_as(entry_, demangle(symbol)); };
    // A static kernel has another symbol on the device than on the host.
    const bool is_kernel = std::ranges::any_of(kernels, [&](const auto& kernel) {
      return matches(kernel.first) || matches(kernel.first.substr(kernel.first.rfind("__Z") + 1));
    });
    if (is_kernel != entry_.is_kernel) return missing(symbols, kernels);
    for (const auto* list : {&symbols.functions, &symbols.weak, &symbols.local_functions}) {
      const auto found = std::ranges::find_if(*list, matches);
      if (found == list->end()) continue;
      if (std::ranges::count(symbols.weak, instance_pointer) > 0)
        return EntryBinding{call_stub_symbol, call_stub(entry_, {instance_pointer, true})};
      // Whether a static host function has a symbol depends on the optimiser. A kernel always has.
      const bool is_local = list == &symbols.local_functions;
      if (!is_template() && (!is_local || is_kernel))
        return EntryBinding{call_stub_symbol, call_stub(entry_, {*found}), is_local ? *found : ""};
    }
    return missing(symbols, kernels);
  }

 private:
  bool is_template() const { return !entry_.template_arguments.empty(); }

  Finding missing(const Symbols& symbols, const KernelsBySymbol& kernels) const {
    constexpr std::size_t most_listed = 6;
    std::vector<std::string> defined;
    for (const std::string& symbol : symbols.functions) {
      if (symbol != "main" && !contains(symbol, "__device_stub") && defined.size() < most_listed)
        defined.push_back((kernels.contains(symbol) ? "the kernel " : "") + demangle(symbol));
    }
    std::string message =
        fmt::format("there is no {} '{}'", entry_.is_kernel ? "kernel" : "host function", entry_.text);
    if (!defined.empty())
      message += printable_line(fmt::format("; the submission defines {}", fmt::join(defined, ", ")));
    const std::string scope = Declaration{.name = entry_.name}.scope();
    return {FindingKind::missing_entry, message,
            fmt::format("Define it {}with exactly this name and these parameters, {}, and {}.",
                        is_template() ? "as a template " : "",
                        scope.empty() ? "outside any namespace" : "in " + scope,
                        entry_.is_kernel ? "as __global__" : "not static, inline or __global__")};
  }

  Signature entry_;
};

}  // namespace

BuildEntry entry_to_build(const Task& task) {
  const Signature* entry = entry_of(task);
  return entry == nullptr ? BuildEntry{} : BuildEntry{*entry};
}

std::unique_ptr<EntryPoint> EntryPoint::make(const BuildEntry& entry) {
  if (const auto* signature = std::get_if<Signature>(&entry))
    return std::make_unique<StubEntryPoint>(*signature);
  return std::make_unique<MainEntryPoint>();
}

}  // namespace warpgrade
