// init and new, and the schema that they write.
#include <yaml-cpp/yaml.h>

#include <regex>

#include "authoring/templates.hpp"
#include "tests/support/testing.hpp"

namespace warpgrade::testing {
namespace {

// As an editor reads it.
Json json_of(const YAML::Node& node) {
  if (node.IsScalar()) {
    const Json plain = Json::parse(node.Scalar(), nullptr, false);
    return node.Tag() == "?" && (plain.is_number() || plain.is_boolean()) ? plain : Json(node.Scalar());
  }
  Json json;
  for (const auto& part : node) {
    if (node.IsMap()) json[part.first.Scalar()] = json_of(part.second);
    if (node.IsSequence()) json.push_back(json_of(part));
  }
  return json;
}

TEST_CASE("init: it keeps what is there and warns of the bundled solutions") {
  const TempFolder folder;
  write_file(folder.path() / "course/course.yaml", "scale: 30\n");
  REQUIRE(run_warpgrade({"init", "course"}, folder.path()).code == 0);
  const fs::path course = folder.path() / "course";
  const std::string seed = read_file(course / "secret-seed");
  CHECK(task_names(course).empty());
  CHECK_SAYS(run_warpgrade({"init", "--bundled"}, course).standard_error, "are public");
  CHECK(read_file(course / "course.yaml") == "scale: 30\n");
  CHECK(read_file(course / "secret-seed") == seed);
  CHECK(fs::is_empty(course / "submissions"));
  REQUIRE(task_names(course) == task_names(repository()));
  for (const std::string& name : task_names(course)) {
    for (const Example& example : load_task(course / "assignments" / name).examples)
      CHECK(fs::exists(example.path));
  }
}

SLOW_TEST_CASE("new: a whole program's task verifies and bad names are refused") {
  const TempFolder folder;
  const auto run = [&](const Words& words) { return run_warpgrade(words, folder.path()); };
  CHECK_SAYS(run({"new", "squares"}).standard_error, "warpgrade init");
  REQUIRE(run({"init"}).code == 0);
  REQUIRE(run({"new", "squares", "--program"}).code == 0);
  CHECK_SAYS(run({"verify", "--backend", "sim"}).standard_output, "squares is verified\n");
  CHECK_SAYS(run({"new", "squares"}).standard_error, "is there already");
  for (const char* name : {"../up", "two words", ".hidden", ""})
    CHECK_SAYS(run({"new", name}).standard_error, "cannot be a task's name");
}

TEST_CASE("schema: it accepts every task here and refuses mistakes") {
  SKIP_UNLESS(fs::exists("/usr/bin/jsonschema"), "python3-jsonschema is not installed");
  const TempFolder folder;
  write_file(folder.path() / "schema.json", from_template("task.schema.json"));
  const auto validate = [&](const Words& specs) {
    Words words = {"/usr/bin/jsonschema", "schema.json"};
    for (const std::string& spec : specs) {
      words.insert(words.end(), {"-i", fmt::format("{}.json", words.size())});
      write_file(folder.path() / words.back(), json_of(YAML::Load(spec)).dump());
    }
    return execute(words, folder.path());
  };
  Words specs = {Course::spec, from_template("function.yaml"), from_template("program.yaml")};
  for (const char* tasks : {"assignments", "harness/tests/authoring/tasks"}) {
    for (const auto& entry : fs::directory_iterator(repository(tasks)))
      specs.push_back(read_file(entry.path() / "task.yaml"));
  }
  const ProcessResult accepted = validate(specs);
  CHECK_MESSAGE(accepted.code == 0, accepted.standard_error);
  const ProcessResult refused =
      validate({edited(Course::spec, "output:", "ouput:"), edited(Course::spec, "nonzero", "gaussian")});
  CHECK_SAYS(refused.standard_error, "'ouput' was unexpected");
  CHECK_SAYS(refused.standard_error, "does not match");
}

TEST_CASE("schema: it has every key and kind that the loader knows") {
  const Json schema = Json::parse(from_template("task.schema.json"));
  for (const std::string& kind : kind_names())
    CHECK_SAYS(schema["definitions"]["example"].dump(), '"' + kind + '"');
  const std::regex looked_up(R"(\[("[a-z_]+")\])");
  for (const fs::directory_entry& file : fs::directory_iterator(repository("harness/task"))) {
    if (!file.path().filename().string().starts_with("load")) continue;
    const std::string source = read_file(file);
    for (std::sregex_iterator key(source.begin(), source.end(), looked_up), end; key != end; ++key) {
      // Only a kit's spec has this one.
      if (key->str(1) != "\"withheld\"")
        CHECK_MESSAGE(contains(schema.dump(), key->str(1) + ":"), key->str(1));
    }
  }
}

}  // namespace
}  // namespace warpgrade::testing
