// The cache of check, --watch, help and completion.
#include "cli/commands.hpp"
#include "output/terminal/terminal.hpp"
#include "system/locations.hpp"
#include "tests/support/testing.hpp"
#include "workflows/check_cache.hpp"

namespace warpgrade::testing {
namespace {

SLOW_TEST_CASE("check cache: an unchanged file is not built again and any change is seen") {
  const Course course;
  const fs::path cache = course.path() / "cache/warpgrade";
  const auto check = [&](const Words& more = {}) {
    Words words = {"check", "scale", "reference/scale.cu", "--json", "--backend", "sim"};
    words.insert(words.end(), more.begin(), more.end());
    return course.run(words, {"XDG_CACHE_HOME=" + cache.parent_path().string()}).standard_output;
  };
  const std::string cold = check();
  REQUIRE(decode_result(cold).score == 90);
  fs::rename(cache / "builds", cache / "aside");
  CHECK(check() == cold);
  course.set_spec(edited(Course::spec, "points: 60", "points: 50"));
  CHECK(decode_result(check()).score == 80);
  CHECK((!fs::exists(cache / "builds") || fs::is_empty(cache / "builds")));
  fs::rename(cache / "aside", cache / "builds");

  const fs::path entry = *fs::directory_iterator(cache / "checks");
  write_file(entry, replace_all(read_file(entry), "\"printed\":\"\"", "\"printed\":\"stale\""));
  CHECK_SAYS(check(), "stale");
  CHECK_FALSE(contains(check({"--fresh"}), "stale"));
  write_file(entry, "{\"cut");
  CHECK(decode_result(check()).score == 80);
  course.set_spec(edited(Course::spec, "n: 100,", "n: 200,"));
  CHECK(decode_result(check()).cases[1].counters[Counter::global_load_bytes] == 800);
}

TEST_CASE("check cache: a fault of the grader or of the wall clock is never kept") {
  const CheckCache cache(Course().task(), {{"a.cu", "only in this test"}}, machine().toolkit,
                         BackendChoice::simulator);
  const auto keeps = [&](const Finding& finding) {
    Evidence evidence;
    evidence.simulated["even"].findings = {finding};
    cache.store(evidence);
    return cache.load().has_value();
  };
  CHECK(keeps({FindingKind::timeout}));
  CHECK_FALSE(keeps({.kind = FindingKind::timeout, .by_wall_clock = true}));
  CHECK_FALSE(keeps({FindingKind::grader_fault}));
  cache.store({.on_gpu = {{"large", {.timing = Timing{.status = TimingStatus::noisy}}}}});
  CHECK_FALSE(cache.load().has_value());
}

TEST_CASE("check --watch: it checks again on save and outlives a missing file") {
  const Course course;
  course.write("work/scale.cu", Course::solution);
  course.write("next.cu", edited(Course::solution, "if (i < n) ", ""));
  const ProcessResult process = execute({"bash", "-c", R"(
    "$0" check scale work/scale.cu --watch --json --backend sim > results 2> notes &
    await() { for _ in {1..1200}; do grep -qs "$1" "$2" && return; sleep 0.1; done; }
    await watching notes; rm work/scale.cu
    await 'cannot read' notes; mv next.cu work/scale.cu
    await out-of-bounds results; kill $!)",
                                         warpgrade_program()},
                                        course.path());
  REQUIRE_MESSAGE(process.succeeded(), process.standard_error);
  const std::string results = read_file(course.path() / "results");
  CHECK(std::ranges::count(results, '\n') == 2);
  CHECK(decode_result(line_of(results, 1)).score == 90);
  CHECK(decode_result(line_of(results, 2)).score == 70);
}

TEST_CASE("help: every command shows an example of itself") {
  for (const cli::Subcommand& command : cli::all_commands()) {
    const ProcessResult help = run_warpgrade({command.name, "--help"});
    CHECK(help.code == 0);
    CHECK_SAYS(help.standard_output, "Example: warpgrade " + command.name);
  }
}

TEST_CASE("colour: only on a terminal and never with NO_COLOR") {
  const std::string line = fmt::format("'{}' verify no-such-task", warpgrade_program().string());
  const auto is_coloured = [&](const Words& words, const std::string& no_colour) {
    const ProcessResult process = execute(words, repository(), {"TERM=xterm", "NO_COLOR=" + no_colour});
    CHECK_SAYS(process.standard_output + process.standard_error, "no task");
    return contains(process.standard_output + process.standard_error, "\x1b[");
  };
  CHECK(is_coloured({"script", "-qc", line, "/dev/null"}, ""));
  CHECK_FALSE(is_coloured({"script", "-qc", line, "/dev/null"}, "1"));
  CHECK_FALSE(is_coloured({"sh", "-c", line}, ""));
}

TEST_CASE("tables: the last column is broken between words on a narrow terminal and nowhere else") {
  Table table({"name", "reason"});
  table.add({{"ada"}, {"the tile is loaded once for each thread"}});
  Palette narrow;
  narrow.columns = 30;
  CHECK(table.render(narrow) == "name  reason\nada   the tile is loaded once\n      for each thread\n");
  CHECK(table.render({}) == "name  reason\nada   the tile is loaded once for each thread\n");
}

TEST_CASE("completion: bash offers commands and options and values and tasks") {
  const auto offers = [](const std::string& typed) {
    const std::string script = fmt::format(
        "source packaging/warpgrade.bash; COMP_WORDS=(warpgrade {}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1));"
        "_warpgrade \"$0\"; echo -n \"${{COMPREPLY[*]}}\"",
        typed);
    return execute({"bash", "-c", script, warpgrade_program()}, repository()).standard_output;
  };
  CHECK(offers("ver") == "verify");
  CHECK(offers("check --wa") == "--watch");
  CHECK(offers("check --backend ''") == "auto sim gpu");
  CHECK(offers("check -j 2 --json dot") == "dot-product");
  CHECK(offers("check matmul ''").empty());
  CHECK(offers("nonsense ''").empty());
}

}  // namespace
}  // namespace warpgrade::testing
