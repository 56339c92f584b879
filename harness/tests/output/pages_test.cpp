// The pages, as a browser shows them.
#include "judge/cases/image_comparison.hpp"
#include "output/pages/student_page.hpp"
#include "tests/support/classroom.hpp"

namespace warpgrade::testing {
namespace {

std::string without_percent_codes(const std::string& text) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); at += text[at] == '%' ? 3 : 1)
    plain += text[at] == '%' ? static_cast<char>(std::stoi(text.substr(at + 1, 2), nullptr, 16)) : text[at];
  return plain;
}

struct Browser : Classroom {
  std::string browse(const Words& more) const {
    Words arguments = {"chromium",
                       "--headless",
                       "--no-sandbox",
                       "--disable-gpu",
                       "--no-first-run",
                       "--disable-background-networking",
                       "--disable-component-update",
                       "--disable-sync",
                       "--host-resolver-rules=MAP * ~NOTFOUND",
                       "--allow-file-access-from-files",
                       "--user-data-dir=" + (path() / "profile").string()};
    arguments.insert(arguments.end(), more.begin(), more.end());
    const ProcessResult result = execute(arguments, path());
    REQUIRE_MESSAGE(result.succeeded(), result.standard_error);
    return result.standard_output;
  }

  Json look_at(const std::string& pages, bool is_dark) const {
    write("probe.html", read_file(repository("harness/tests/output/probe.html")));
    const std::string dom =
        browse({fmt::format("--blink-settings=preferredColorScheme={}", is_dark ? 0 : 1), "--dump-dom",
                fmt::format("file://{}/probe.html#{}", path().string(), pages)});
    const std::size_t start = dom.find("\"seen\">") + 7;
    return Json::parse(without_percent_codes(dom.substr(start, dom.find("</pre>") - start)));
  }

  // Each link of a page in that folder leads to a file, and to an anchor that the file has.
  void check_links(const Json& page, const fs::path& folder) const {
    CHECK_FALSE(page["links"].empty());
    for (const Json& link : page["links"]) {
      const Words parts = split(link.get<std::string>(), '#');
      REQUIRE_MESSAGE(fs::exists(path() / folder / parts[0]), link.dump());
      if (parts.size() > 1) CHECK_SAYS(read_file(path() / folder / parts[0]), "id=\"" + parts[1] + "\"");
    }
  }
};

SLOW_TEST_CASE_FIXTURE(Browser, "pages: they fit a phone and keep secrets and show students' text as text") {
  SKIP_UNLESS(find_on_path("chromium"), "Chromium is not installed");
  const std::string markup = "</code><img src=x><script>document.title=1</script>{{task}}";
  write("class/Zo\u00eb <i>.cu",
        "#include <cstdio> // " + markup + "\n" +
            edited(edited(careless, "* factor", "* (i < 50 ? factor : 0)"), "  multiply<<<",
                   "  std::printf(\"n is %d\", n);\n  multiply<<<"));
  write("class/classmate.cu", right);
  write("class/third.cu", careless);
  write("roster.csv", "name\nAbsent Student\n");
  output({"grade", "scale", "class", "--sheet", "roster.csv"});
  output({"report", "-o", "site"});
  output({"report", "scale", "Zo\u00eb <i>", "--reveal", "-o", "revealed.html"});
  output({"check", "scale", "class/third.cu", "--html", "-o", "check.html"}, 1);

  const std::string student = "site/scale/students/zoe-i.html";
  const Json seen =
      look_at(student + ",revealed.html,check.html,site/scale/index.html,site/index.html", false);
  for (const Json& page : seen) {
    CHECK_MESSAGE(page["overflow"] == 0, page["title"].dump());
    CHECK(page["fetched"] == 0);
    CHECK(page["background"] == "rgb(255, 255, 255)");
  }
  const std::string text = seen[0]["text"];
  CHECK(seen[0]["title"] == "Scale a vector: Zo\u00eb <i>");
  for (const std::string& part : Words{markup, "out-of-bounds", "n is 100", "Cost beside the reference"})
    CHECK_SAYS(text, part);
  CHECK(seen[0]["flagged"][0] == "4");
  for (const char* drawn : {"costs", "areas"}) CHECK(seen[0][drawn] > 0);
  CHECK(seen[0]["spans"] == 0);
  CHECK_SAYS(text, "wrong: 50-99");
  for (const char* secret : {"777", "classmate", "Absent"})
    CHECK_FALSE(contains(read_file(path() / student), secret));
  CHECK_SAYS(seen[1]["text"].get<std::string>(), "n is 777");
  CHECK(seen[1]["areas"] > seen[0]["areas"]);
  CHECK(seen[2]["flagged"][0] == "3");

  const Json& staff = seen[3];
  CHECK(staff["ascending"] == Json{"", "0", "70", "100"});
  CHECK(staff["descending"] == Json{"100", "70", "0", ""});
  CHECK(staff["found"]["ZOE"] == Json{"Zo\u00eb <i>"});
  for (const char* part : {"handed in nothing\tAbsent Student", "2 of 3", "The commonest mistakes"})
    CHECK_SAYS(replace_all(staff["text"], "\n", ""), part);
  check_links(staff, "site/scale");
  check_links(seen[4], "site");
  CHECK(seen[4]["descending"][0] == "100");

  CHECK(look_at(student, true)[0]["background"] == "rgb(18, 22, 28)");
  browse({"--print-to-pdf=page.pdf", student});
  CHECK(read_file(path() / "page.pdf").starts_with("%PDF"));
}

SLOW_TEST_CASE_FIXTURE(Browser, "pages: staff find a student by any id and come back to the same view") {
  SKIP_UNLESS(find_on_path("chromium"), "Chromium is not installed");
  const std::string orsted = "Made-up \u00d8rsted";
  const std::string lukasz = "\u0141ukasz Stra\u00dfe";
  write("roster.csv",
        fmt::format("name,id,login,email\n{},4711,one,one@example.edu\n{},2,two,two@example.edu\n"
                    "Excused Student,3,three,\nZero Student,4,four,\n",
                    orsted, lukasz));
  write("class/one.cu", careless);
  write("class/two.cu", right);
  write("class/four.cu", right);
  output({"grade", "scale", "class", "--sheet", "roster.csv"});
  output({"adjust", "scale", "three", "--excuse", "--why", "ill"});
  output({"adjust", "scale", "four", "--score", "0", "--why", "copied"});
  output({"report", "-o", "site"});

  const std::string view = "#search=example.edu&descending=1";
  const std::string line_link = "students/made-up-\u00f8rsted.html#finding-1";
  const Json seen = look_at(
      fmt::format(
          "site/index.html,site/scale/index.html,site/index.html{0},site/scale/index.html{0},site/scale/{1}",
          view, line_link),
      false);
  for (const std::size_t page : {0, 1}) {
    const Json& staff = seen[page];
    CHECK(staff["overflow"] == 0);
    CHECK(staff["found"]["orsted"] == Json{orsted});
    CHECK(staff["found"]["4711"] == Json{orsted});
    CHECK(staff["found"]["lukasz strasse"] == Json{lukasz});
    CHECK(staff["ascending_students"] == Json{"Zero Student", orsted, lukasz, "Excused Student"});
    CHECK(staff["descending_students"] == Json{lukasz, orsted, "Zero Student", "Excused Student"});
    CHECK(staff["fragment"] == view);
    CHECK(seen[page + 2]["at_first"] == Json::array({lukasz, orsted}));
  }
  const auto links_to = [](const Json& page, const std::string& address) {
    return std::ranges::count(page["links"].get<Words>(), address) > 0;
  };
  CHECK(links_to(seen[0], "scale/students/zero-student.html"));
  CHECK(links_to(seen[0], "scale/index.html#mistakes"));
  CHECK(links_to(seen[1], "../index.html"));
  CHECK(links_to(seen[1], line_link));
  CHECK(seen[4]["target"] == Json{"3"});

  output({"report", "scale", "-o", "alone"});
  CHECK_FALSE(contains(read_file(path() / "alone/scale/index.html"), "../index.html"));
}

SLOW_TEST_CASE_FIXTURE(Browser, "pages: thumbnails and a labelled timeline fit a phone") {
  SKIP_UNLESS(find_on_path("chromium"), "Chromium is not installed");
  const std::string black(std::size_t{90} * 60 * 4, '\0');
  Evidence evidence;
  CaseRun& run = evidence.simulated["small"];
  run.mismatches = {{.buffer = "out", .rows = 60, .columns = 90, .is_matrix = true}};
  run.mismatches[0].images =
      compare_images({black, black, 90, 60}, std::vector<bool>(black.size() / 4, true));
  run.profile.totals[Counter::streams] = 2;
  run.profile.timeline = {{"copy", Engine::upload, 1, 0, 10}, {"blur", Engine::compute, 2, 10, 20}};
  write("page.html", render_check_page({}, {.cases = {{"small", Verdict::failed}}}, {}, evidence));

  const Json seen = look_at("page.html", false)[0];
  CHECK(seen["overflow"] == 0);
  CHECK(seen["fetched"] == 0);
  CHECK(seen["image_widths"] == Json{90, 90, 90});
  CHECK(seen["spans"] == 2);
  CHECK(seen["labels"] == 2);
  for (const char* part : {"expected", "actual", "difference", "copy to the device", "blur"})
    CHECK_SAYS(seen["text"].get<std::string>(), part);
}

}  // namespace
}  // namespace warpgrade::testing
