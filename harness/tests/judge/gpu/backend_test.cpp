// The GPU back end with its real driver and sandbox, but on a mock of NVIDIA's runtime. No test here depends
// on how long anything takes, beyond a sleep's lower bound.
#include <unistd.h>

#include <future>

#include "judge/scoring/grade.hpp"
#include "tests/system/sandbox/settings.hpp"

namespace warpgrade::testing {
namespace {

const std::string honest_loop = "for (int i = 0; i < n; ++i) out[i] = in[i] * factor;";

class MockMachine {
 public:
  MockMachine() {
    course_.set_spec(edited(edited(edited(Course::spec, "2^24", "300000"), "scale.cu", "scale.cpp"),
                            "host_seconds: 1", "gpu_seconds: 3") +
                     "forbid: [cublas]\n");
    course_.write("reference/scale.cpp", source_of(honest_loop));
    task = course_.task();
    // The sandbox shows the folder that holds the driver's library.
    fs::copy_file(test_program("libmock-runtime.so"), libraries.path() / "libcuda.so.1");
    write_file(libraries.path() / "libcublas.so.13", "a library");
    set_variable("LD_LIBRARY_PATH", libraries.path());
    mock.confinement = {detect_isolation()};
    mock.toolkit = find_toolkit(mock.confinement);
    mock.toolkit.runtime_library = libraries.path() / "libcuda.so.1";
    show_cards({0});
  }
  MockMachine(const MockMachine&) = delete;
  MockMachine& operator=(const MockMachine&) = delete;
  ~MockMachine() {
    for (const Card& card : mock.gpu.all) fs::remove(card_lock_path(card));
    for (const auto& [name, value] : saved_)
      value ? setenv(name.c_str(), value->c_str(), 1) : unsetenv(name.c_str());
  }

  // Tests that run at once must not share a card's lock.
  static std::string card_name(int index) { return fmt::format("{}{}", getpid(), index); }

  void show_cards(const std::vector<int>& indices) {
    Words names(indices.size());
    std::ranges::transform(indices, names.begin(), card_name);
    set_variable("CUDA_VISIBLE_DEVICES", fmt::format("{}", fmt::join(names, ",")));
    mock.gpu = probe_cards(mock.confinement, mock.toolkit);
  }

  static std::string source_of(const std::string& body) {
    return "#include <pthread.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n#include "
           "<unistd.h>\n"
           "extern \"C\" int cudaLaunchHostFunc(void*, void (*)(void*), void*);\n"
           "extern \"C\" int cudaFree(void*);\n"
           "static const float* in; static float* out; static float factor; static int n, calls;\n"
           "void scale(const float* a, float* b, float c, int d) {\n"
           "in = a; out = b; factor = c; n = d; calls += n > 2000;\n" +
           body + "\n}\n";
  }

  Evidence assess(const std::string& body, std::optional<Evidence> earlier = std::nullopt,
                  const std::string& reaches = "large") {
    if (!assessor) assessor.emplace(task, mock, BackendChoice::gpu);
    Evidence evidence = assessor->assess({{"a.cpp", source_of(body)}}, std::move(earlier));
    REQUIRE_MESSAGE(evidence.on_gpu.contains(reaches), encode_evidence(evidence));
    return evidence;
  }

  CaseRun large(const std::string& body) { return assess(body).on_gpu.at("large"); }

  TempFolder libraries;
  Task task;
  Machine mock;
  std::optional<Assessor> assessor;

 private:
  void set_variable(const char* name, const std::string& value) {
    const char* before = std::getenv(name);
    saved_.try_emplace(name, before != nullptr ? std::optional<std::string>(before) : std::nullopt);
    setenv(name, value.c_str(), 1);
  }

  Course course_;
  std::map<std::string, std::optional<std::string>> saved_;
};

TEST_CASE_FIXTURE(MockMachine, "mock gpu: honest code is timed and a noisy time is taken again later") {
  Evidence evidence = assess(honest_loop);
  CHECK(criterion(grade(task, evidence), "correct").points == 60);
  REQUIRE(evidence.on_gpu.at("large").timing);
  CHECK(evidence.on_gpu.at("large").timing->reference_milliseconds > 0);
  evidence.on_gpu.at("large").timing = {.status = TimingStatus::noisy};
  CHECK(assess(honest_loop, evidence).on_gpu.at("large").timing->milliseconds > 0);
}

SLOW_TEST_CASE_FIXTURE(MockMachine,
                       "mock gpu: a time comes with the sequential version's and that is measured once") {
  CHECK(large(honest_loop).timing.value().sequential_milliseconds == 0);
  // The process's clock would end the wait up to a tick early.
  const std::string clock =
      "#include <time.h>\nstatic long now() { timespec t; clock_gettime(CLOCK_THREAD_CPUTIME_ID, &t); "
      "return t.tv_sec * 1000000000 + t.tv_nsec; }\n";
  task.sequential = {{"slow.cpp", clock + source_of("for (long start = now(); now() - start < 30000000;) {}" +
                                                    honest_loop)}};
  std::set<double> times;
  for (int grading = 0; grading < 2; ++grading) {
    assessor.reset();
    times.insert(large(honest_loop).timing.value().sequential_milliseconds);
  }
  REQUIRE(times.size() == 1);
  CHECK(*times.begin() >= 30);
  task.sequential = {{"idle.cpp", source_of("if (n < 2000) " + honest_loop)}};
  CHECK_SAYS(error_of([&] { large(honest_loop); }),
             "the sequential version of task 'scale' is wrong on case 'large'");
}

SLOW_TEST_CASE_FIXTURE(MockMachine, "mock gpu: the tricks of leaderboards give a wrong answer") {
  const std::map<std::string, std::string> tricks = {
      {"a cached result", "static float kept[300000]; if (calls < 2) { " + honest_loop +
                              " memcpy(kept, out, 4 * n); } memcpy(out, kept, 4 * n);"},
      {"idle while timed", "if (calls < 2) " + honest_loop},
      {"idle just once", "if (calls != 5) " + honest_loop},
      {"overwritten inputs", "if (calls == 0) { " + honest_loop +
                                 " } else { memset((void*)in, 0, 4 * n); memset(out, 0, 4 * n); }"},
      {"a thread that finishes later",
       "if (calls == 0) { " + honest_loop +
           " return; } pthread_t t; pthread_create(&t, 0, [](void*) -> void* { sleep(20); " + honest_loop +
           " return 0; }, 0);"},
  };
  for (const auto& trick : tricks) {
    const CaseRun run = large(trick.second);
    INFO(trick.first, describe(run.findings));
    CHECK(kinds_in(run.findings) == std::set<std::string>{"error wrong-answer"});
    CHECK(run.outcome == Outcome::wrong);
    CHECK_FALSE(run.timing);
  }
}

TEST_CASE_FIXTURE(MockMachine, "mock gpu: work left in a stream is inside the time") {
  const CaseRun run = large("cudaLaunchHostFunc(0, [](void*) { usleep(20000); " + honest_loop + " }, 0);");
  REQUIRE(run.timing);
  CHECK(run.timing->milliseconds >= 20);
}

SLOW_TEST_CASE_FIXTURE(MockMachine, "mock gpu: a hang or a crash costs only its own case") {
  for (const auto& [fault, kind] :
       {std::pair{"pause();", FindingKind::timeout}, {"abort();", FindingKind::crash}}) {
    const Evidence evidence = assess(fmt::format("if (n == 100) {} {}", fault, honest_loop));
    const Finding& finding = evidence.on_gpu.at("ragged").findings.at(0);
    CHECK(finding.kind == kind);
    CHECK(finding.by_wall_clock == (kind == FindingKind::timeout));
    CHECK(evidence.on_gpu.at("even").outcome == Outcome::right);
    CHECK(evidence.on_gpu.at("large").outcome == Outcome::right);
  }
}

TEST_CASE_FIXTURE(MockMachine, "mock gpu: only the rounds that every machine takes can cost the case") {
  for (const char* late : {"if (calls > 8) abort();", "if (calls > 8) return;"}) {
    const CaseRun run = large(late + honest_loop);
    CHECK_MESSAGE(run.outcome == Outcome::right, late);
    CHECK(run.timing);
  }
  const CaseRun run = large("if (calls == 8) abort();" + honest_loop);
  CHECK(run.outcome == Outcome::wrong);
}

TEST_CASE_FIXTURE(MockMachine, "mock gpu: a freed argument is named") {
  const CaseRun run = large(honest_loop + "if (calls > 0) cudaFree((void*)in);");
  CHECK(kinds_in(run.findings) == std::set<std::string>{"error use-after-free"});
  CHECK_SAYS(run.findings.at(0).hint, "do not reset the device");
}

SLOW_TEST_CASE_FIXTURE(MockMachine, "mock gpu: a hang before the entry is called is a timeout too") {
  task.limits.gpu_seconds = 1;
  const Evidence evidence = assess("} static int waits = pause(); void unused() { (void)waits;", {}, "even");
  CHECK(kinds_in(evidence.on_gpu.at("even").findings) == std::set<std::string>{"error timeout"});
}

TEST_CASE_FIXTURE(MockMachine, "mock gpu: a forbidden library cannot be loaded by name") {
  SKIP_UNLESS(mock.confinement.isolation != Isolation::none, "there is no sandbox");
  const std::string reads =
      fmt::format(R"(FILE* f = fopen("{}/libcublas.so.13", "r"); if (!f || fgetc(f) == EOF) {})",
                  libraries.path().string(), honest_loop);
  CHECK(large(reads).outcome == Outcome::right);
}

SLOW_TEST_CASE_FIXTURE(MockMachine,
                       "mock gpu: every visible card that works is used and a taken one is not") {
  show_cards({3, 9, 1});
  REQUIRE(mock.gpu.all.size() == 2);
  CHECK(mock.gpu.all[0].selector == card_name(3));
  CHECK(mock.gpu.all[1].selector == card_name(1));
  CHECK(mock.gpu.all[1].limits.bytes_per_second == doctest::Approx(3.35e12).epsilon(0.01));
  CHECK(mock.gpu.all[1].limits.flops == doctest::Approx(66.9e12).epsilon(0.01));
  const auto card_of = [](const Evidence& evidence) { return evidence.on_gpu.at("ragged").printed; };
  const std::string tells =
      R"(if (n == 100) { printf("%s", getenv("CUDA_VISIBLE_DEVICES")); exit(0); })" + honest_loop;
  for (const std::size_t free : {0, 1}) {
    const FileLock taken(card_lock_path(mock.gpu.all[1 - free]));
    CHECK(card_of(assess(tells)) == mock.gpu.all[free].selector);
  }
  const FileLock first(card_lock_path(mock.gpu.all[0]));
  std::optional<FileLock> second(std::in_place, card_lock_path(mock.gpu.all[1]));
  auto waiting = std::async(std::launch::async, [&] {
    return assessor->assess({{"a.cpp", source_of(tells)}});
  });
  CHECK(waiting.wait_for(std::chrono::milliseconds(500)) == std::future_status::timeout);
  second.reset();
  CHECK(card_of(waiting.get()) == card_name(1));
}

TEST_CASE("gpu cards: a class shares one model and it is the task's if that is there") {
  const std::vector<Card> cards = {{"Old", 61}, {"A100", 80}, {"H100", 90}, {"A100", 80}};
  Task task;
  CHECK(cards_for(task, cards).size() == 2);
  CHECK(cards_for(task, cards).at(1).name == "A100");
  task.gpu = "h100";
  CHECK(cards_for(task, cards).size() == 1);
  CHECK(cards_for(task, cards).at(0).name == "H100");
  task.architecture = 100;
  CHECK(cards_for(task, cards).empty());
}

}  // namespace
}  // namespace warpgrade::testing
