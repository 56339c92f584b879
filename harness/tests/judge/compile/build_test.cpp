#include <cuda_runtime_api.h>

#include "judge/compile/optional_headers.hpp"
#include "tests/support/testing.hpp"

namespace warpgrade::testing {
namespace {

Build build(const Sources& sources, const std::string& entry = "float area(float side)") {
  return build_submission(machine().toolkit, machine().confinement, {sources, {}, parse_signature(entry)});
}

std::vector<Finding> findings_of(const Json& run) {
  return run["findings"].get<std::vector<Finding>>();
}

SLOW_TEST_CASE("build: the cache serves the same sources and misses on any change") {
  const Sources sources = {
      {"a.cu", "#include \"a.h\"\nextern \"C\" float area(float side) { return SQUARE(side); }"},
      {"a.h", "#define SQUARE(x) x * x"}};
  const Build first = build(sources);
  REQUIRE(first.succeeded);
  // Each compile has a scratch folder of its own, which the build remembers.
  CHECK(build(sources).source_root == first.source_root);
  Sources changed = sources;
  changed["a.h"] += " ";
  CHECK(build(changed).key != first.key);
  write_file(first.module.parent_path() / (first.key + ".json"), "{damaged");
  CHECK(build(sources).succeeded);
}

SLOW_TEST_CASE("build: the headers for extended lambdas come only with an extended lambda") {
  CHECK(build({{"a.cu", "using namespace std;\nfloat function;\nfloat area(float) { return function; }"}})
            .succeeded);
  CHECK(build({{"a.cu",
                "template <typename F> __global__ void call(F f) { f(); }\n"
                "float area(float side) { call<<<1, 1>>>([] __device__() {}); return side; }"}})
            .succeeded);
}

SLOW_TEST_CASE("build: the special functions of <cmath> and what it brings in are there") {
  CHECK(build({{"a.cu",
                "float area(float side) { return std::min(side, std::numeric_limits<float>::max()); }"}})
            .succeeded);
  CHECK(build({{"a.cu", "#include <cmath>\nfloat area(float side) { return std::riemann_zetaf(side); }"}})
            .succeeded);
}

TEST_CASE("build: of nvcc's own headers, only those that the text may need are read") {
  const auto flags_for = [](const char* text) {
    OptionalHeaders headers;
    headers.keep_for(text);
    return fmt::format("{}", fmt::join(headers.flags(), " "));
  };
  const std::string plain = flags_for("#include <stdio.h>\nvoid f() { __syncthreads(); float vertex2D; }");
  CHECK(plain == flags_for(""));
  CHECK_FALSE(contains(plain, "-include"));
  for (const auto& [text, guard] : {std::pair{"__ldg(p)", "SM_32"},
                                    {"x = __shfl_down_sync(", "SM_30"},
                                    {"atomicAdd", "SM_60"},
                                    {"tex2D<float>", "TEXTURE"},
                                    {"surf2Dwrite", "SURFACE"}}) {
    CHECK_SAYS(plain, guard);
    CHECK_FALSE(contains(flags_for(text), guard));
  }
  CHECK_SAYS(flags_for("using namespace std;"), "-include");
  CHECK_FALSE(contains(flags_for("#include <cub/cub.cuh>"), "-D"));
}

SLOW_TEST_CASE("build: a name that only the preprocessor spells out still finds its header") {
  CHECK(build({{"a.cu",
                "#define JOIN(a, b) a##b\n__global__ void load(float* p) { p[1] = JOIN(__l, dg)(p); }\n"
                "float area(float side) { return side; }"}})
            .succeeded);
}

SLOW_TEST_CASE("build: a program finds the C and C++ libraries whichever parts of them it uses") {
  const std::string start =
      "#include <cstdio>\n#include <string>\n__global__ void idle() {}\nint main(int n, char**) { idle<<<1, "
      "1>>>(); cudaDeviceSynchronize();";
  for (const char* body :
       {R"(static float root = cbrtf(n * 343); printf("%.0f", root);)",
        R"(printf("%d", int((__int128(n) << 100) / (__int128(n + 1) << 96)) - 1);)",
        R"(try { if (getchar() < 0) ungetc(0, stdin); } catch (...) {} printf("7");)",
        R"(try { std::string(n, 'x').at(5); } catch (std::exception&) { printf("7"); })"}) {
    const Json run = run_sources({{"a.cu", start + body + "}"}});
    CHECK_MESSAGE(run["stdout"] == "7", body, run.dump());
    CHECK(run["warpgrade_status"] == 0);
  }
}

SLOW_TEST_CASE("build: errors carry the student's own file names and lines") {
  const Build failed = build({{"my $(odd) name.cu", "#include \"lib/part.cuh\"\n\nint y = nowhere;\n"},
                              {"lib/part.cuh", "\nint x = missing;\n"}});
  REQUIRE(failed.findings.size() == 2);
  CHECK(failed.findings[0].file == "lib/part.cuh");
  CHECK(failed.findings[0].line == 2);
  CHECK(failed.findings[1].file == "my $(odd) name.cu");
  CHECK_SAYS(failed.findings[1].message, "\"nowhere\" is undefined");

  const Build unlinked = build({{"a.cu", "float helper();\nfloat area(float) {\n  return helper();\n}\n"}});
  CHECK_SAYS(unlinked.findings.at(0).message, "undefined reference to `helper()'");
  CHECK(unlinked.findings.at(0).line == 3);
  const Build too_big = build({{"a.cu",
                                "__global__ void k(float* o, int i) { __shared__ float s[20000]; s[i] = 1; "
                                "__syncthreads(); *o = s[2 * i]; }"}});
  CHECK_SAYS(too_big.findings.at(0).hint, "48 KB");
}

SLOW_TEST_CASE("build: a missing entry says what is there instead") {
  const Finding misnamed = build({{"a.cu", "float Area(float side) { return side; }"}}).findings.at(0);
  CHECK(misnamed.kind == FindingKind::missing_entry);
  CHECK_SAYS(misnamed.message, "Area(float)");
  CHECK_SAYS(build({{"a.cu", "double area(float side) { return side; }"}}).findings.at(0).message,
             "wrong return type");
  CHECK_SAYS(build({{"a.cu", "__global__ void fill(int*) {}"}}, "void fill(int* out)").findings.at(0).message,
             "the kernel fill(int*)");
  CHECK(build({{"notes.h", ""}}).findings.at(0).kind == FindingKind::missing_entry);
}

SLOW_TEST_CASE("build: a student's own names and main disturb nothing") {
  const std::string own = "int send = 1, read = 2; int clockRate = 3;\nmain() { }\n";
  CHECK(Course().check(Course::solution + own).score == 90);
}

SLOW_TEST_CASE("build: device code links across files") {
  const Json run = run_sources(
      {{"main.cu",
        "#include <cstdio>\nextern __device__ int base; __device__ int twice(int); int on_host();\n"
        "__global__ void k() { printf(\"%d \", twice(base)); }\n"
        "int main() { k<<<1, 1>>>(); cudaDeviceSynchronize(); printf(\"%d\", on_host()); }"},
       {"parts.cu", "__device__ int base = 21; __device__ int twice(int x) { return 2 * x; }"},
       {"host.cpp", "int on_host() { return 7; }"}},
      {"host.cpp"});
  CHECK_MESSAGE(run["stdout"] == "42 7", run.dump());
}

SLOW_TEST_CASE("build: a kernel that waits for its children is told of tail launches") {
  const Json run = run_sources(
      {{"a.cu",
        "__global__ void parent() { cudaDeviceSynchronize(); }\nint main() { parent<<<1, 1>>>(); }"}});
  CHECK(run["findings"].at(0)["kind"] == "compile-error");
  CHECK_SAYS(run["findings"].at(0)["hint"].get<std::string>(), "cudaStreamTailLaunch");
}

SLOW_TEST_CASE("legacy: code from old slides runs with a note for each old spelling") {
  const std::string source = read_file(repository("harness/tests/judge/compile/old_slides.cu"));
  std::string utf16 = "\xFF\xFE";
  for (const char letter : source) utf16 += {letter, '\0'};
  const Json run = run_sources({{"old.cu", utf16}});
  CHECK_MESSAGE(run["stdout"] == "1 1 1 f 1\n", run.dump());
  CHECK(kinds_in(findings_of(run)) == std::set<std::string>{"note legacy-api"});
  CHECK(findings_of(run).size() == (CUDART_VERSION >= 13000 ? 7 : 4));
  CHECK(run["warpgrade_status"] == 0);
}

SLOW_TEST_CASE("gpu: code from old slides runs there too") {
  NEEDS_GPU();
  const Course course;
  course.set_spec(
      "{title: Old, reference: old.cu, program: {compare: text}, cases: {only: {}}, rubric: {correct: "
      "{points: 1, correct: all}}}");
  course.write("assignments/scale/old.cu", "#include <cstdio>\nint main() { std::puts(\"1 1 1 f 1\"); }");
  CHECK(check_source(course.path() / "assignments/scale",
                     read_file(repository("harness/tests/judge/compile/old_slides.cu")), "gpu")
            .score == 1);
}

SLOW_TEST_CASE("legacy: a task can refuse old spellings") {
  const Course course;
  course.set_spec(Course::spec + "legacy: false\n");
  const Result result = course.check("#include <conio.h>\n" + Course::solution);
  CHECK(result.findings.at(0).kind == FindingKind::compile_error);
  CHECK_SAYS(result.findings.at(0).message, "conio.h");
}

TEST_CASE("legacy: what cannot work gets a hint") {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"texture<float, 1> samples;", "cudaCreateTextureObject"},
      {"__global__ void k() {}\nvoid f() { k\u00ab<1, 1\u00bb>(); }", "guillemets"},
      {"const char* text = \u201chello\u201d;", "curly quotes"},
      {"#include <helper_cuda.h>", "NVIDIA's samples"},
      {"#include \"../common/book.h\"", "HANDLE_ERROR"},
  };
  for (const auto& failing : cases)
    CHECK_SAYS(build({{"a.cu", failing.first}}).findings.at(0).hint, failing.second);
}

SLOW_TEST_CASE("build: a task's headers and run's -I and -D reach the source") {
  const Course course;
  course.set_spec(Course::spec + "headers: [course.h]\n");
  course.write("assignments/scale/course.h", "#define BLOCK 64\n");
  CHECK(course.check("#include <course.h>\n" + edited(Course::solution, ", 64>>>", ", BLOCK>>>")).score ==
        90);
  const Json run =
      run_sources({{"src/a.cu", "#include <outer.h>\n#include \"../up.h\"\nint main() { return A + B + C; }"},
                   {"up.h", "#define C 4"},
                   {"inc/outer.h", "#include \"inner.h\""},
                   {"inc/inner.h", "#define A 1"}},
                  {"-I", "inc", "-DB=2"});
  CHECK(run["exit_code"] == 7);
  CHECK(run["warpgrade_status"] == 1);
}

}  // namespace
}  // namespace warpgrade::testing
