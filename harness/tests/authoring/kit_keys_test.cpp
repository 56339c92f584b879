// What of a spec may reach a kit.
#include "authoring/kit_keys.hpp"

#include <rapidcheck.h>
#include <yaml-cpp/yaml.h>

#include "authoring/kit_spec.hpp"
#include "authoring/templates.hpp"
#include "tests/support/testing.hpp"

namespace warpgrade::testing {
namespace {

void check_keys_decided(const Json& schema, const Json& node, KeyPath& path) {
  if (node.contains("$ref")) {
    return check_keys_decided(schema, schema[Json::json_pointer(node["$ref"].get<std::string>().substr(1))],
                              path);
  }
  Json keys = node.value("properties", Json::object());
  // Beside listed keys, these are a case's sizes, which the kit's writer takes from the loaded task.
  if (keys.empty()) keys["any name"] = node.at("additionalProperties");
  for (const auto& [key, value] : keys.items()) {
    path.push_back(key);
    const std::optional<Disclosure> disclosure = disclosure_of(path);
    CHECK_MESSAGE(disclosure.has_value(), fmt::format("add {} to kit_keys.cpp", fmt::join(path, ".")));
    if (disclosure == Disclosure::by_key) check_keys_decided(schema, value, path);
    path.pop_back();
  }
}

TEST_CASE("kit keys: every key of the schema is decided") {
  const Json schema = Json::parse(from_template("task.schema.json"));
  KeyPath path;
  check_keys_decided(schema, schema, path);
}

TEST_CASE("kit keys: a key that is not listed reaches no kit wherever it stands") {
  const Course course;
  const Task task = course.task();
  const std::vector<KeyPath> mappings = {{},
                                         {"limits"},
                                         {"buffers", "in"},
                                         {"cases", "even"},
                                         {"cases", "large"},
                                         {"rubric", "speed"},
                                         {"rubric", "speed", "time_vs_reference"}};
  CHECK(rc::check([&] {
    YAML::Node spec = YAML::Load(Course::spec);
    YAML::Node place = spec;
    for (const std::string& key : *rc::gen::elementOf(mappings)) place.reset(place[key]);
    place["new_" + *rc::gen::container<std::string>(rc::gen::inRange('a', 'z'))] = "the answer is 42";
    // The loader refuses unknown keys, so this stands for one that it has since learnt.
    course.set_spec(YAML::Dump(spec));
    const std::string written = kit_spec_files(task, {{"large"}}).at("task.yaml");
    RC_ASSERT(!contains(written, "new_") && !contains(written, "42"));
    RC_ASSERT(contains(written, "factor: 3"));
  }));
}

TEST_CASE("kit keys: input that only a hidden case inherits stays out") {
  const Course course;
  course.set_spec(R"(
title: Sum
reference: ../../reference/scale.cu
program: {stdin: "7919", arguments: [--shared]}
cases:
  open: {stdin: "1 2"}
  unseen: {hidden: true, files: {more.txt: "6173"}}
rubric: {correct: {points: 1, correct: all}}
)");
  const std::string written = kit_spec_files(course.task(), {{"unseen"}}).at("task.yaml");
  for (const char* secret : {"7919", "6173", "more.txt"}) CHECK_FALSE(contains(written, secret));
  for (const char* shown : {"1 2", "--shared", "unseen"}) CHECK_SAYS(written, shown);
}

}  // namespace
}  // namespace warpgrade::testing
