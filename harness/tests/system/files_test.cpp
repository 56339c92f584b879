#include "system/locations.hpp"
#include "tests/support/testing.hpp"

namespace warpgrade::testing {
namespace {

TEST_CASE("temporary folders: those of a killed run are removed by the next and nothing else is") {
  const TempFolder parent;
  const TempFolder in_use(parent.path());
  const std::string name = in_use.path().filename();
  const auto sibling = [&](const std::string& ending) {
    return parent.path() / (name.substr(0, name.rfind('-') + 1) + ending);
  };
  const fs::path users_own = parent.path() / "warpgrade-course";
  const fs::path other_machines = parent.path() / "warpgrade-temp-other-123456";
  for (const fs::path& folder : {sibling("killed"), in_use.path(), users_own, other_machines}) {
    write_file(folder / "inner/file", "kept");
    fs::last_write_time(folder, fs::file_time_type::clock::now() - std::chrono::hours(1));
  }
  fs::create_directory(sibling("making"));
  fs::create_directory_symlink(users_own, sibling("a-link"));

  const Course course;
  course.write("a.cpp", "int main() {}");
  REQUIRE(course.run({"run", "a.cpp"}, {"TMPDIR=" + parent.path().string()}).succeeded());
  CHECK_FALSE(fs::exists(sibling("killed")));
  CHECK(fs::exists(sibling("making")));
  for (const fs::path& folder : {in_use.path(), users_own, other_machines})
    CHECK(read_file(folder / "inner/file") == "kept");
}

TEST_CASE("private files: the gradebook and the seed are shared with the group only if it may write") {
  for (const auto& [mask, mode] : {std::pair{"022", 0600}, {"002", 0660}, {"077", 0600}}) {
    const Course course;
    course.write("submissions/scale/a.cu", "broken");
    REQUIRE(
        execute({"bash", "-c", fmt::format("umask {} && exec \"$0\" grade scale", mask), warpgrade_program()},
                course.path())
            .succeeded());
    for (const char* name : {"gradebook.db", "secret-seed"})
      CHECK(fs::status(course.path() / name).permissions() == static_cast<fs::perms>(mode));
  }
}

TEST_CASE("files: a program may be named by its path") {
  CHECK(find_on_path("/bin/sh") == fs::path("/bin/sh"));
  CHECK(!find_on_path("/no/such/sh"));
}

}  // namespace
}  // namespace warpgrade::testing
