// Machines that differ from a workstation: no file locks, MIG, a fresh boot, a small toolkit.
#include "judge/backends/gpu/card.hpp"
#include "judge/compile/diagnostics.hpp"
#include "judge/compile/linking.hpp"
#include "system/locks.hpp"
#include "system/sandbox/gpu_devices.hpp"
#include "tests/support/classroom.hpp"
#include "tests/support/installation.hpp"

namespace warpgrade::testing {
namespace {

SLOW_TEST_CASE_FIXTURE(Classroom,
                       "machines: a class is graded where the course and the cache have no locks") {
  output_of(
      {"gcc", "-shared", "-fPIC", repository("harness/tests/system/programs/no_locks.c"), "-o", "shim.so"},
      path());
  write("submissions/scale/ada.cu", broken);
  fs::create_directory(path() / "lustre");
  const ProcessResult graded =
      run({"grade", "scale", "--db", "lustre/grades.db"},
          {"LD_PRELOAD=" + (path() / "shim.so").string(), "XDG_CACHE_HOME=" + (path() / "lustre").string()});
  CHECK_MESSAGE(graded.code == 0, graded.standard_error);
  CHECK(marks({"scale", "--db", "lustre/grades.db"}) == "ada 0 graded");
  CHECK(fs::exists(path() / "lustre/warpgrade" / ("builds@" + host_name())));

  // Another command on this machine still keeps the cache from being trimmed.
  const fs::path cache = path() / "lustre/warpgrade";
  const SharedLock other(local_lock_for(cache / "in-use"));
  run({"check", "scale", "submissions/scale/ada.cu"},
      {"LD_PRELOAD=" + (path() / "shim.so").string(), "XDG_CACHE_HOME=" + (path() / "lustre").string(),
       "WARPGRADE_CACHE_SIZE=1K"});
  CHECK_FALSE(fs::is_empty(cache / ("builds@" + host_name())));
}

TEST_CASE("machines: the sandbox gets the nodes of MIG and a fresh boot is noticed") {
  const TempFolder root;
  CHECK_FALSE(gpu_nodes_await_first_use(root.path()));
  write_file(root.path() / "proc/driver/nvidia/version", "");
  for (const char* node : {"nvidiactl", "nvidia0", "nvidia-caps/nvidia-cap21", "sda"})
    write_file(root.path() / "dev" / node, "");
  CHECK(gpu_nodes_await_first_use(root.path()));
  write_file(root.path() / "dev/nvidia-uvm", "");
  CHECK_FALSE(gpu_nodes_await_first_use(root.path()));
  std::set<std::string> names;
  for (const fs::path& node : gpu_device_nodes(root.path())) names.insert(node.filename());
  CHECK(names == std::set<std::string>{"nvidia-cap21", "nvidia-uvm", "nvidia0", "nvidiactl"});
}

TEST_CASE("machines: MIG instances lock apart and one card has one lock by any name") {
  const auto lock_of = [](const char* selector) {
    return card_lock_path({.bus_address = "0-1-0", .selector = selector});
  };
  CHECK(lock_of("MIG-aaaa") != lock_of("MIG-bbbb"));
  CHECK(lock_of("MIG-GPU-aaaa/1/0").parent_path() == "/tmp");
  CHECK(lock_of("1") == lock_of("GPU-aaaa"));
}

TEST_CASE("machines: a header that the toolkit lacks is the grader's fault and a misspelt one is not") {
  const auto compile = [](const std::string& header) {
    throw_if_machine_failed(
        {Ending::exited, 1, "", "a.cu:1:10: fatal error: " + header + ": No such file or directory"});
  };
  for (const char* header : {"cublas_v2.h", "curand.h", "curand_kernel.h", "cufft.h", "nvtx3/nvToolsExt.h"})
    CHECK_SAYS(error_of([&] { compile(header); }), fmt::format("toolkit lacks {}", header));
  CHECK_SAYS(error_of([&] { compile("cufft.h"); }), "install the package libcufft-dev");
  for (const char* header : {"cublas_v3.h", "my_curand.h", "kernel.cuh", "thrust/vector.h"})
    CHECK_NOTHROW(compile(header));
}

TEST_CASE("machines: a host compiler with a C++ library of its own links that into the module") {
  const TempFolder module;
  write_file(module.path() / "bin/g++", "");
  const auto is_static = [](const fs::path& compiler) {
    return std::ranges::count(module_flags(compiler, "exports"), "-static-libstdc++") > 0;
  };
  CHECK_FALSE(is_static(module.path() / "bin/g++"));
  write_file(module.path() / "lib64/libstdc++.so.6", "");
  CHECK(is_static(module.path() / "bin/g++"));
  CHECK_FALSE(is_static("/usr/bin/env"));
}

}  // namespace
}  // namespace warpgrade::testing
