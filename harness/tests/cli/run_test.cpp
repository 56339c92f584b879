// warpgrade run: nvcc's options, what it finds out by itself, and its progress.
#include <random>

#include "cli/student/nvcc_flags.hpp"
#include "judge/compile/diagnostics.hpp"
#include "judge/compile/needs.hpp"
#include "judge/program.hpp"
#include "output/terminal/progress_line.hpp"
#include "tests/support/testing.hpp"

namespace warpgrade::testing {
namespace {

// What is left of the line for the parser, and what was taken.
std::pair<std::string, cli::NvccFlags> read_run_line(const std::string& line) {
  Words words = split("run " + line, ' ');
  cli::NvccFlags flags = cli::take_nvcc_flags(words);
  return {fmt::format("{}", fmt::join(words.begin() + 1, words.end(), " ")), flags};
}

TEST_CASE("run: every spelling of an architecture gives the nearest simulated one") {
  const std::vector<std::pair<std::string, std::vector<unsigned>>> lines = {
      {"-arch=sm_80", {80}},
      {"-arch sm_86", {86}},
      {"--gpu-architecture=compute_90a -code=sm_90a", {90}},
      {"--arch sm_89", {89}},
      {"-arch=sm_50", {75}},
      {"-arch=sm_120", {90}},
      {"-arch=native", {}},
      {"-gencode arch=compute_80,code=sm_80 -gencode=arch=compute_60,code=[sm_60,compute_60]", {75, 80}}};
  for (const auto& line : lines) {
    const auto read = read_run_line(line.first + " a.cu");
    CHECK(read.first == "a.cu");
    CHECK_MESSAGE(read.second.architectures == line.second, line.first);
  }
  CHECK_SAYS(read_run_line("-arch=sm_120").second.notes.at(0), "no simulated sm_120");
}

TEST_CASE("run: of nvcc's options only those that change the program are passed on") {
  const auto read = read_run_line(
      "nvcc -O3 -g -G -lineinfo -m64 -std=c++14 --std c++20 -Xcompiler -Wall,-fopenmp,-flto -Xptxas -v -o "
      "app a.cu "
      "-lcublas -l m -L/opt/lib --use_fast_math -rdc=true -maxrregcount 32 -Wno-deprecated-gpu-targets -DN=4 "
      "--define-macro M -isystem inc -I/usr/local/cuda-9.0/include -ccbin g++-9 --json");
  CHECK(read.first == "a.cu -D N=4 -D M -I inc --json");
  CHECK(read.second.flags == Words{"--std=c++20", "-Xcompiler=-fopenmp", "--use_fast_math",
                                   "--relocatable-device-code=true", "--maxrregcount=32"});
  CHECK(read.second.libraries == Words{"m"});
  CHECK(read.second.notes == Words{"the host compiler's option -flto is left out"});
}

TEST_CASE("run: its own options keep their meaning") {
  const std::string own =
      "a.cu --arch 80 --arch=86 -o kept --profile -j 2 --file in -I inc -D N --instructions 1e6 -h";
  CHECK(read_run_line(own).first == own);
  CHECK(read_run_line("-O2 a.cu -o kept/").first == "a.cu -o kept/");
  CHECK(read_run_line("-O2 a.cu --output kept").first == "a.cu --output kept");
  const std::string executable = repository("dev");
  CHECK(read_run_line("a.cu -o " + executable).first == "a.cu");
}

TEST_CASE("run: an option of nvcc that cannot work is refused by name") {
  const std::vector<std::pair<std::string, std::string>> lines = {
      {"-c a.cu", "with -c nvcc makes no program"},
      {"a.cu -arch", "-arch needs a value"},
      {"-arch=ampere", "-arch takes a name such as sm_80, and got 'ampere'"},
      {"-std=c++71", "-std does not take 'c++71'"},
      {"-maxrregcount=many", "takes a whole number"},
      {"-Xcompiler=-DX=$HOME", "takes only letters, digits"},
      {"-include a.h", "give --build"}};
  for (const auto& line : lines) CHECK_SAYS(error_of([&] { read_run_line(line.first); }), line.second);
}

TEST_CASE("run: whatever is typed nothing that a shell would read is passed on") {
  const Words pieces = {" -",      " --", "Xcompiler", "U",   "l",  "D", "=", " ",  ",",  ";", "$",
                        "-march=", "sm_", "arch",      "std", "80", "x", "t", "-f", "\"", "`"};
  std::mt19937 random(1);
  std::size_t passed_on = 0;
  for (int round = 0; round < 5000; ++round) {
    std::string line = " -";
    for (std::size_t count = random() % 6; count > 0; --count) line += pieces[random() % pieces.size()];
    try {
      const cli::NvccFlags read = read_run_line(line).second;
      passed_on += read.flags.size();
      const std::string all = fmt::format("{}{}", fmt::join(read.flags, ""), fmt::join(read.libraries, ""));
      REQUIRE_MESSAGE(all.find_first_of(" ,;$\"`") == std::string::npos, line);
    } catch (const InputError& error) {
      REQUIRE_MESSAGE(contains(error.what(), "-"), line);
    }
  }
  CHECK(passed_on > 20);
}

TEST_CASE("run: code asks for an architecture and comments do not") {
  const auto named_in = [](const std::string& code) {
    return architecture_named_in({.sources = {{"a.cu", code}}}).architecture;
  };
  CHECK(named_in("asm(\"cp.async.wait_all;\");") == 80);
  CHECK(named_in("#if __CUDA_ARCH__ >= 800\n#endif") == 80);
  CHECK(named_in("if (properties.major < 8) return 2;") == 80);
  CHECK(named_in("puts(\"//\"); __reduce_add_sync(mask, 1);") == 80);
  CHECK(named_in("// no cp.async yet\n/* nor\nmemcpy_async */ cudaMemcpyAsync(a, b, n);") == 75);
  CHECK(named_in("#if __CUDA_ARCH__ >= 900\n#endif") == 75);
}

TEST_CASE("run: stack frames are those of the simulated architecture whatever card is there") {
  const auto report = [](int architecture, int bytes) {
    return fmt::format(
        "ptxas info    : 0 bytes gmem\nptxas info    : Function properties for f\n    {} bytes stack frame, "
        "8 "
        "bytes spill stores\nptxas info    : Compiling entry function 'k' for 'sm_{}'\n",
        bytes, architecture);
  };
  for (const std::string& log : {report(75, 216) + report(90, 184), report(90, 184) + report(75, 216)}) {
    std::map<std::string, unsigned> frames;
    add_stack_frames(log, 75, frames);
    CHECK(frames.at("f") == 216);
  }
}

SLOW_TEST_CASE("run: finds OpenMP and C++20 and the architecture that the compiler wants") {
  const Json result = run_sources({{"a.cu", R"(#include <omp.h>
    #include <bit>
    #include <stdio.h>
    __global__ void report() {
      asm volatile("{ .reg .b32 a; .reg .f32 b; mov.f32 b, 0f00000000; max.NaN.f32 b, b, b; }");
      printf("%d ", __CUDA_ARCH_LIST__);
    }
    int main() {
      int threads = 0;
      #pragma omp parallel num_threads(3) reduction(+ : threads)
      threads += std::popcount(8U);
      report<<<1, 1>>>();
      cudaDeviceSynchronize();
      printf("%d", threads);
    })"}});
  CHECK(result["findings"] == Json::array());
  CHECK(result["stdout"] == "800 3");
}

SLOW_TEST_CASE("run: nvcc's options take effect and a finding in an include folder has its line") {
  const Sources files = {{"inc/sum.h", R"(__global__ void sum(int* out) {
      if (threadIdx.x < 16) out[threadIdx.x] = __shfl_down_sync(0xffff, 1, 8);
    }
    __global__ void report(float tiny) { printf("%d %g", __CUDA_ARCH_LIST__, tiny * 0.5f); })"},
                         {"a.cu", R"(#include <stdio.h>
    #include "sum.h"
    int main() {
      int *out, copy[16];
      cudaMalloc(&out, sizeof copy);
      sum<<<1, 32>>>(out);
      report<<<1, 1>>>(1e-40f);
      cudaMemcpy(copy, out, sizeof copy, cudaMemcpyDeviceToHost);
      cudaFree(out);
      printf(" %ld %d", __cplusplus, N);
    })"}};
  const Json result = run_sources(
      files, split("-arch sm_86 -O3 -std=c++14 --use_fast_math -Iinc -DN=4 -lcublas -labsent -o app", ' '));
  CHECK(result["stdout"] == "860 0 201402 4");
  const auto finding = result["findings"].at(0).get<Finding>();
  CHECK(finding.kind == FindingKind::uninitialized_read);
  CHECK(finding.file == "sum.h");
  CHECK(finding.line == 2);
}

SLOW_TEST_CASE("run: a library that is not there is named once") {
  const Json result = run_sources({{"a.cpp", R"(extern "C" {
      void glutInit(), glClear(), glutMainLoop(), cudnnCreate(), cudnnDestroy();
    }
    void glowEffect();
    int main() {
      glutInit();
      glClear(), glutMainLoop(), cudnnCreate(), cudnnDestroy();
      glowEffect();
    })"}},
                                  {"a.cpp"});
  const auto findings = result["findings"].get<std::vector<Finding>>();
  REQUIRE_MESSAGE(findings.size() == 3, describe(findings));
  CHECK_SAYS(findings[0].message, "needs OpenGL or GLUT (glutInit)");
  CHECK(findings[0].line == 6);
  CHECK_SAYS(findings[0].hint, "no display");
  CHECK_SAYS(findings[1].message, "needs cuDNN (cudnnCreate)");
  CHECK(findings[1].kind == FindingKind::unsupported);
  CHECK_SAYS(findings[2].hint, "none of the files defines it");
}

SLOW_TEST_CASE("run: a program that fails for want of a file is told how to get it") {
  const Course course;
  course.write("data/in.txt", "5");
  course.write("a.cpp", "#include <stdio.h>\nint main() { return fopen(\"data/in.txt\", \"r\") == NULL; }");
  CHECK_SAYS(course.run({"run", "a.cpp"}).standard_error, "try --file data/in.txt");
  const ProcessResult given = course.run({"run", "a.cpp", "--file", "data"});
  CHECK(given.succeeded());
  CHECK(given.standard_error.empty());
}

SLOW_TEST_CASE("run: the simulator tells how far it has come") {
  const Descriptor file = make_memory_file(sizeof(ProgressRecord));
  const Mapping mapping(file.get(), sizeof(ProgressRecord));
  const TempFolder scratch;
  const std::string source =
      "__global__ void idle() {}\nint main() { idle<<<3, 1>>>(); idle<<<400, 1>>>(); }";
  const ProgramRun run = run_program(machine(), {.sources = {{"a.cu", source}}}, {.scratch = scratch.path()},
                                     {.instructions = 100'000, .threads = 3, .progress_file = file.get()});
  CHECK(run.exit_code == 0);
  auto& record = *reinterpret_cast<ProgressRecord*>(mapping.data());
  CHECK_FALSE(record.is_running.load());
  CHECK(describe_progress(record, 0) == "simulating idle (launch 2): 400 of 400 blocks, 100%");
  record.blocks_done = 100;
  CHECK_SAYS(describe_progress(record, 10), "100 of 400 blocks, 25%, about 30 s left");
  CHECK_SAYS(describe_progress(record, 1), "about 5 min left");
}

}  // namespace
}  // namespace warpgrade::testing
