#include "judge/compile/entry_point.hpp"

#include <algorithm>
#include <span>

#include <fmt/format.h>

#include "judge/compile/call_stub.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"
#include "task/shape.hpp"

namespace warpgrade {
namespace {

using KernelsBySymbol = std::map<std::string, KernelResources>;

class MainEntryPoint : public EntryPoint {
 public:
  std::string identity() const override { return "main"; }
  bool ignores_main() const override { return false; }
  std::string epilogue() const override { return ""; }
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

  std::string identity() const override { return entry_.text + epilogue() + call_stub(entry_, {}); }
  bool ignores_main() const override { return true; }

  // A symbol does not show its return type. Declaring the entry again turns a wrong one into an error.
  std::string epilogue() const override {
    if (!entry_.returns) return "";
    std::string text;
    for (const Parameter& parameter : entry_.parameters) text += fmt::format("#undef {}\n", parameter.name);
    return text + fmt::format("#include <cstdint>\n{};\n", entry_.text);
  }

  std::optional<Finding> explain_epilogue_error(std::string_view message) const override {
    if (!contains(message, "return type")) return std::nullopt;
    return Finding{FindingKind::missing_entry, fmt::format("'{}' has the wrong return type", entry_.name),
                   fmt::format("Define it exactly as: {}", entry_.text)};
  }

  std::variant<EntryBinding, Finding> bind(const Symbols& symbols,
                                           const KernelsBySymbol& kernels) const override {
    for (const std::string& symbol : symbols.functions) {
      if (!kernels.contains(symbol) && is_callable_as(entry_, demangle(symbol)))
        return EntryBinding{call_stub_symbol, call_stub(entry_, {symbol})};
    }
    return missing(symbols, kernels);
  }

 private:
  Finding missing(const Symbols& symbols, const KernelsBySymbol& kernels) const {
    constexpr std::size_t most_listed = 6;
    std::vector<std::string> defined;
    for (const std::string& symbol : symbols.functions) {
      if (symbol != "main" && !contains(symbol, "__device_stub") && defined.size() < most_listed)
        defined.push_back((kernels.contains(symbol) ? "the kernel " : "") + demangle(symbol));
    }
    std::string message = fmt::format("there is no host function '{}'", entry_.text);
    if (!defined.empty())
      message += printable_line(fmt::format("; the submission defines {}", fmt::join(defined, ", ")));
    return {FindingKind::missing_entry, message,
            "Define it with exactly this name and these parameters, outside any namespace, and not static, "
            "inline or __global__."};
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
