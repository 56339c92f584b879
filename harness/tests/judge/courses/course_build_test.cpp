// `warpgrade run --build`, builds that go wrong, and the reading of compilers' command lines.
#include <rapidcheck.h>

#include "judge/course_build/invocation.hpp"
#include "judge/course_build/toolbox.hpp"
#include "tests/judge/courses/course_copy.hpp"

namespace warpgrade::testing {
namespace {

Json run_project(const fs::path& folder, const std::string& build, const Words& program = {}) {
  Words arguments = {"run", "--json", "--build", build, "--"};
  arguments.insert(arguments.end(), program.begin(), program.end());
  const ProcessResult process = run_warpgrade(arguments, folder);
  REQUIRE_MESSAGE(!process.standard_output.empty(), process.standard_error);
  return Json::parse(process.standard_output);
}

SLOW_TEST_CASE("course build: run takes a CMake project") {
  SKIP_UNLESS(find_on_path("cmake"), "CMake is not installed");
  const CourseCopy project("cmake-project");
  const Json run =
      run_project(project.path(), "cmake -B build && cmake --build build", {"build/count", "64"});
  INFO(run.dump(1));
  CHECK_SAYS(run["stdout"].get<std::string>(), "counted");
  REQUIRE(run["findings"].size() == 1);
  CHECK(run["findings"][0]["kind"] == "global-race");
  CHECK(run["findings"][0]["file"] == "kernels/count.cu");
  CHECK(!fs::exists(project.path() / "build"));
}

SLOW_TEST_CASE("course build: run gives a program its project's data") {
  const CourseCopy project("course-library");
  const Json run =
      run_project(project.path(), "make",
                  {"./gap", "--in", "data/0/left.txt,data/0/right.txt", "--want", "data/0/want.txt"});
  CHECK_SAYS(run["stdout"].get<std::string>(), "verdict: accepted");
  CHECK(run["findings"].empty());
}

SLOW_TEST_CASE("course build: a build that fails or hangs or floods or trespasses says so in its own words") {
  const TempFolder project;
  const TempFolder outside;
  const std::string target = outside.path() / "escaped";
  const std::vector<std::array<std::string, 3>> builds = {
      {"echo 'no such lesson' >&2; exit 3", "compile-error", "no such lesson"},
      {"echo waiting; sleep 600", "timeout", "waiting"},
      {"yes flood", "output-limit", "flood"},
      {"echo x > " + target, "compile-error", "escaped"},
      {"true", "compile-error", "has not made app"},
      {"ln -s /bin/true app", "compile-error", "has not made app"},
      {"cp /bin/true app", "compile-error", "not a program that was linked by"}};
  for (const auto& build : builds) {
    const Json run = run_project(project.path(), build[0], {"./app"});
    INFO(build[0], run.dump(1));
    REQUIRE(run["findings"].size() == 1);
    CHECK(run["findings"][0]["kind"] == build[1]);
    CHECK_SAYS(run["findings"][0]["message"].get<std::string>(), build[2]);
  }
  CHECK(!fs::exists(target));
  CHECK(run_project(project.path(), "no-such-build-tool", {"./app"})["status"] == "review");
}

SLOW_TEST_CASE("course build: one that runs the CUDA program is told that it cannot") {
  const TempFolder project;
  write_file(project.path() / "app.cpp",
             "extern \"C\" int cudaFree(void*);\nint main() { return cudaFree(0); }");
  write_file(project.path() / "Makefile", "app:\n\tnvcc app.cpp -o app\ncheck: app\n\t./app\n");
  const Json run = run_project(project.path(), "make check", {"./app"});
  REQUIRE_MESSAGE(run["findings"].size() == 1, run.dump(1));
  CHECK_SAYS(run["findings"][0]["message"].get<std::string>(), "('make check') runs a CUDA program");
}

TEST_CASE("course build: a command line keeps the course's options and loses those that warpgrade decides") {
  const Invocation call = read_invocation({"-O3",          "--gpu-architecture",
                                           "compute_35",   "-gencode=arch=compute_20,code=sm_20",
                                           "-G",           "-m64",
                                           "-Iinc,../lib", "-DN=4",
                                           "-Xcompiler",   "-Wall,-fopenmp",
                                           "-std=c++11",   "--use_fast_math",
                                           "a.cu",         "b.o",
                                           "-o",           "app",
                                           "-L/old/lib64", "-lcudart",
                                           "-lm",          "/old/libcudart_static.a"},
                                          true, "/p/sub");
  CHECK(call.action == Invocation::Action::link);
  CHECK(call.sources == std::vector<fs::path>{"/p/sub/a.cu"});
  CHECK(call.output == "/p/sub/app");
  CHECK(call.compile_flags == Words{"-O3", "-I", "/p/sub/inc", "-I", "/p/lib", "-DN=4", "-Xcompiler=-Wall",
                                    "-Xcompiler=-fopenmp", "--use_fast_math"});
  CHECK(call.link_arguments == Words{"-fopenmp", "b.o", "-L/old/lib64", "-lm"});

  const auto action_of = [](const Words& words) { return read_invocation(words, true, "/").action; };
  CHECK(action_of({"-shared", "-dlink", "a.o"}) == Invocation::Action::device_link);
  CHECK(action_of({"-c", "-shared", "a.cu"}) == Invocation::Action::compile);
  CHECK(action_of({"--shared", "a.o"}) == Invocation::Action::library);
  CHECK(action_of({"-M", "-c", "a.cu"}) == Invocation::Action::other);
  CHECK(action_of({"-v", "__cmake_determine_cuda"}) == Invocation::Action::other);
  CHECK(action_of({"-V"}) == Invocation::Action::other);
  CHECK(read_invocation({"-rdc=true", "-c", "a.cu"}, true, "/").relocatable);
  CHECK(read_invocation({"-Werror", "a.cpp"}, false, "/").sources.size() == 1);
}

TEST_CASE("course build: no command line lets an architecture through") {
  const std::vector<Words> parts = {{"-arch=sm_20"},
                                    {"-arch", "sm_20"},
                                    {"--generate-code", "code=sm_20"},
                                    {"-c"},
                                    {"a.cu"},
                                    {"-o", "a"},
                                    {"-I", "x"},
                                    {"-lm"},
                                    {""},
                                    {"-"},
                                    {"--"},
                                    {"-Xcompiler=-O2"}};
  CHECK(rc::check([&] {
    Words words;
    for (const Words& part : *rc::gen::container<std::vector<Words>>(rc::gen::elementOf(parts)))
      words.insert(words.end(), part.begin(), part.end());
    const Invocation call = read_invocation(words, true, "/");
    for (const Words* list : {&call.compile_flags, &call.link_arguments, &call.without_architecture})
      RC_ASSERT(std::ranges::none_of(*list, [](const std::string& word) { return contains(word, "sm_20"); }));
  }));
}

TEST_CASE("course build: a compiler that is named by its path becomes the wrapper") {
  CHECK(with_compilers_from("NVCC = $(CUDA)/bin/nvcc -O2\nCC=/usr/bin/g++-9\n\t/opt/cuda-8.0/bin/nvcc a.cu",
                            "/w") == "NVCC = /w/nvcc -O2\nCC=/w/g++\n\t/w/nvcc a.cu");
  const std::string untouched = "LIBS = -L/usr/lib/gcc -Idocs/nvcc/x\nnvcc a.cu\n";
  CHECK(with_compilers_from(untouched, "/w") == untouched);
}

}  // namespace
}  // namespace warpgrade::testing
