#include "authoring/kit_keys.hpp"

#include <yaml-cpp/yaml.h>

#include <algorithm>

#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

struct KeyGroup {
  std::string_view parent;  // keys joined by '.'; '*' is a name that the author chose
  Disclosure disclosure;
  std::vector<std::string_view> keys;
};

// A test checks that every key of task.schema.json is here. A case's sizes have names of the author's, so
// the kit's writer adds them.
const std::vector<KeyGroup> key_groups = {
    {"",
     Disclosure::copied,
     {"title", "entry", "sizes", "submit", "on_device", "forbid", "severity", "legacy", "architecture", "gpu",
      "seed", "partial_credit", "devices"}},
    {"",
     Disclosure::by_key,
     {"launch", "program", "buffers", "returns", "cases", "rubric", "work", "limits"}},
    {"", Disclosure::rewritten, {"headers", "starter", "handouts", "support", "checker"}},
    {"", Disclosure::staff_only, {"reference", "sequential", "examples"}},

    {"launch", Disclosure::copied, {"grid", "block", "shared"}},
    {"program",
     Disclosure::copied,
     {"sizes", "build", "command", "outputs", "compare", "ignore", "expect", "tolerance",
      "relative_tolerance"}},
    {"program", Disclosure::rewritten, {"arguments", "stdin", "files"}},
    {"returns", Disclosure::copied, {"tolerance", "relative_tolerance"}},
    {"work", Disclosure::copied, {"flops", "bytes"}},
    {"limits",
     Disclosure::copied,
     {"instructions", "host_seconds", "gpu_seconds", "memory_mb", "device_memory_mb"}},

    {"buffers", Disclosure::by_key, {"*"}},
    {"buffers.*",
     Disclosure::copied,
     {"size", "type", "memory", "output", "where", "tolerance", "relative_tolerance"}},
    {"buffers.*", Disclosure::rewritten, {"fill"}},

    {"cases", Disclosure::by_key, {"*"}},
    {"cases.*", Disclosure::copied, {"hidden", "timed", "fallback"}},
    {"cases.*", Disclosure::rewritten, {"calls", "tolerance", "fill", "arguments", "stdin", "files", "data"}},

    {"rubric", Disclosure::by_key, {"*"}},
    {"rubric.*",
     Disclosure::copied,
     {"points", "title", "hint", "needs", "bonus", "correct", "clean", "require", "case", "kind", "tight",
      "manual"}},
    {"rubric.*", Disclosure::by_key, {"time_vs_reference"}},
    {"rubric.*.time_vs_reference", Disclosure::copied, {"full", "zero", "estimate"}},
};

bool matches_key(std::string_view pattern, std::string_view key) {
  return pattern == "*" || pattern == key;
}

YAML::Node copy_mapping(const YAML::Node& mapping, KeyPath& path) {
  YAML::Node copy(YAML::NodeType::Map);
  for (const auto& entry : mapping) {
    const std::string key = entry.first.Scalar();
    path.push_back(key);
    const std::optional<Disclosure> disclosure = disclosure_of(path);
    if (disclosure == Disclosure::copied) copy[key] = without_aliases(entry.second);
    if (disclosure == Disclosure::by_key) copy[key] = copy_mapping(entry.second, path);
    path.pop_back();
  }
  copy.SetStyle(mapping.Style());
  return copy;
}

}  // namespace

std::optional<Disclosure> disclosure_of(const KeyPath& path) {
  for (const KeyGroup& group : key_groups) {
    const KeyPath parent = group.parent.empty() ? KeyPath() : split(group.parent, '.');
    if (path.size() == parent.size() + 1 &&
        std::equal(parent.begin(), parent.end(), path.begin(), matches_key) &&
        std::ranges::any_of(group.keys, [&](std::string_view key) { return matches_key(key, path.back()); }))
      return group.disclosure;
  }
  return std::nullopt;
}

YAML::Node copy_disclosed_keys(const YAML::Node& spec) {
  KeyPath path;
  return copy_mapping(spec, path);
}

YAML::Node without_aliases(const YAML::Node& node) {
  if (node.IsScalar()) return YAML::Node(node.Scalar());
  YAML::Node copy(node.Type());
  for (const auto& part : node) {
    if (node.IsMap()) copy[part.first.Scalar()] = without_aliases(part.second);
    if (node.IsSequence()) copy.push_back(without_aliases(part));
  }
  copy.SetStyle(node.Style());
  return copy;
}

}  // namespace warpgrade
