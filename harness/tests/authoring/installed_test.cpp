// The packages and the set-up script, used as their users would.
#include <gnu/libc-version.h>

#include <cstring>

#include "system/locations.hpp"
#include "tests/support/installation.hpp"

namespace warpgrade::testing {
namespace {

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

// On a newer system than Debian 12 a release is a second build, in a system root, which this does not see.
void check_runs_on_oldest_ubuntu(const fs::path& archive) {
  if (strverscmp(gnu_get_libc_version(), "2.36") > 0) return;
  const ProcessResult symbols = execute({helper_program("check-symbols"), archive, "22.04"}, "/");
  CHECK_MESSAGE(symbols.succeeded(), symbols.standard_output, symbols.standard_error);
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

SLOW_TEST_CASE("installed: an ordinary user goes from the tarball to exported grades") {
  SKIP_UNLESS(ordinary_user_has_nvcc(), "the toolkit lies where only root can read it");
  const TempFolder folder;
  const fs::path& home = folder.path();
  fs::permissions(home, fs::perms::all);
  Words package = {
      repository("scripts/package.sh"), "--build", helper_folder() / "../..", "-o", "dist", "--quick", "tar"};
  if (find_on_path("dpkg-deb")) package.emplace_back("deb");
  const Words made = split(output_of(package, home), '\n');
  check_packages(home / "dist");
  check_runs_on_oldest_ubuntu(home / made[0]);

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

TEST_CASE("check-symbols: it names each file that needs a newer runtime than the release has") {
  const TempFolder folder;
  write_file(folder.path() / "versions",
             "GLIBC_2.4 { old; }; GLIBC_2.38 { newer; }; CXXABI_1.3.15 { abi; };");
  write_file(folder.path() / "build.sh", R"(
    library() { echo "$2" | gcc -shared -nostdlib -fPIC -x c - -x none -o "$1" "${@:3}"; }
    mkdir -p top/lib
    library runtime.so 'int old, newer, abi;' -Wl,--version-script=versions
    library top/lib/fits.so 'extern int old; int* use = &old;' runtime.so
    library 'top/lib/too new.so' 'extern int old, newer, abi; int* use[] = {&old, &newer, &abi};' runtime.so
    echo GLIBC_2.99 > top/README
    tar -czf program.tar.gz top)");
  output_of({"bash", "-e", "build.sh"}, folder.path());
  const auto check = [&](const char* ubuntu) {
    return execute({helper_program("check-symbols"), "program.tar.gz", ubuntu}, folder.path());
  };
  CHECK(check("22.04").standard_output == "lib/too new.so needs GLIBC_2.38 CXXABI_1.3.15\n");
  CHECK(check("22.04").code == 1);
  CHECK(check("24.04").code == 0);
}

TEST_CASE("prepare-host: it installs the compiler's packages of a missing release") {
  const TempFolder folder;
  output_of({helper_program("prepare-host"), "99.1"}, folder.path(), mock_installers(folder.path()));
  CHECK_SAYS(read_file(folder.path() / "installs"), "cuda-nvcc-99-1 cuda-cudart-dev-99-1");
}

TEST_CASE("prepare-host: it installs missing time zones and the tools that it is given") {
  const TempFolder folder;
  Words environment = mock_installers(folder.path());
  environment.push_back("TZDIR=" + folder.path().string());
  output_of({helper_program("prepare-host"), machine().toolkit.release(), "sh", "absent-tool"}, folder.path(),
            environment);
  CHECK_SAYS(read_file(folder.path() / "installs"), "--no-install-recommends absent-tool tzdata\n");
}

TEST_CASE("prepare-host: a program that cannot start on this system is explained") {
  const TempFolder folder;
  const fs::path helpers = folder.path() / "libexec/warpgrade";
  fs::create_directories(helpers / "lib");
  fs::copy(helper_program("prepare-host"), helpers);
  write_file(folder.path() / "bin/warpgrade", "#!/bin/sh\necho 'version GLIBC_2.99 not found' >&2; exit 1\n");
  fs::permissions(folder.path() / "bin/warpgrade", fs::perms::owner_all);
  const ProcessResult refused = execute({helpers / "prepare-host", machine().toolkit.release()},
                                        folder.path(), mock_installers(folder.path()));
  CHECK(refused.code == 1);
  CHECK_SAYS(refused.standard_error, "built on a newer system");
}

}  // namespace
}  // namespace warpgrade::testing
