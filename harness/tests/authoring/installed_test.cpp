// The packages, the autograder and the set-up script, used as their users would.
#include <unistd.h>

#include "system/locations.hpp"
#include "tests/support/testing.hpp"

namespace warpgrade::testing {
namespace {

// As nobody, if the tests run as root.
Words as_ordinary_user(Words words) {
  if (geteuid() == 0)
    words.insert(words.begin(), {"setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"});
  return words;
}

bool ordinary_user_has_nvcc() {
  return execute(as_ordinary_user({"test", "-x", machine().toolkit.nvcc}), "/").code == 0;
}

std::string output_of(const Words& words, const fs::path& folder, const Words& environment = {}) {
  const ProcessResult process = execute(words, folder, environment);
  REQUIRE_MESSAGE(process.succeeded(), fmt::format("{}\n", fmt::join(words, " ")), process.standard_output,
                  process.standard_error);
  return process.standard_output;
}

// Puts programs that only note their arguments in the place of those that install things.
Words mock_installers(const fs::path& folder) {
  for (const char* name : {"apt-get", "curl", "dpkg", "sudo"}) {
    const fs::path mock = folder / "mocks" / name;
    write_file(mock, fmt::format("#!/bin/sh\necho {} \"$@\" >> '{}/installs'\n", name, folder.string()));
    fs::permissions(mock, fs::perms::all);
  }
  return {fmt::format("PATH={}/mocks:/usr/bin:/bin", folder.string()),
          "CUDA_HOME=" + machine().toolkit.root.string()};
}

void check_packages(const fs::path& folder) {
  for (const auto& entry : fs::directory_iterator(folder)) {
    const std::string name = entry.path().filename();
    const std::string listing =
        output_of(name.ends_with(".deb") ? Words{"dpkg-deb", "-c", name} : Words{"tar", "-tf", name}, folder);
    INFO(name);
    CHECK(contains(listing, "reference/matmul.cu") == contains(name, "tasks"));
    CHECK(contains(listing, "task.yaml") == contains(name, "tasks"));
    CHECK(contains(listing, "bin/warpgrade") != contains(name, "tasks"));
  }
}

// Runs the notebook's shell cells beside what a student would upload, with the solution in the kit.
void check_notebook(const fs::path& home, const fs::path& program) {
  const TempFolder colab;
  for (const fs::path& upload : {home / "scale.zip", program}) fs::copy(upload, colab.path());
  const Json notebook = Json::parse(read_file(home / "scale/colab.ipynb"));
  std::string script;
  for (const Json& cell : notebook["cells"]) {
    const std::string code = fmt::format("{}\n", fmt::join(cell["source"].get<Words>(), ""));
    if (code.starts_with("%%bash")) script += code.substr(code.find('\n'));
    if (code.starts_with('!')) script += "cp \"$0\" kit; " + code.substr(1);
  }
  CHECK_SAYS(
      output_of({"bash", "-c", script, home / "scale/scale.cu"}, colab.path(), mock_installers(colab.path())),
      "Upload: scale.cu");
}

TEST_CASE("installed: an ordinary user goes from the tarball to exported grades") {
  SKIP_UNLESS(ordinary_user_has_nvcc(), "the toolkit lies where only root can read it");
  const TempFolder folder;
  const fs::path& home = folder.path();
  fs::permissions(home, fs::perms::all);
  Words package = {
      repository("scripts/package.sh"), "--build", helper_folder() / "../..", "-o", "dist", "--quick", "tar"};
  if (find_on_path("dpkg-deb")) package.emplace_back("deb");
  const Words made = split(output_of(package, home), '\n');
  check_packages(home / "dist");

  const auto user = [&](const std::string& line) {
    return output_of(as_ordinary_user({"sh", "-ec", line}), home,
                     {"HOME=" + home.string(), "XDG_CACHE_HOME=", "LD_LIBRARY_PATH=",
                      fmt::format("PATH={}/my tools/bin:/usr/bin:/bin", home.string()),
                      "CUDA_HOME=" + machine().toolkit.root.string()});
  };
  const auto unpack = [&](const std::string& archive) {
    user(fmt::format("mkdir -p 'my tools'; tar -xf {} -C 'my tools' --strip-components=1", archive));
  };
  unpack(made[0]);
  // All but the C and C++ runtimes come from the tarball.
  CHECK(user("cd 'my tools'; ldd bin/* libexec/*/sim* libexec/*/gpu* | grep '=>' | "
             "grep -Ev 'my tools|lib(c|m|stdc..|gcc_s)[.]so' || true") == "");
  CHECK_SAYS(user("warpgrade init --bundled course 2>&1 || true"), "warpgrade-tasks");
  user("warpgrade init course; cd course; warpgrade new scale");
  CHECK_SAYS(user("cd course; warpgrade verify scale --backend sim"), "scale is verified\n");
  user(
      "cd course; warpgrade kit scale -o ../scale.zip; cd ..; unzip -q scale.zip; cp "
      "course/reference/scale.cu scale");
  CHECK_SAYS(user("cd scale; warpgrade check"), "Upload: scale.cu");
  check_notebook(home, home / made[0]);
  user(
      "cd course; cp ../scale/scale.cu submissions/scale/first.cu;"
      "cp assignments/scale/examples/no-guard.cu submissions/scale/second.cu; warpgrade grade scale "
      "--backend sim");
  const std::string grades = user("cd course; warpgrade export scale --format csv");
  const auto row_of = [&](const char* student) {
    return std::string(line_of(grades.substr(grades.find(student)), 1));
  };
  CHECK_SAYS(row_of("first"), ",100");
  CHECK_SAYS(row_of("second"), ",75");
  unpack(made[1]);
  CHECK_SAYS(user("warpgrade init --bundled course"), "matmul");
}

class AutograderLayout {
 public:
  explicit AutograderLayout(const fs::path& zip) : environment_(mock_installers(mocks_.path())) {
    environment_.push_back("AUTOGRADER_ROOT=" + root().string());
    output_of({"unzip", "-q", zip, "-d", "source"}, root());
    fs::copy(root() / "source/run_autograder", root());
    output_of({"bash", "source/setup.sh"}, root(), environment_);
    CHECK_FALSE(fs::exists(mocks_.path() / "installs"));
  }

  const fs::path& root() const { return folder_.path(); }

  // Within the stock container's memory.
  Json grade(const std::string& name, const std::string& content, const std::string& sandbox = "") const {
    fs::remove_all(root() / "submission");
    write_file(root() / "submission" / name, content);
    Command command{
        .arguments = {root() / "run_autograder"},
        .environment = environment_,
        .starts_processes = true,
        .limits = {.wall_seconds = 600, .memory_bytes = 768 << 20, .tasks = 1000, .disk_bytes = 1ULL << 50}};
    command.environment.push_back("WARPGRADE_SANDBOX=" + sandbox);
    const ProcessResult process = run_sandboxed({Isolation::none}, std::move(command));
    REQUIRE_MESSAGE(process.succeeded(), describe_ending(process), process.standard_error);
    return Json::parse(read_file(root() / "results/results.json"));
  }

 private:
  TempFolder folder_;
  TempFolder mocks_;
  Words environment_;
};

TEST_CASE("gradescope: the zip grades in 768 MB and keeps the hidden cases to itself") {
  SKIP_UNLESS(ordinary_user_has_nvcc(), "the toolkit lies where only root can read it");
  const Course course;
  course.set_spec(edited(Course::spec, "  large:", "  unseen: {n: 7919, factor: 5, hidden: true}\n  large:"));
  CHECK_SAYS(course.run({"kit", "scale", "--gradescope", "-o", "autograder.zip"}).standard_output,
             "points to 90");
  const AutograderLayout layout(course.path() / "autograder.zip");
  CHECK(execute({"grep", "-rq", "multiply", "source/task"}, layout.root()).code == 1);

  // It is right only if it can open neither the task nor the results.
  const std::string curious =
      "#include <cstdio>\n" + edited(Course::solution, "  multiply<<<",
                                     fmt::format("  if (fopen(\"{0}/source/task/task.yaml\", \"r\") || "
                                                 "fopen(\"{0}/results/draft.json\", \"a\")) return;\n"
                                                 "  multiply<<<",
                                                 layout.root().string()));
  CHECK(layout.grade("folder/scale.cu", curious)["score"] == 90);
  if (geteuid() == 0) CHECK(layout.grade("scale.cu", curious, "none")["score"] == 90);

  Json results = layout.grade(
      "scale.cu",
      "#include <cstdio>\n" + edited(Course::solution, "  multiply<<<",
                                     "  if (n > 2000) return void(printf(\"n=%d\", n));\n  multiply<<<"));
  CHECK(results["score"] == 70);
  CHECK(results["tests"][0]["score"] == 40);
  CHECK(results["tests"][0]["status"] == "failed");
  CHECK_FALSE(results["tests"][3].contains("max_score"));
  for (const Json& test : results["tests"]) CHECK(test["output_format"] == "text");
  REQUIRE(results["tests"].back()["visibility"] == "hidden");
  CHECK_SAYS(results["tests"].back().dump(), "n=7919");
  results["tests"].erase(results["tests"].size() - 1);
  CHECK_SAYS(results.dump(), "wrong-answer on a hidden case");
  CHECK_FALSE(contains(results.dump(), "7919"));

  CHECK_SAYS(layout.grade("report.pdf", "%PDF").dump(), "Nothing was graded");
}

TEST_CASE("gradescope: a case that cannot fit the container is refused") {
  const Course course;
  course.set_spec(edited(Course::spec, ", timed: true}", ", timed: true}\n  big: {n: 2^24, factor: 1}"));
  CHECK_SAYS(course.run({"kit", "scale", "--gradescope"}).standard_error, "case 'big' may need");
}

TEST_CASE("prepare-host: it installs the compiler's packages of a missing release") {
  const TempFolder folder;
  output_of({helper_program("prepare-host"), "99.1"}, folder.path(), mock_installers(folder.path()));
  CHECK_SAYS(read_file(folder.path() / "installs"), "cuda-nvcc-99-1 cuda-cudart-dev-99-1");
}

TEST_CASE("prepare-host: on an older C library it takes the system's libarchive") {
  const TempFolder folder;
  const fs::path helpers = folder.path() / "libexec/warpgrade";
  write_file(helpers / "lib/libarchive.so.13", "");
  fs::copy(helper_program("prepare-host"), helpers);
  write_file(folder.path() / "bin/warpgrade",
             "#!/bin/sh\n! ls libexec/*/lib/* 2> /dev/null | sed 's/.*/version GLIBC_2.36 not found "
             "(required by &)/' | grep .\n");
  fs::permissions(folder.path() / "bin/warpgrade", fs::perms::owner_all);
  output_of({helpers / "prepare-host", machine().toolkit.release()}, folder.path(),
            mock_installers(folder.path()));
  CHECK_SAYS(read_file(folder.path() / "installs"), "libarchive13");
  CHECK(fs::is_empty(helpers / "lib"));
}

}  // namespace
}  // namespace warpgrade::testing
