// new --from: drafting a task from an existing assignment.
#include "authoring/draft/draft.hpp"

#include <rapidcheck.h>

#include "authoring/draft/build_files.hpp"
#include "authoring/draft/call_site.hpp"
#include "tests/support/notebook.hpp"

namespace warpgrade::testing {
namespace {

const std::string sum_rows = R"(
#define TILE 16
__global__ void sum_rows(const float* grid, float* sums, int* negatives, int rows, int cols) {
  int r = blockIdx.y * TILE + threadIdx.y, c = blockIdx.x * TILE + threadIdx.x;
  if (r >= rows || c >= cols) return;
  atomicAdd(&sums[r], grid[r * cols + c]);
  if (grid[r * cols + c] < 0) atomicAdd(negatives, 1);
}
)";

const std::string sum_rows_main = R"(
int main() {
  const int height = 8192, width = 4096;
  float *d_grid, *d_sums;
  int* d_negatives;
  cudaMalloc((void**)&d_grid, height * width * sizeof(float));
  cudaMalloc(&d_sums, sizeof(float) * height);
  cudaMalloc(&d_negatives, sizeof(int));
  dim3 block(TILE, TILE), blocks((width + block.x - 1) / block.x, ceil(height / (float)TILE), 1);
  sum_rows<<<blocks, block>>>(d_grid, d_sums, d_negatives, height, width);
}
)";

const std::string square_program = R"(
#include <cstdio>
__global__ void square(int* v) { v[threadIdx.x] *= v[threadIdx.x]; }
int main(int argc, char** argv) {
  FILE* in = fopen(argv[1], "r");
  FILE* out = fopen("squares.txt", "w");
  printf("Kernel time (GPU): %.3f ms\n", 1.0);
}
)";

draft::Draft draft_of(const Sources& files, bool whole_program = false) {
  const TempFolder folder;
  for (const auto& [name, content] : files) write_file(folder.path() / name, content);
  return draft::draft_task({"lab", folder.path(), {}, whole_program});
}

std::string spec_of(const draft::Draft& drafted) {
  return drafted.files.at("assignments/lab/task.yaml");
}

std::optional<std::string> launch_formula(const std::string& grid) {
  const draft::Outline file = draft::outline_of(
      "#define LOOP LOOP\n__global__ void k(int n) {}\nvoid f(int size) { k<<<" + grid + ", 1>>>(size); }");
  const draft::Call call = draft::calls_in(file.function("f")->body).front();
  return draft::CallSite(call, *file.function("k"), *file.function("f"), {&file})
      .formula(call.launch.front());
}

SLOW_TEST_CASE("draft: a kernel inside a given main becomes a task that verifies and nothing is replaced") {
  const Course course;
  const std::string stub =
      "#define TILE 16\n__global__ void sum_rows(const float* grid, float* sums, "
      "int* negatives, int rows, int cols) {\n  // TODO\n}\n";
  course.write("old/lab3.cu", stub + sum_rows_main);
  course.write("old/lab3_solution.cu", sum_rows + sum_rows_main);
  course.write("old/README.md", "# Row sums\n\nWrite sum_rows.\n");
  const ProcessResult made = course.run({"new", "rows", "--from", "old"});
  REQUIRE_MESSAGE(made.code == 0, made.standard_error);
  for (const char* said : {"The solution is lab3_solution.cu", "Students start from lab3.cu", "Left to do"})
    CHECK_SAYS(made.standard_output, said);
  const std::string spec = read_file(course.path() / "assignments/rows/task.yaml");
  for (const char* key :
       {"title: Row sums", "submit: [lab3.cu]", "block: [16, 16]", "grid: {size: rows * cols,",
        "sums: {size: rows, fill: constant(0), output: true", "negatives: {size: 1,"})
    CHECK_SAYS(spec, key);
  CHECK_SAYS(course.run({"verify", "rows", "--backend", "sim"}).standard_output, "rows is verified");

  CHECK_SAYS(course.run({"new", "rows", "--from", "old"}).standard_error, "is there already");
  CHECK(read_file(course.path() / "assignments/rows/task.yaml") == spec);
  CHECK_SAYS(course.run({"new", "other", "--from", "absent"}).standard_error, "there is no folder absent");
  CHECK_FALSE(fs::exists(course.path() / "assignments/other"));
}

TEST_CASE("draft: a function's pointers are told apart by how the solution uses them") {
  const std::string spec = spec_of(draft_of({{"keep.cu", R"(
    namespace lab {
    static __global__ void mark(const int* v, int* kept, int n) { kept[0] = v[n - 1]; }
    int keep(int* values, int n, int* kept, float cut) {
      int *on_card, *kept_on_card, count = 1;
      cudaMemcpy(on_card, values, n * sizeof *values, cudaMemcpyHostToDevice);
      mark<<<1, 1>>>(on_card, kept_on_card, n);
      cudaMemcpy(kept, kept_on_card, count * sizeof(int), cudaMemcpyDeviceToHost);
      return count;
    }})"}}));
  CHECK_SAYS(spec, "int lab::keep(int* values, int n, int* kept, float cut)");
  CHECK_SAYS(spec, R"x(values: {size: n, memory: pageable, fill: "integers(-9, 9)"})x");
  CHECK_SAYS(spec, "kept: {size: n, memory: pageable, output: true, where: i < returned}");
}

TEST_CASE("draft: a solution's folder gives away nothing and the Makefile gives the build and the cases") {
  const draft::Draft drafted =
      draft_of({{"starter/Makefile",
                 "EXE = square\nall: $(EXE)\n$(EXE): main.o\n\tnvcc -o $@ $^\ntest: $(EXE)\n"
                 "\t@for f in sets/*.txt; do ./$(EXE) $$f --quiet > log; done\n"},
                {"starter/main.cu", "int main(int argc, char** argv) {}\n"},
                {"starter/sets/a.txt", "1"},
                {"starter/sets/b.txt", "2"},
                {"solution/main.cu", square_program},
                {"solution/notes.txt", "v[threadIdx.x]"},
                {"attempts/faster.cu", square_program + "// faster\n"}});
  for (const char* key : {"build: make square", "command: ./square", "outputs: [squares.txt]",
                          R"(Kernel time \)", "run2: {arguments: [sets/b.txt, --quiet]}"})
    CHECK_SAYS(spec_of(drafted), key);
  for (const auto& file : drafted.files)
    CHECK_MESSAGE(contains(file.second, "v[threadIdx.x]") == (file.first == "reference/lab/main.cu"),
                  file.first);
}

TEST_CASE("draft: a driver's verdict becomes expect and --program overrides a callable entry") {
  const Sources files = {
      {"kernel.cu", sum_rows},
      {"test.cu", edited(sum_rows_main, "}\n", R"(puts(ok ? "Test FAILED" : "Test PASSED"); })")}};
  CHECK_SAYS(spec_of(draft_of(files)), "launch:");
  const draft::Draft program = draft_of(files, true);
  CHECK_SAYS(spec_of(program), "Test PASSED");
  CHECK(program.files.contains("assignments/lab/support/test.cu"));
}

TEST_CASE("draft: a notebook's cell is the solution and its other exercise is left out") {
  const draft::Draft drafted =
      draft_of({{"runner.cu", sum_rows_main},
                {"lab-solved.ipynb",
                 notebook_of({"%%writefile rows.cu" + sum_rows, "%%writefile other.cu" + square_program})}});
  CHECK_SAYS(spec_of(drafted), "submit: [rows.cu]");
  CHECK(trim(drafted.files.at("reference/lab/rows.cu")) == trim(sum_rows));
  for (const auto& file : drafted.files) CHECK_FALSE(file.first.ends_with("other.cu"));
}

TEST_CASE("draft: a folder whose solution cannot be told names the cause") {
  CHECK_SAYS(error_of([] {
               draft_of({{"a.cu", sum_rows}, {"b.cu", sum_rows + "\n"}});
             }),
             "cannot tell the solution among a.cu, b.cu");
  CHECK_SAYS(error_of([] {
               draft_of({{"a.cpp", "int main() {}"}});
             }),
             "no file there defines or launches a kernel");
}

TEST_CASE("draft: CMake gives the program and a Makefile that would not take the file is not used") {
  const auto cmake = draft::find_build(
      {{"CMakeLists.txt", "project(blur CUDA)\nadd_executable(${PROJECT_NAME} main.cpp blur.cu)"}}, "",
      "blur.cu");
  REQUIRE(cmake);
  CHECK(cmake->program == "build/blur");
  CHECK_FALSE(draft::find_build({{"Makefile", "app: other.cu\n\tnvcc $^"}}, "good.cu", "blur.cu"));
  CHECK(draft::find_build({{"Makefile", "SRC ?= good.cu\napp: $(SRC)\n"}}, "good.cu", "blur.cu")->command ==
        "make SRC=blur.cu");
}

TEST_CASE("draft: a launch's formula has the value that C++ computes") {
  CHECK_FALSE(launch_formula("LOOP"));
  CHECK(rc::check([] {
    const int n = *rc::gen::inRange(1, 100000);
    std::string text = "size";
    int value = n;
    for (int step = *rc::gen::inRange(1, 5); step > 0; --step) {
      const int operand = *rc::gen::inRange(1, 9);
      const char sign = *rc::gen::element('+', '*', '/');
      text = fmt::format("({} {} {})", text, sign, operand);
      value = sign == '+' ? value + operand : sign == '*' ? value * operand : value / operand;
    }
    RC_ASSERT(Formula(launch_formula(text).value(), {"n"}).evaluate({{"n", n}}) == value);
  }));
}

TEST_CASE("draft: any damaged source has an outline") {
  const std::string whole = "#include <cstdio>\n" + square_program + sum_rows + sum_rows_main;
  CHECK(rc::check([&] {
    std::string source = whole;
    for (int cut = 0; cut < 3; ++cut) {
      source.replace(*rc::gen::inRange<std::size_t>(0, source.size()), *rc::gen::inRange<std::size_t>(0, 30),
                     *rc::gen::element<std::string>("", "{", ")", "\"", "<<<", "/*", "#define ", ","));
    }
    const draft::Outline outline = draft::outline_of(source);
    for (const draft::Function& function : outline.functions) {
      RC_ASSERT(contains(source, function.name));
      for (const draft::Call& call : draft::calls_in(function.body)) {
        const draft::CallSite site(call, function, function, {&outline});
        for (const draft::Tokens& part : call.launch)
          RC_ASSERT(!site.dimensions(part).value_or(Words{"1"}).empty());
      }
    }
  }));
}

}  // namespace
}  // namespace warpgrade::testing
