// Finding the toolkit, however nvcc has been put on PATH.
#include "tests/support/testing.hpp"

namespace warpgrade::testing {
namespace {

// A folder that comes first on PATH, and holds something named nvcc.
class FirstOnPath {
 public:
  FirstOnPath() {
    fs::create_directory(bin());
    setenv("PATH", fmt::format("{}:{}", bin().string(), path_).c_str(), 1);
  }
  FirstOnPath(const FirstOnPath&) = delete;
  FirstOnPath& operator=(const FirstOnPath&) = delete;
  ~FirstOnPath() { setenv("PATH", path_.c_str(), 1); }

  fs::path bin() const { return prefix.path() / "bin"; }

  void write_script(const std::string& name, const std::string& body) const {
    write_file(bin() / name, "#!/bin/sh\n" + body + "\n");
    fs::permissions(bin() / name, fs::perms::owner_all);
  }

  std::string start_nvcc() const { return fmt::format("exec '{}' \"$@\"", real.nvcc.string()); }

  void check_finds_the_real_one() const {
    const Toolkit found = find_toolkit(machine().confinement);
    CHECK(found.nvcc == real.nvcc);
    CHECK(found.root == real.root);
    CHECK(found.runtime_library == real.runtime_library);
    CHECK(fs::exists(found.runtime_library));
  }

  const Toolkit real = machine().toolkit;
  const TempFolder prefix;

 private:
  std::string path_ = environment_value("PATH");
};

TEST_CASE_FIXTURE(FirstOnPath, "toolkit: a link or a script or a compiler cache leads to the real nvcc") {
  SUBCASE("a link") {
    fs::create_symlink(real.nvcc, bin() / "nvcc");
  }
  SUBCASE("a script") {
    write_script("nvcc", start_nvcc());
  }
  SUBCASE("a program that acts on the name that it is called by") {
    write_script("cache", "case $0 in */nvcc) " + start_nvcc() + ";; esac");
    fs::create_symlink("cache", bin() / "nvcc");
  }
  check_finds_the_real_one();
  const ProcessResult for_the_build =
      execute({"bash", "-c", "source scripts/install.sh && find_cuda_root"}, repository());
  CHECK(trim(for_the_build.standard_output) == real.root.string());
}

TEST_CASE_FIXTURE(FirstOnPath, "toolkit: CUDAHOSTCXX may be a path") {
  setenv("CUDAHOSTCXX", real.host_compiler.c_str(), 1);
  CHECK(find_toolkit(machine().confinement).host_compiler == real.host_compiler);
  unsetenv("CUDAHOSTCXX");
}

TEST_CASE_FIXTURE(FirstOnPath, "toolkit: a script that starts no nvcc is passed over") {
  write_script("nvcc", "echo 'load the cuda module first' >&2; exit 1");
  CHECK(fs::exists(find_toolkit(machine().confinement).root / "bin/nvcc.profile"));
}

TEST_CASE_FIXTURE(FirstOnPath, "toolkit: a profile that lies outside the toolkit is in the sandbox") {
  const TempFolder outside;
  write_file(outside.path() / "nvcc.profile", "TOP = here");
  fs::create_symlink(outside.path() / "nvcc.profile", bin() / "nvcc.profile");
  Toolkit toolkit = real;
  toolkit.nvcc = bin() / "nvcc";
  toolkit.root = prefix.path();
  Command command = toolkit_command(toolkit, {"/bin/cat", bin() / "nvcc.profile"}, {});
  CHECK(run_sandboxed(machine().confinement, std::move(command)).standard_output == "TOP = here");
}

}  // namespace
}  // namespace warpgrade::testing
